version: 1
title: Callbacks on two streams
chapter: Ordering
about: |
  Two independent streams each run a kernel, then 3 ms of work on the CPU, then another kernel.
  The host has cores to spare. Do the streams stay independent?

  A **callback** is a host function that takes a turn in a stream. It runs after the stream's earlier
  work, and the stream's later work waits for it.
question: Do the two pieces of CPU work overlap?
params: {cpu_time: 3ms, api: host_func, own_threads: false}
streams:
  A: {}
  B: {}
steps:
  - kernel: {name: startA, stream: A, duration: 1ms}
  - kernel: {name: startB, stream: B, duration: 2ms}
  - repeat:
      times: 1
      when: $(not own_threads)
      steps:
        - callback: {stream: A, duration: $cpu_time, api: $api, label: cpuA}
        - callback: {stream: B, duration: $cpu_time, api: $api, label: cpuB}
        - kernel: {name: endA, stream: A, duration: 2500us}
        - kernel: {name: endB, stream: B, duration: 2500us}
  - threads:
      when: $own_threads
      each:
        - - sync: {stream: A}
          - host: {duration: $cpu_time, label: cpuA}
          - kernel: {name: endA, stream: A, duration: 2500us}
        - - sync: {stream: B}
          - host: {duration: $cpu_time, label: cpuB}
          - kernel: {name: endB, stream: B, duration: 2500us}
variants:
  host-func:
    about: The CPU work is queued with cudaLaunchHostFunc.
    expect: [{serial: [cpuA, cpuB]}, {cause: {cpuB: callback_thread}}, {finding: callback_stall}]
    choices: ["Yes", "No"]
    answer: "No"
    explanation: |
      CUDA is allowed to run the callbacks of different streams one at a time, and on an H200 under
      Linux one thread ran them all. [B's callback](op:cpuB) is ready when its kernel ends, but waits for
      [A's](op:cpuA), and the rest of B waits with it. Keep a callback short: let it hand the work to
      a thread of your own.
  add-callback:
    about: The CPU work is queued with the older cudaStreamAddCallback.
    set: {api: add_callback}
    expect: [{serial: [cpuA, cpuB]}, {cause: {cpuB: callback_thread}}]
    choices: ["Yes", "No"]
    answer: "No"
    explanation: |
      The older call makes no difference, and [B's callback](op:cpuB) again waits for A's. Notice also
      the gap before [A's callback](op:cpuA), in which the thread wakes up. A kernel in its place
      would have started within microseconds.
  own-threads:
    about: A thread for each stream syncs it, does the CPU work and launches the next kernel.
    set: {own_threads: true}
    expect: [{overlap: [endA, endB]}, {cause: {endB: launch}}, {no_finding: callback_stall}]
    choices: ["Yes", "No"]
    answer: "Yes"
    explanation: |
      Each thread waits only for its own stream, so [B's work](op:cpuB) starts while [A's](op:cpuA) is
      running. These threads may also call CUDA, which a callback must not.
      [Plot the time against the CPU work](sweep:cpu_time=500us,1ms,2ms,3ms,4ms,6ms&own_threads=false,true)
      for both ways.
