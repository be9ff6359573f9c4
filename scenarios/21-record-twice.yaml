version: 1
title: Recording an event twice
chapter: Ordering
about: |
  Stream A runs two kernels, and the same event is recorded after each. Stream B waits for that
  event. Which of the two records does it get?

  All the calls are made long before the first kernel ends. `consume` needs only what `first` wrote.
question: When does `consume` start?
params: {time: 2ms, wait_between: true, again_in: A}
streams:
  A: {}
  B: {}
  idle: {}
buffers:
  d: {memory: device, size: 1MiB}
steps:
  - kernel: {name: first, stream: A, duration: $time, writes: [d]}
  - record: {event: done, stream: A, label: record1}
  - wait: {event: done, stream: B, label: wait, when: $wait_between}
  - kernel: {name: second, stream: A, duration: $time}
  - record: {event: done, stream: $again_in, label: record2}
  - wait: {event: done, stream: B, label: wait, when: $(not wait_between)}
  - kernel: {name: consume, stream: B, duration: 1500us, reads: [d]}
variants:
  wait-between:
    about: The wait is issued between the two records.
    expect: [{serial: [first, consume]}, {overlap: [second, consume]}, {cause: {consume: event_wait}}, {no_problem: race}]
    choices: [At once, When first ends, When second ends]
    answer: When first ends
    explanation: |
      A wait binds to the event's latest record **at the time of the call**, here
      [the first](op:record1). [Recording it again](op:record2) does not move a wait that has been
      issued, even though [consume](op:consume) is launched after that. So an event can be reused as
      soon as its waits have been issued.
  wait-after:
    about: The wait is issued after both records.
    set: {wait_between: false}
    expect: [{serial: [second, consume]}, {cause: {consume: event_wait}}, {no_problem: race}]
    choices: [At once, When first ends, When second ends]
    answer: When second ends
    explanation: |
      [The second record](op:record2) has replaced the first by the time of [the wait](op:wait). So
      [consume](op:consume) also waits for a kernel that it does not need. That is safe, but slower
      than [waiting in between](variant:wait-between).
  other-stream:
    about: The wait comes after both records, and the second is made in an idle stream.
    set: {wait_between: false, again_in: idle}
    expect: [{overlap: [first, consume]}, {problem: race}]
    choices: [At once, When first ends, When second ends]
    answer: At once
    explanation: |
      An event remembers one record, and does not collect them. [The second](op:record2) has no work
      before it, so [consume](op:consume) is free to read what [first](op:first) is still writing. To
      wait for several streams, use an event for each, or issue a wait after each record.
