version: 1
title: Starting before the last kernel ends
chapter: Newer features
about: |
  One stream runs 16 layers of a model. Each kernel starts with 60 µs of set-up, its *prologue*, which
  needs no data. Then it works for 100 µs on the result of the kernel before it. Can the prologue run
  while that kernel is still working?

  With a [dependent launch](term:programmatic-dependent-launch), it can. The first kernel calls a *trigger*, which
  lets the second one start. The second calls `cudaGridDependencySynchronize` before it reads any data.
  This needs an H100 or a newer GPU.
question: How long does each further layer take?
params: {dependent: false, trigger: 20us, grid_wait: true}
streams:
  main: {}
buffers:
  x: {memory: device, size: 1MiB, count: 2}
steps:
  - repeat:
      times: 16
      as: i
      steps:
        - kernel: {name: layer, stream: main, blocks: 64, reads: [x$(i % 2)], writes: [x$((i + 1) % 2)], prologue: 60us, duration: 100us, trigger: $trigger, dependent: $dependent, grid_wait: $grid_wait}
variants:
  ordinary:
    about: The kernels are launched in the usual way.
    expect: [{serial: ["layer#4", "layer#5"]}, {no_problem: race}]
    choices: [About 160 µs, About 100 µs, Less than 100 µs]
    answer: About 160 µs
    explanation: |
      [Each layer](op:layer#5) starts when [the one before it](op:layer#4) has ended. The trigger does
      nothing, because no kernel was launched as a dependent.
  dependent:
    about: Each kernel is a dependent launch. It calls the trigger 20 µs into its work.
    set: {dependent: true}
    expect: [{overlap: ["layer#4", "layer#5"]}, {cause: {"layer#5": stream_order}}, {no_problem: race}, {faster_than: {variant: ordinary, by: 1.3}}]
    choices: [About 160 µs, About 100 µs, Less than 100 µs]
    answer: About 100 µs
    explanation: |
      [A layer](op:layer#5) starts at the trigger of [the one before it](op:layer#4), and does its
      prologue. Then it waits inside the kernel until that one has ended. The prologues are hidden, so
      the run takes about a third less time than [with ordinary launches](variant:ordinary).

      Each bar is now longer, because it includes that wait. Do not add up such kernels' durations.
  late-trigger:
    about: Each kernel is a dependent launch. It calls the trigger at the end of its work.
    set: {dependent: true, trigger: 100us}
    expect: [{no_problem: race}, {slower_than: {variant: dependent, by: 1.3}}]
    choices: [About 160 µs, About 100 µs, Less than 100 µs]
    answer: About 160 µs
    explanation: |
      [The next layer](op:layer#5) cannot start before the trigger, so there is nothing to hide its
      prologue behind. A kernel that never calls the trigger acts in the same way.
      [Plot the time against the trigger](sweep:trigger=0us,20us,40us,60us,80us,100us).
  no-wait:
    about: Each kernel is a dependent launch, and does not call cudaGridDependencySynchronize.
    set: {dependent: true, grid_wait: false}
    expect: [{problem: race}, {overlap: ["layer#4", "layer#5"]}, {faster_than: {variant: dependent, by: 1.1}}]
    choices: [About 160 µs, About 100 µs, Less than 100 µs]
    answer: Less than 100 µs
    explanation: |
      This is the fastest variant, and its results are wrong. [A layer](op:layer#5) reads its input while
      [the one before it](op:layer#4) is still writing it. That is a [race](term:race), although both
      kernels are in one stream. The trigger lets a kernel start, but only the wait makes the data ready.
