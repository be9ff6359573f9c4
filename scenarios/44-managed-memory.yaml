version: 1
title: Managed memory and prefetch
chapter: Hardware
about: |
  **Managed** memory has one address for the host and the GPU, and needs no copy calls. Two
  identical kernels read a buffer that starts out on the host. Where did the copy go?

  A processor that touches a page which is elsewhere takes a **page fault**, and waits while the
  driver fetches it. This is how it works under Linux.
question: Which of the two kernels stall on page faults?
params: {size: 16MiB, prefetch: false, host_between: false}
streams:
  main: {}
buffers:
  data: {memory: managed, size: $size}
  update: {memory: pageable, size: $size}
steps:
  - prefetch: {region: data, stream: main, label: prefetch, when: $prefetch}
  - kernel: {name: first, stream: main, blocks: 128, threads: 256, reads: [data]}
  - sync: {stream: main}
  - host: {reads: [update], writes: [data], label: rewrite, when: $host_between}
  - kernel: {name: second, stream: main, blocks: 128, threads: 256, reads: [data]}
variants:
  on-demand:
    about: The kernels are simply launched.
    expect: [{cause: {first: page_fault, second: launch}}, {finding: page_faults}, {slower_than: {variant: prefetched, by: 2}}]
    choices: [Neither, The first, Both]
    answer: The first
    explanation: |
      The copy is inside [the first kernel](op:first), which spends nearly all its time waiting for
      pages. They then stay on the GPU, so [the second](op:second) shows how short the kernel really
      is. A profile that lists only kernel times would blame the kernel's code.
  prefetched:
    about: cudaMemPrefetchAsync comes before the first kernel.
    set: {prefetch: true}
    expect: [{no_finding: page_faults}]
    choices: [Neither, The first, Both]
    answer: Neither
    explanation: |
      [The prefetch](op:prefetch) moves the whole buffer in bulk, and shows as the gap before
      [the first kernel](op:first). That is several times faster than
      [one page fault at a time](variant:on-demand), and both kernels find their pages in place.
      [Plot the time against the size](sweep:size=4MiB,16MiB,32MiB,64MiB&prefetch=false,true).
  ping-pong:
    about: No prefetch, and the host rewrites the buffer between the kernels.
    set: {host_between: true}
    expect: [{cause: {first: page_fault, second: page_fault}}, {slower_than: {variant: on-demand, by: 1.5}}]
    choices: [Neither, The first, Both]
    answer: Both
    explanation: |
      [The host's writes](op:rewrite) fault too, and pull every page back, although its old contents are
      not wanted. [The second kernel](op:second) then has to fetch them all again. The buffer crosses
      the link three times, although the source code has no copy call.
