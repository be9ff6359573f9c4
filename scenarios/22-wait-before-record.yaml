version: 1
title: Waiting before the record
chapter: Ordering
about: |
  Stream B must not consume until stream A has produced, so B waits for an event that A records.
  Does it matter which of those two calls the host makes first?
question: When does the last `consume` start?
params: {wait_first: true, rounds: 1, produce_time: 2ms, consume_time: 1ms}
streams:
  A: {}
  B: {}
buffers:
  d: {memory: device, size: 1MiB, count: $rounds}
steps:
  - repeat:
      times: $rounds
      as: i
      steps:
        - wait: {event: ready, stream: B, label: wait, when: $wait_first}
        - kernel: {name: produce, stream: A, duration: $produce_time, writes: [d$i]}
        - record: {event: ready, stream: A, label: record}
        - wait: {event: ready, stream: B, label: wait, when: $(not wait_first)}
        - kernel: {name: consume, stream: B, duration: $consume_time, reads: [d$i]}
variants:
  wait-first:
    about: The wait is issued, and then the record.
    expect: [{overlap: [produce, consume]}, {problem: unrecorded_event}, {problem: race}]
    choices: [At once, After its own produce, Never]
    answer: At once
    explanation: |
      An event is not a flag that someone will set later. [The wait](op:wait) finds no record, so it
      does nothing and returns success, and [consume](op:consume) reads data that is not there yet.
      Since a wait can refer only to an earlier record, streams and events alone can never deadlock.
  record-first:
    about: The record is issued, and then the wait.
    set: {wait_first: false}
    expect: [{serial: [produce, consume]}, {cause: {consume: event_wait}}, {no_problem: race}]
    choices: [At once, After its own produce, Never]
    answer: After its own produce
    explanation: |
      [The record](op:record) has been issued, though the GPU has not reached it, and that is all
      that [the wait](op:wait) needs. [Consume](op:consume) starts microseconds after `produce` ends.
      If two host threads make these calls, they must agree on that order themselves.
  in-a-loop:
    about: The wait comes first, in each of three rounds.
    set: {rounds: 3}
    expect: [{serial: ["produce#1", "consume#2"]}, {overlap: ["produce#2", "consume#2"]}, {cause: {"consume#2": event_wait}}, {problem: race}]
    choices: [At once, After the round before's produce, After its own produce]
    answer: After the round before's produce
    explanation: |
      From the second round on there is a record to bind to, but it is the previous round's. So
      [the last consume](op:consume#2) does wait, and then runs at the same time as
      [the kernel that it needs](op:produce#2). The timeline looks like a correct pipeline, which makes
      this form of the bug hard to see.
