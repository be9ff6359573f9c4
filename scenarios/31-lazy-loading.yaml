version: 1
title: A kernel's first launch
chapter: Hidden waits
about: |
  Three kernels go into three non-blocking streams, and the GPU has room for all. One of them,
  `fresh`, may never have been launched before.

  CUDA loads a kernel's code onto the GPU when it is first used. This is **lazy loading**.
  `bystander` is launched last, and has been used before.
question: When does `bystander` start?
params: {cold: true, fresh_first: false, long_time: 5ms}
streams:
  A: {non_blocking: true}
  B: {non_blocking: true}
  C: {non_blocking: true}
steps:
  - kernel: {name: fresh, stream: B, duration: 2ms, cold: $cold, when: $fresh_first}
  - kernel: {name: long, stream: A, duration: $long_time}
  - kernel: {name: fresh, stream: B, duration: 2ms, cold: $cold, when: $(not fresh_first)}
  - kernel: {name: bystander, stream: C, duration: 2ms}
variants:
  cold:
    about: Fresh has its first launch while a long kernel runs.
    expect: [{serial: [long, fresh]}, {serial: [long, bystander]}, {cause: {fresh: module_load, bystander: module_load}}, {finding: lazy_loading}]
    choices: [While long is running, After long has ended]
    answer: After long has ended
    explanation: |
      The launch call returns, but the load waits for all the work that the GPU already has.
      [Fresh](op:fresh) waits for the load, and so does [bystander](op:bystander), only because it was
      issued later. It happens once for each kernel, so a benchmark that warms up never sees it.
  warm:
    about: Fresh has been launched once before the run.
    set: {cold: false}
    expect: [{overlap: [long, fresh]}, {overlap: [long, bystander]}, {no_finding: lazy_loading}]
    choices: [While long is running, After long has ended]
    answer: While long is running
    explanation: |
      With nothing to load, [fresh](op:fresh) and [bystander](op:bystander) start at once. The calls are
      exactly those of [the cold run](variant:cold). Launch each kernel once at start-up, or set
      `CUDA_MODULE_LOADING=EAGER` to load all kernels at start-up.
  cold-first:
    about: Fresh has its first launch before the long kernel is issued.
    set: {fresh_first: true}
    expect: [{overlap: [long, fresh]}, {overlap: [long, bystander]}, {finding: lazy_loading}]
    choices: [While long is running, After long has ended]
    answer: While long is running
    explanation: |
      [Fresh](op:fresh) is still loaded at its launch, but the GPU is idle, so there is nothing to
      wait for. Loading this small kernel is quick, and all three overlap. What made
      [the cold run](variant:cold) slow was the wait before the load.
