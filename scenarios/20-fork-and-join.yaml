version: 1
title: Fork and join with events
chapter: Ordering
about: |
  One kernel prepares data, two work on it in different streams, and a fourth combines their
  results. **Events** carry the order from one stream to the other.

  A **record** marks a place in a stream. A **wait** delays another stream's later work until that
  place has been reached. Neither blocks the host.
question: When does `combine` start?
params: {left_time: 2ms, right_time: 3500us, join: true}
streams:
  main: {}
  side: {}
buffers:
  input: {memory: device, size: 1MiB}
  a: {memory: device, size: 1MiB}
  b: {memory: device, size: 1MiB}
steps:
  - kernel: {name: prepare, stream: main, duration: 1ms, writes: [input]}
  - record: {event: prepared, stream: main, timing: false}
  - wait: {event: prepared, stream: side, label: fork}
  - kernel: {name: left, stream: main, duration: $left_time, reads: [input], writes: [a]}
  - kernel: {name: right, stream: side, duration: $right_time, reads: [input], writes: [b]}
  - record: {event: finished, stream: side, timing: false, when: $join}
  - wait: {event: finished, stream: main, label: join, when: $join}
  - kernel: {name: combine, stream: main, duration: 1ms, reads: [a, b]}
variants:
  joined:
    about: The side stream's kernel, right, is the longer one.
    expect: [{overlap: [left, right]}, {serial: [right, combine]}, {cause: {right: event_wait, combine: event_wait}}, {no_problem: race}]
    choices: [When prepare ends, When left ends, When right ends]
    answer: When right ends
    explanation: |
      [The first wait](op:fork) delays `right` until the data is prepared, and then both branches run
      together. [The second](op:join) delays [combine](op:combine) until `right` is done. The host
      issued it all at the start, and each switch between the streams takes the GPU only microseconds.
  long-left:
    about: The main stream's kernel, left, is the longer one.
    set: {left_time: 5ms}
    expect: [{overlap: [left, right]}, {serial: [left, combine]}, {cause: {combine: stream_order}}, {no_problem: race}]
    choices: [When prepare ends, When left ends, When right ends]
    answer: When left ends
    explanation: |
      A wait adds to the stream's own order. [Combine](op:combine) needs both branches, and this time
      the event is complete long before [left](op:left) ends. The shorter branch adds no time:
      [plot the time against left's length](sweep:left_time=1ms,2ms,3ms,4ms,5ms,6ms).
  no-join:
    about: Right is the longer one, and the second record and wait are left out.
    set: {join: false}
    expect: [{overlap: [right, combine]}, {cause: {combine: stream_order}}, {problem: race}]
    choices: [When prepare ends, When left ends, When right ends]
    answer: When left ends
    explanation: |
      A fork does not join by itself. [Combine](op:combine) follows `left`, and reads a result that
      [right](op:right) is still writing. The run is shorter than [the joined one](variant:joined),
      CUDA reports no error, and the answer is wrong.
