version: 1
title: A graph that changes every time
chapter: Newer features
about: |
  A program has to capture its graph again for every launch. What does that cost?

  A program makes eight tokens. Each needs 100 short kernels, which it launches as a
  [CUDA graph](term:cuda-graph). But the kernels' arguments change with every token, so the program
  captures the graph again each time.

  A captured graph cannot be launched as it is. `cudaGraphInstantiate` makes a new executable graph of
  it. `cudaGraphExecUpdate` only changes the arguments in an old one, which must have the same shape.
question: For how much of the time is the GPU idle?
params: {build: instantiate, kernels: 100}
streams:
  main: {}
steps:
  - repeat:
      times: 8
      as: token
      steps:
        - graph:
            stream: main
            build: $build
            label: token
            steps:
              - repeat: {times: $kernels, steps: [kernel: {name: layer, blocks: 32, duration: $(10us + token * 100ns)}]}
        - sync: {stream: main}
variants:
  instantiate:
    about: Each token's graph is instantiated.
    expect: [{slower_than: {variant: update, by: 1.1}}]
    choices: [About half, About 30%, Less than 20%]
    answer: About half
    explanation: |
      The GPU has nothing to do while the host captures and instantiates the graph. That costs several
      microseconds for each [kernel](op:layer#100), which is about what launching it would cost.
  update:
    about: Each token's graph updates the same executable graph.
    set: {build: update}
    expect: [{slower_than: {variant: reuse, by: 1.05}}]
    choices: [About half, About 30%, Less than 20%]
    answer: About 30%
    explanation: |
      An update is much cheaper than [instantiating](variant:instantiate). Most of the remaining time
      goes to the capture, which still makes one call for each [kernel](op:layer#100).
  reuse:
    about: All graphs are built before the run.
    set: {build: beforehand}
    expect: [{faster_than: {variant: instantiate, by: 1.2}}]
    choices: [About half, About 30%, Less than 20%]
    answer: Less than 20%
    explanation: |
      Now a token costs the host only one launch. To get this in a real program, keep the values that
      change in device memory, and let [the kernels](op:layer#100) read them from there. Then one graph
      serves every token.
