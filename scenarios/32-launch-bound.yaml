version: 1
title: Tiny kernels and graphs
chapter: Hidden waits
about: |
  A loop launches 300 short kernels into one stream, with no sync until the end. Is the GPU kept busy?

  A **graph** is a sequence of work that is captured once and then launched with a single call.
  Zoom in to see the single kernels.
question: What limits the speed?
params: {kernel_time: 1us, batches: 10, batch: 30, graph: false}
streams:
  main: {}
steps:
  - timer:
      name: kernels
      items: $(batches * batch)
      steps:
        - repeat:
            times: $(batches * batch)
            when: $(not graph)
            steps:
              - kernel: {name: step, stream: main, duration: $kernel_time}
        - graph:
            stream: main
            launches: $batches
            when: $graph
            steps:
              - repeat:
                  times: $batch
                  steps:
                    - kernel: {name: step, duration: $kernel_time}
        - sync: {stream: main}
variants:
  tiny:
    about: Kernels of 1 µs, launched one by one.
    expect: [{finding: launch_bound}, {cause: {step: launch}}, {slower_than: {variant: graph, by: 1.4}}]
    choices: [A launch call for each kernel, The kernels' own length]
    answer: A launch call for each kernel
    explanation: |
      A launch takes the host longer than this kernel takes the GPU. So the queue is nearly always
      empty, and [each kernel](op:step#150) starts when its call is made. Faster kernels would gain
      nothing: [plot the time per kernel against its length](sweep:kernel_time=1us,2us,4us,8us,12us,16us&graph=false,true).
  longer:
    about: Kernels of 30 µs, launched one by one.
    set: {kernel_time: 30us}
    expect: [{no_finding: launch_bound}, {cause: {"step#299": stream_order}}, {slower_than: {variant: tiny, by: 2}}]
    choices: [A launch call for each kernel, The kernels' own length]
    answer: The kernels' own length
    explanation: |
      The calls take as long as before, but now the host runs ahead and the queue grows.
      [The last kernel](op:step#299) is issued milliseconds before its turn. The launches overlap the
      kernels, so a graph would gain little here.
  graph:
    about: Kernels of 1 µs, as ten launches of a graph of 30.
    set: {graph: true}
    expect: [{no_finding: launch_bound}, {cause: {step: graph_edge}}]
    choices: [A launch call for each kernel, The step from one node to the next]
    answer: The step from one node to the next
    explanation: |
      One call now issues 30 kernels, and the GPU goes from [one node](op:step#15) to the next without
      the host. The same work takes a fraction of the time of [single launches](variant:tiny). The graph
      was captured and instantiated before the run, which is worth the cost only if it is launched
      often.
