version: 1
title: A kernel that fills the GPU
chapter: Hardware
about: |
  A kernel of 2,048 blocks runs in one stream, and a kernel of a single block is launched in
  another. Surely there is room for one more?

  Each multiprocessor (SM) holds only so many threads and so much shared memory. A grid that does
  not fit runs in **waves**. An H200 has 132 SMs, each for 2,048 threads; on a GPU of another size
  the waves will differ.
question: When does `small` start?
params: {blocks: 2048, threads: 512, shared: 0KiB, big_time: 4ms, small_time: 2ms, small_first: false}
streams:
  A: {}
  B: {}
steps:
  - kernel: {name: small, stream: B, duration: $small_time, when: $small_first}
  - kernel: {name: big, stream: A, total_duration: $big_time, blocks: $blocks, threads: $threads, shared_memory: $shared}
  - kernel: {name: small, stream: B, duration: $small_time, when: $(not small_first)}
variants:
  wide-blocks:
    about: Each of big's blocks has 512 threads.
    expect: [{cause: {small: sm_resources}}, {overlap: [big, small]}, {finding: gpu_full}, {slower_than: {variant: narrow-blocks, by: 1.1}}]
    choices: [At once, In big's last wave, After big has ended]
    answer: In big's last wave
    explanation: |
      An H200 holds 528 of these blocks, so [big](op:big) takes four waves. Every place that becomes
      free goes to its next block, since an earlier kernel's blocks are all placed before a later one's.
      [Small](op:small) starts only when `big` has no block left to place. Streams cannot speed up
      kernels that each fill the GPU, except during their last waves.
  narrow-blocks:
    about: Each of big's blocks has 32 threads.
    set: {threads: 32}
    expect: [{overlap: [big, small]}, {no_finding: gpu_full}]
    choices: [At once, In big's last wave, After big has ended]
    answer: At once
    explanation: |
      The same number of blocks now needs about a quarter of an H200's threads. All of
      [big](op:big) is placed in one wave, with room left for [small](op:small).
      [Plot the time against the block's size](sweep:threads=32,64,128,256,512,1024):
      the more waves there are, the later the last one begins.
  shared-memory:
    about: Each of big's blocks has 32 threads, and 48 KiB of shared memory.
    set: {threads: 32, shared: 48KiB}
    expect: [{cause: {small: sm_resources}}, {overlap: [big, small]}, {slower_than: {variant: narrow-blocks, by: 1.1}}]
    choices: [At once, In big's last wave, After big has ended]
    answer: In big's last wave
    explanation: |
      Shared memory now limits an H200's SM to four blocks, so [big](op:big) takes four waves again.
      [Small](op:small) needs no shared memory and would fit anywhere, yet it waits. It may not pass the
      blocks that are still to be placed, however many threads are idle.
  small-first:
    about: Blocks of 512 threads, but small is launched first.
    set: {small_first: true}
    expect: [{overlap: [big, small]}, {cause: {small: launch}}]
    choices: [At once, In big's last wave, After big has ended]
    answer: At once
    explanation: |
      [Small](op:small) takes its one place, and [big](op:big) fills the rest of the GPU. The same two
      kernels end sooner than [in the other order](variant:wide-blocks). When you can choose, launch the
      small one first.
