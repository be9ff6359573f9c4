version: 1
title: Two kernels side by side
chapter: Basics
about: |
  Two small kernels of 3 ms each have nothing to do with each other, and the GPU has room for both.
  What does it take to run them together?

  CUDA orders the work within a stream. Between two streams it promises nothing: neither an order,
  nor that they overlap.
question: How long do the two kernels take together?
params: {time: 3ms, blocks: 8, second_stream: B, sync_between: false}
streams:
  A: {}
  B: {}
steps:
  - kernel: {name: left, stream: A, duration: $time, blocks: $blocks, threads: 256}
  - sync: {stream: A, label: between, when: $sync_between}
  - kernel: {name: right, stream: $second_stream, duration: $time, blocks: $blocks, threads: 256}
variants:
  two-streams:
    about: Each kernel has its own stream.
    expect: [{overlap: [left, right]}]
    choices: [About 3 ms, About 6 ms]
    answer: About 3 ms
    explanation: |
      Nothing orders [right](op:right) after [left](op:left), and each needs only a few of the GPU's
      multiprocessors (SMs). So the second starts one launch call after the first. They overlap only
      while both fit:
      [plot the time against their blocks](sweep:blocks=8,128,256,512,768,1024&second_stream=A,B).
  one-stream:
    about: Both kernels go into stream A.
    set: {second_stream: A}
    expect: [{serial: [left, right]}, {cause: {right: stream_order}}, {slower_than: {variant: two-streams, by: 1.6}}]
    choices: [About 3 ms, About 6 ms]
    answer: About 6 ms
    explanation: |
      [Right](op:right) is issued just as early as [with two streams](variant:two-streams), but it waits
      for its turn. Most of the GPU is idle throughout. A stream keeps its order even when the GPU has
      room.
  sync-between:
    about: Two streams, and the host syncs A between the launches.
    set: {sync_between: true}
    expect: [{serial: [left, right]}, {cause: {right: launch}}, {finding: early_sync}]
    choices: [About 3 ms, About 6 ms]
    answer: About 6 ms
    explanation: |
      The GPU would run both, but it has been given only one. The host waits in [the sync](op:between)
      until `left` ends, and only then launches [right](op:right). Issue all the independent work first,
      and wait afterwards.
