version: 1
title: Priorities in a graph
chapter: Newer features
about: |
  A high priority lets small kernels get past a large one. Does a graph keep that priority?

  The kernel `gemm` fills the GPU for many [waves](term:wave). Two small kernels, `pack` and `send`, run
  in a stream with a higher [priority](term:priority), so that they can get past it.

  Now the same calls are captured in a [CUDA graph](term:cuda-graph).
question: When does `send` run?
params: {captured: false, node_priorities: false}
streams:
  main: {non_blocking: true}
  urgent: {non_blocking: true, priority: -1}
steps:
  - kernel: {name: gemm, stream: main, blocks: 2640, threads: 1024, duration: 200us, when: $(not captured)}
  - kernel: {name: pack, stream: urgent, threads: 1024, duration: 50us, when: $(not captured)}
  - kernel: {name: send, stream: urgent, blocks: 16, threads: 1024, duration: 1500us, when: $(not captured)}
  - graph:
      stream: main
      node_priorities: $node_priorities
      when: $captured
      steps:
        - kernel: {name: gemm, blocks: 2640, threads: 1024, duration: 200us}
        - kernel: {name: pack, stream: urgent, threads: 1024, duration: 50us}
        - kernel: {name: send, stream: urgent, blocks: 16, threads: 1024, duration: 1500us}
variants:
  streams:
    about: The kernels are launched in their streams, with no graph.
    expect: [{overlap: [send, gemm]}, {faster_than: {variant: graph, by: 1.05}}]
    choices: [At the same time as most of 'gemm', At the end of 'gemm' or after it]
    answer: At the same time as most of 'gemm'
    explanation: |
      [pack](op:pack) and [send](op:send) each wait for one wave of [gemm](op:gemm), and then get room
      ahead of its other blocks.
  graph:
    about: The kernels are captured in a graph, which is instantiated with no flags.
    set: {captured: true}
    expect: [{cause: {pack: sm_resources}}, {slower_than: {variant: node-priorities, by: 1.05}}]
    choices: [At the same time as most of 'gemm', At the end of 'gemm' or after it]
    answer: At the end of 'gemm' or after it
    explanation: |
      By default, every kernel of a graph has the priority of the stream that the graph is launched in.
      So [pack](op:pack) waits until all blocks of [gemm](op:gemm) have started, and the graph is slower
      than [the streams](variant:streams) were.
  node-priorities:
    about: The graph is instantiated with cudaGraphInstantiateFlagUseNodePriority.
    set: {captured: true, node_priorities: true}
    expect: [{overlap: [send, gemm]}]
    choices: [At the same time as most of 'gemm', At the end of 'gemm' or after it]
    answer: At the same time as most of 'gemm'
    explanation: |
      With this flag, each kernel keeps the priority of the stream that it was captured in.
      [send](op:send) gets past [gemm](op:gemm) again.
