version: 1
title: Map or copy, and how to time it
chapter: Puzzles
about: |
  A program must send data to a kernel. It can first put the data in a buffer that CUDA allocated, or it
  can pass its own memory to a copy call. The host times each method with a stopwatch. Which method is
  faster?

  A programmer first asked this about OpenCL, comparing its map and unmap calls with its read and write
  calls. In CUDA, the first method fills a buffer in [pinned memory](term:pinned-memory) and uploads it.
  The second method uploads directly from [pageable memory](term:pageable-memory).

  The stopwatch is a timer on the host, and its rate is the number of bytes divided by its time. Compare
  this rate with the [bandwidth](term:bandwidth) of the link between the host and the GPU. That is about
  50 GB/s on an H200, 25 GB/s on an A100 or an RTX 4090, and 12 GB/s on a T4.
question: How does the rate on the stopwatch compare with the bandwidth of the link to the GPU?
params:
  size: 64MiB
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
    about: The host copies its data into a pinned buffer, and then uploads that buffer.
    expect: [{no_problem: timer_misses_work}, {slower_than: {variant: in-place, by: 2}}, {slower_than: {variant: pageable, by: 0.5}}]
    choices: [It is clearly higher, It is about the same, It is much lower]
    answer: It is much lower
    explanation: |
      [The upload](op:upload#0) uses the full bandwidth of the link. But [the fill](op:fill#0) before it
      is a `memcpy` on one CPU core, and it takes many times as long. With an H200, the two together
      reach about 2 to 5 GB/s. That is no better than [a pageable copy](variant:pageable).

      A stopwatch around only the upload would show a large gain that is not real. With a faster CPU or
      a slower link, the fill is a smaller part of the time.
  pageable:
    about: The host uploads directly from pageable memory.
    set: {memory: pageable}
    expect: [{finding: pageable_copy}, {slower_than: {variant: in-place, by: 1.7}}]
    choices: [It is clearly higher, It is about the same, It is much lower]
    answer: It is much lower
    explanation: |
      During [the upload](op:upload#0), the [driver](term:driver) copies the data into pinned memory.
      [The first variant](variant:fill-and-copy) does the same thing in its own code. In both cases, the
      host's `memcpy` limits the speed. With an H200, the rate is about 3 to 7 GB/s.

      The answer depends on the computer. With a fast CPU and a slow link, as on some computers with a
      T4, the rate can be close to the bandwidth.
      [Plot the rate against the size](sweep:size=4KiB,64KiB,1MiB,16MiB&memory=pinned,pageable,mapped,managed)
      for all four kinds of memory.
  in-place:
    about: The data is already in the pinned buffer, so the host only uploads it.
    set: {fill: false}
    expect: [{no_problem: timer_misses_work}, {no_finding: pageable_copy}, {no_finding: small_copies}, {no_finding: launch_bound}]
    choices: [It is clearly higher, It is about the same, It is much lower]
    answer: It is about the same
    explanation: |
      Now [the upload](op:upload#0) takes almost all the time. Pinned memory helps when you read or
      compute your data directly into it. It does not help when you must first
      [copy the data there](variant:fill-and-copy).

      Small copies still cannot use the full bandwidth.
      [Plot the rate against the size](sweep:size=4KiB,64KiB,1MiB,16MiB,64MiB&memory=pinned,pageable).
  mapped:
    about: The host fills a buffer in mapped memory. The kernel reads it directly from the host.
    set: {memory: mapped}
    expect: [{no_problem: timer_misses_work}, {slower_than: {variant: in-place, by: 2}}]
    choices: [It is clearly higher, It is about the same, It is much lower]
    answer: It is much lower
    explanation: |
      [Mapped memory](term:mapped-memory) needs no upload. But the bytes still go over the link while
      [the kernel](op:read#0) reads them. That takes about as long as an upload, and
      [the fill](op:fill#0) still takes most of the time. If a kernel reads the data twice, the data may
      go over the link twice.
  managed:
    about: The host fills a buffer in managed memory, and the kernel reads it.
    set: {memory: managed}
    expect: [{cause: {read: page_fault}}, {slower_than: {variant: fill-and-copy, by: 1.3}}, {slower_than: {variant: in-place, by: 2}}]
    choices: [It is clearly higher, It is about the same, It is much lower]
    answer: It is much lower
    explanation: |
      [The kernel](op:read#0) has [page faults](term:page-fault), which move the data to the GPU.
      [The next fill](op:fill#1) also has page faults, which move the data back. The report counts those
      as host work.

      This variant has the shortest code and the lowest rate, about 1 GB/s on an H200.
      [Managed memory](term:managed-memory) works best for data that stays on one side for a long time.
  small-blocking:
    about: The host makes 100 uploads of 64 KiB from pinned memory. It waits for each upload and each kernel.
    set: {fill: false, size: 64KiB, rounds: 100}
    # This variant moves 3.3% of the bytes of in-place, so 7% of its time means less than half of its rate.
    expect: [{finding: small_copies}, {slower_than: {variant: small-queued, by: 1.15}}, {slower_than: {variant: in-place, by: 0.07}}]
    choices: [It is clearly higher, It is about the same, It is much lower]
    answer: It is much lower
    explanation: |
      The link of an H200 needs about 1 µs for 64 KiB. The calls and the waits for
      [each upload](op:upload#50) take many times as long. The stopwatch is correct, but it measures
      [latency](term:latency) and not bandwidth. On an H200, it shows about 2 GB/s.
  small-queued:
    about: The host issues 100 uploads of 64 KiB from pinned memory, and their kernels. It waits only at the end.
    set: {fill: false, size: 64KiB, rounds: 100, blocking: false}
    # This variant moves 3.3% of the bytes of in-place, so 7% of its time means less than half of its rate.
    expect: [{no_problem: timer_misses_work}, {slower_than: {variant: in-place, by: 0.07}}]
    choices: [It is clearly higher, It is about the same, It is much lower]
    answer: It is much lower
    explanation: |
      The host now [waits once](op:finish) instead of 200 times. On an H200, the rate is about twice as
      high as [with a wait after each call](variant:small-blocking). But it is still low, because each
      call and each copy has a fixed cost. On some machines, the host cannot make the calls fast enough.

      With larger copies, the waits and the calls matter less.
      [Plot the rate against the size](sweep:size=4KiB,64KiB,1MiB,4MiB,16MiB&blocking=true,false).
  no-sync:
    about: The host issues large uploads from pinned memory, and their kernels. Then it stops the stopwatch.
    set: {fill: false, blocking: false, final_sync: false}
    expect: [{problem: timer_misses_work}, {cause: {"upload#2": stream_order}}]
    choices: [It is clearly higher, It is about the same, It is much lower]
    answer: It is clearly higher
    explanation: |
      The calls are [asynchronous](term:asynchronous-call), so the stopwatch stops before even
      [the first upload](op:upload#0) has ended. It shows hundreds of GB/s or more, which is impossible
      for this link. The check reports that the timer misses some work. You need a
      [sync](term:synchronisation) before you stop the stopwatch.

      Larger buffers make the rate even higher, which also shows that it is wrong.
      [Plot the rate against the size, with and without a sync](sweep:size=1MiB,4MiB,16MiB,64MiB&final_sync=false,true).
  last-only:
    about: The host fills the pinned buffer three times, and issues one upload. Then it stops the stopwatch.
    set: {blocking: false, final_sync: false, send_each: false}
    expect: [{problem: timer_misses_work}, {slower_than: {variant: in-place, by: 2.4}}]
    choices: [It is clearly higher, It is about the same, It is much lower]
    answer: It is much lower
    explanation: |
      This is how the original program measured, and it has two mistakes. It counts the bytes of three
      [fills](op:fill#0), but it uploads only the last one. It also does not wait for
      [that upload](op:upload). So the stopwatch really shows the speed of `memcpy`.

      The answer depends on the computer. On the original computer, `memcpy` was faster than the link,
      so the rate was impossibly high. With an H200, the link is faster than `memcpy`. The wrong rate
      then looks reasonable, and only the check finds the mistake.
