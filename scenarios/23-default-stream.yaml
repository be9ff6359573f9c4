version: 1
title: The legacy default stream
chapter: Ordering
about: |
  Two kernels go into streams A and B. Between the launches, some other code makes one small call
  and names no stream. Can that matter?

  Such a call goes into the **default stream**. Unless the program is built otherwise, that is the
  *legacy* one, which has a rule of its own.
question: Do `left` and `right` overlap?
params: {time: 3ms, non_blocking: false, only_record: false, stray_stream: default}
streams:
  A: {non_blocking: $non_blocking}
  B: {non_blocking: $non_blocking}
  C: {non_blocking: $non_blocking}
steps:
  - kernel: {name: left, stream: A, duration: $time}
  - kernel: {name: stray, stream: $stray_stream, duration: 300us, when: $(not only_record)}
  - record: {event: stamp, stream: $stray_stream, label: stray, when: $only_record}
  - kernel: {name: right, stream: B, duration: $time}
variants:
  stray-kernel:
    about: The call in between launches a short kernel.
    expect: [{serial: [left, right]}, {cause: {stray: default_stream, right: default_stream}}, {finding: default_stream}]
    choices: ["Yes", "No"]
    answer: "No"
    explanation: |
      Work in the legacy stream waits for all earlier work in ordinary streams, and all their later
      work waits for it. So [the stray kernel](op:stray) waits for `left`, and [right](op:right) waits
      for the stray kernel. One forgotten argument, perhaps in a library, is a barrier across the GPU.
  stray-record:
    about: The call in between only records an event, as a timing macro might.
    set: {only_record: true}
    expect: [{serial: [left, right]}, {cause: {right: default_stream}}]
    choices: ["Yes", "No"]
    answer: "No"
    explanation: |
      [A record](op:stray) runs nothing, but in the legacy stream it counts as work. It is the same
      barrier, and [right](op:right) waits for `left` with no bar between them to show why. Timing code
      can remove the same overlap that it was added to measure.
  named-stream:
    about: The short kernel is given a third stream.
    set: {stray_stream: C}
    expect: [{overlap: [left, right]}, {overlap: [left, stray]}, {no_finding: default_stream}]
    choices: ["Yes", "No"]
    answer: "Yes"
    explanation: |
      With nothing in the legacy stream, its rule has no effect. [The short kernel](op:stray) and both
      long ones start together. This is the fix if you can change that call.
  non-blocking:
    about: The short kernel names no stream, but A and B are created non-blocking.
    set: {non_blocking: true}
    expect: [{overlap: [left, right]}, {overlap: [left, stray]}, {no_finding: default_stream}]
    choices: ["Yes", "No"]
    answer: "Yes"
    explanation: |
      A stream created with `cudaStreamNonBlocking` is exempt from the rule, in both directions.
      [The stray kernel](op:stray) is still in the legacy stream, but it does not delay the other
      kernels as it did [before](variant:stray-kernel). Any code that relied on that barrier for its
      order now needs an event.
