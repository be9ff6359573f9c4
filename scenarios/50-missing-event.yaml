version: 1
title: The missing event
chapter: Bugs
about: |
  A kernel produces a result in one stream, and a copy fetches it in another. The copy is issued
  after the kernel. Is that enough?

  A **race** is two accesses to the same memory, one of them a write, in no promised order. The
  check finds races from CUDA's rules, without running anything.
question: Is the result that comes back sure to be right?
params: {with_event: false, pause: 0ms, work: 2ms, size: 64MiB}
streams:
  compute: {}
  download: {}
buffers:
  d: {memory: device, size: $size}
  h: {memory: pinned, size: $size}
steps:
  - kernel: {name: produce, stream: compute, duration: $work, writes: [d]}
  - record: {event: done, stream: compute, when: $with_event}
  - wait: {event: done, stream: download, label: wait, when: $with_event}
  - host: {duration: $pause, label: pause, when: $(pause > 0ms)}
  - copy: {from: d, to: h, stream: download, label: readback}
variants:
  no-event:
    about: The copy is issued immediately after the launch.
    expect: [{problem: race}, {overlap: [produce, readback]}]
    choices: ["Yes", "No, and the timeline shows it", "No, but the timeline looks right"]
    answer: "No, and the timeline shows it"
    explanation: |
      The order of the host's calls means nothing between two streams. [The copy](op:readback) starts
      at once, and reads what [the kernel](op:produce) has not finished writing. Every call returns
      success, and the overlap even looks like good news.
  slow-host:
    about: The host does 3 ms of other work before it issues the copy.
    set: {pause: 3ms}
    expect: [{problem: race}, {serial: [produce, readback]}]
    choices: ["Yes", "No, and the timeline shows it", "No, but the timeline looks right"]
    answer: "No, but the timeline looks right"
    explanation: |
      [The copy](op:readback) comes after the kernel only because [the host](op:pause) was slow. This
      program passes its tests until the input grows or the GPU is shared: raise `work` and see. A
      timeline shows what happened once, whereas the check reports what is allowed to happen.
  with-event:
    about: The copy's stream waits for an event recorded after the kernel.
    set: {with_event: true}
    expect: [{no_problem: race}, {serial: [produce, readback]}, {cause: {readback: event_wait}}]
    choices: ["Yes", "No, and the timeline shows it", "No, but the timeline looks right"]
    answer: "Yes"
    explanation: |
      [The wait](op:wait) delays [the copy](op:readback) for as long as the kernel takes, and does not
      block the host. The picture is much like [the slow host's](variant:slow-host). The difference is
      the copy's cause, which is now a rule.
