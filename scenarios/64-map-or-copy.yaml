version: 1
title: Map or copy, and the stopwatch that lied
chapter: Puzzles
about: |
  Is it faster to map a buffer and fill it, or to hand your own memory to a copy call? A stopwatch
  around each way should settle it, if the stopwatch can be believed.

  This was first asked about OpenCL's map and unmap against its read and write. In CUDA, that is
  filling a pinned buffer and copying it, against copying from pageable memory. Each round gets data
  to a kernel that reads it. The link of the H200 that was measured carries about 50 GB/s.
question: What rate does the stopwatch show?
params:
  size: 16MiB
  rounds: 3
  memory: pinned
  fill: true
  blocking: true
  final_sync: true
  send_each: true
buffers:
  source: {memory: pageable, size: $size}
  h: {memory: $memory, size: $size}
  d: {memory: device, size: $size}
steps:
  - timer:
      name: stopwatch
      bytes: $(rounds * size)
      steps:
        - repeat:
            times: $rounds
            as: i
            let: {send: $(send_each or i == rounds - 1), copied: $(memory == pinned or memory == pageable)}
            steps:
              - host: {reads: [source], writes: [h], label: fill, when: $(fill and memory != pageable)}
              - copy: {from: h, to: d, sync: $blocking, label: upload, when: $(send and copied)}
              - kernel: {name: read, blocks: 128, threads: 256, reads: [d], when: $(send and copied)}
              - kernel: {name: read, blocks: 128, threads: 256, reads: [h], when: $(send and not copied)}
              - sync: {stream: default, when: $(send and blocking)}
        - sync: {stream: default, label: finish, when: $(final_sync and not blocking)}
