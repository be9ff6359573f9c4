version: 1
title: Many small copies in one call
chapter: Newer features
about: |
  Hundreds of small copies are slow. Is one call for all of them faster?

  A server uploads 512 pages of a cache. Each has 64 KiB, and they lie apart in
  [pinned memory](term:pinned-memory), so one copy cannot move them all.

  `cudaMemcpyBatchAsync` takes a list of copies in one call. It needs CUDA 13. The copies of a batch run
  in any order, so none of them may write what another one uses.
question: What limits the speed of the upload?
params: {batched: false, pages: 512, page: 64KiB}
streams:
  main: {}
buffers:
  h: {memory: pinned, size: $(2 * pages * page)}
  d: {memory: device, size: $(2 * pages * page)}
steps:
  - repeat:
      times: $pages
      as: i
      when: $(not batched)
      steps:
        - copy: {from: {buffer: h, offset: $(2 * i * page), size: $page}, to: {buffer: d, offset: $(2 * i * page)}, stream: main, label: page}
  - batch:
      stream: main
      label: pages
      when: $batched
      steps:
        - repeat:
            times: $pages
            as: i
            steps:
              - copy: {from: {buffer: h, offset: $(2 * i * page), size: $page}, to: {buffer: d, offset: $(2 * i * page)}}
  - kernel: {name: attend, stream: main, duration: 1ms, reads: [d]}
variants:
  one-by-one:
    about: Each page has a cudaMemcpyAsync of its own.
    expect: [{finding: small_copies}, {no_problem: race}]
    choices: [The fixed cost of each copy, The speed of the link]
    answer: The fixed cost of each copy
    explanation: |
      The link of an H200 moves 64 KiB in about 1 µs. But [each copy](op:page#100) costs several
      microseconds more, on the host and on the [copy engine](term:copy-engine).
  batch:
    about: One cudaMemcpyBatchAsync uploads all the pages.
    set: {batched: true}
    expect: [{no_finding: small_copies}, {no_problem: race}, {faster_than: {variant: one-by-one, by: 1.2}}]
    choices: [The fixed cost of each copy, The speed of the link]
    answer: The speed of the link
    explanation: |
      The copy engine runs [the batch](op:pages) as one operation, at the full speed of the link. The
      call itself still takes up to a microsecond for each copy.

      A batch helps only between pinned memory and the GPU. CUDA makes copies within the GPU one by one,
      and a batch of [pageable memory](term:pageable-memory) blocks the host.