variants:
  fill-and-copy:
    about: The host copies its data into a pinned buffer, and uploads that.
    expect: [{no_problem: timer_misses_work}, {slower_than: {variant: in-place, by: 2.5}}, {slower_than: {variant: pageable, by: 0.5}}]
    choices: [Far below the link's speed, Near the link's speed, Above the link's speed]
    answer: Far below the link's speed
    explanation: |
      [The upload](op:upload#0) runs at the link's speed, but [the fill](op:fill#0) before it is a
      `memcpy` on one core, and takes many times as long. With an H200 the two together reached 2 to 5
      GB/s, no better than [a pageable copy](variant:pageable). A stopwatch around the upload alone
      would have shown a large gain that is not real.
  pageable:
    about: The host uploads straight from pageable memory.
    set: {memory: pageable}
    expect: [{finding: pageable_copy}, {slower_than: {variant: in-place, by: 2}}]
    choices: [Far below the link's speed, Near the link's speed, Above the link's speed]
    answer: Far below the link's speed
    explanation: |
      Inside [the upload](op:upload#0), the driver does what [the first variant](variant:fill-and-copy)
      does by hand: it copies the data into pinned memory. The host's `memcpy` limits the speed either
      way, and with an H200 this came to 3 to 7 GB/s.
      [Plot the rate against the size](sweep:size=4KiB,64KiB,1MiB,16MiB&memory=pinned,pageable,mapped,managed)
      for all four kinds of memory.
  in-place:
    about: The data is already in the pinned buffer, so there is no fill.
    set: {fill: false}
    expect: [{no_problem: timer_misses_work}, {no_finding: pageable_copy}]
    choices: [Far below the link's speed, Near the link's speed, Above the link's speed]
    answer: Near the link's speed
    explanation: |
      Now almost all the time is in [the upload](op:upload#0). Pinned memory helps when the data is read
      or computed straight into it, and not when it is [copied there](variant:fill-and-copy). Small
      copies are still slower than the link:
      [plot the rate against the size](sweep:size=4KiB,64KiB,1MiB,16MiB,64MiB&memory=pinned,pageable).
  mapped:
    about: The host fills a mapped buffer, which the kernel reads where it is.
    set: {memory: mapped}
    expect: [{no_problem: timer_misses_work}, {slower_than: {variant: in-place, by: 2.5}}]
    choices: [Far below the link's speed, Near the link's speed, Above the link's speed]
    answer: Far below the link's speed
    explanation: |
      There is no upload, but the bytes still cross the link, inside [the kernel](op:read#0). That takes
      about as long as the copy did, and [the fill](op:fill#0) is still most of the time. A kernel that
      read the data twice could transfer it over the link twice.
  managed:
    about: The host fills a managed buffer, which the kernel reads.
    set: {memory: managed}
    expect: [{cause: {read: page_fault}}, {slower_than: {variant: fill-and-copy, by: 1.3}}]
    choices: [Far below the link's speed, Near the link's speed, Above the link's speed]
    answer: Far below the link's speed
    explanation: |
      [The kernel](op:read#0) has page faults that move the pages to the GPU, and
      [the next fill](op:fill#1) has page faults that move them back. This is the shortest code and the
      slowest run, at about 1 GB/s on an H200. Managed memory suits data that stays on one side for a
      long time.
  small-blocking:
    about: A hundred pinned uploads of 64 KiB, with the host waiting for each copy and each kernel.
    set: {fill: false, size: 64KiB, rounds: 100}
    expect: [{finding: small_copies}, {slower_than: {variant: small-queued, by: 1.15}}]
    choices: [Far below the link's speed, Near the link's speed, Above the link's speed]
    answer: Far below the link's speed
    explanation: |
      The link needs about a microsecond for 64 KiB, and [each round](op:upload#50) takes many times
      that in calls and waits. The stopwatch is correct, but what it measures is latency. On an H200 it
      showed about 2 GB/s.
  small-queued:
    about: The same small uploads and kernels, all queued, with one sync at the end.
    set: {fill: false, size: 64KiB, rounds: 100, blocking: false}
    expect: [{finding: small_copies}, {no_problem: timer_misses_work}]
    choices: [Far below the link's speed, Near the link's speed, Above the link's speed]
    answer: Far below the link's speed
    explanation: |
      With [one wait](op:finish) in place of two hundred, an H200 showed about twice the rate of
      [blocking calls](variant:small-blocking). The calls themselves now limit the speed. The gap closes
      as the copies grow:
      [plot the rate against the size](sweep:size=4KiB,64KiB,1MiB,4MiB,16MiB&blocking=true,false).
  no-sync:
    about: Big pinned uploads and their kernels are queued, and then the stopwatch is read.
    set: {fill: false, blocking: false, final_sync: false}
    expect: [{problem: timer_misses_work}, {cause: {"upload#2": stream_order}}]
    choices: [Far below the link's speed, Near the link's speed, Above the link's speed]
    answer: Above the link's speed
    explanation: |
      The stopwatch stops when the calls have returned, before even [the first upload](op:upload#0) has
      ended. It shows hundreds of GB/s on an H200, and the check says why. Bigger buffers make the
      figure even higher, which shows that it is wrong:
      [plot it against the size, with and without a sync](sweep:size=1MiB,4MiB,16MiB,64MiB&final_sync=false,true).
  last-only:
    about: No sync either, and the buffer is filled three times but uploaded only after the last.
    set: {blocking: false, final_sync: false, send_each: false}
    expect: [{problem: timer_misses_work}, {slower_than: {variant: in-place, by: 2}}]
    choices: [Far below the link's speed, Near the link's speed, Above the link's speed]
    answer: Far below the link's speed
    explanation: |
      This is the original stopwatch, and it is wrong twice. It counts three [fills](op:fill#0) of which
      only the last is sent, and it does not wait for [that upload](op:upload). So it reports the speed
      of `memcpy`, which on that machine was more than the link could carry. On a machine with an H200,
      the link is the faster of the two, so the same mistake gives a believable figure, and only the
      check catches it.
