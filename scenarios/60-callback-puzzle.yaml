version: 1
title: The callback that seemed to stop everything
chapter: Puzzles
about: |
  Stream A uploads ten times 80 MB, runs a callback and records an event, for which stream B
  waits. Stream C has six small kernels and nothing to do with either.

  On a Windows (WDDM) machine in 2016, C's kernels waited for every upload. Yet they overlapped
  the uploads after any one of three changes: a kernel ahead of the uploads, no wait, or no
  callback. No CUDA rule orders C after A.

  That was never explained. Windows' batching of commands and that GPU's single hardware queue
  are suspects; neither has been tested here. The last two variants try to bring the symptom
  back on a current GPU.
question: On a current GPU under Linux, when do C's kernels run?
params:
  leading_kernel: false
  with_callback: true
  with_wait: true
  cold: false
  connections: 8
  c_last: false
  iterations: 10
  upload: 80MB
settings: {connections: $connections}
streams:
  A: {}
  B: {}
  C: {}
buffers:
  h: {memory: pinned, size: $upload}
  d: {memory: device, size: $upload}
steps:
  - repeat:
      times: $iterations
      steps:
        - kernel: {name: lead, stream: A, duration: 500us, when: $leading_kernel}
        - repeat:
            times: 10
            steps:
              - copy: {from: h, to: d, stream: A, label: upload}
        - repeat:
            times: 6
            when: $(not c_last)
            steps:
              - kernel: {name: small, stream: C, duration: 1ms, cold: $cold}
        - callback: {stream: A, duration: 500us, when: $with_callback}
        - record: {event: uploaded, stream: A}
        - wait: {event: uploaded, stream: B, when: $with_wait}
        - kernel: {name: consume, stream: B, duration: 1ms}
        - repeat:
            times: 6
            when: $c_last
            steps:
              - kernel: {name: small, stream: C, duration: 1ms, cold: $cold}
        - sync: {device: all}
variants:
  original:
    about: The calls as they were made in 2016.
    expect: [{overlap: ["small#0", upload]}, {serial: ["small#5", "callback#0"]}, {serial: ["callback#0", "consume#0"]}, {cause: {consume: event_wait}}]
    choices: [During the uploads, After the uploads]
    answer: During the uploads
    explanation: |
      The symptom is gone. [The callback](op:callback#0) delays its own stream, and through the event it
      delays B, but C is ordered after neither, and [its kernels](op:small#5) are done long before the
      last upload. Zoom in on the callback: it starts a little after the upload ends, as a host thread
      has to wake up.
  leading-kernel:
    about: A small kernel goes ahead of A's uploads.
    set: {leading_kernel: true}
    expect: [{overlap: ["small#0", "lead#0"]}, {overlap: ["small#1", upload]}, {serial: ["callback#0", "consume#0"]}]
    choices: [During the uploads, After the uploads]
    answer: During the uploads
    explanation: |
      [The extra kernel](op:lead#0) delays A's uploads by its own duration and changes nothing for C. No
      rule says that it should, which is why its effect in 2016 points to the driver rather than to
      CUDA's rules.
  no-wait:
    about: B does not wait for the event.
    set: {with_wait: false}
    expect: [{overlap: ["small#0", upload]}, {overlap: ["consume#0", upload]}]
    choices: [During the uploads, After the uploads]
    answer: During the uploads
    explanation: |
      C runs as before. It is B that moves: with nothing to wait for, [its kernel](op:consume#0) starts
      at once. If it read the uploaded data, that would be a race, so removing the wait is not a fix.
  no-callback:
    about: A has no callback.
    set: {with_callback: false}
    expect: [{overlap: ["small#0", upload]}, {serial: ["upload#9", "consume#0"]}, {cause: {consume: event_wait}}]
    choices: [During the uploads, After the uploads]
    answer: During the uploads
    explanation: |
      C runs as before, so the callback never delayed it. [B's kernel](op:consume#0) now follows
      [the last upload](op:upload#9) within microseconds, since the event passes from stream to stream
      without the host.
  cold-kernel:
    about: C's kernel has never been launched before.
    set: {cold: true}
    expect: [{serial: ["upload#9", "small#0"]}, {overlap: ["small#6", upload]}, {cause: {"small#0": module_load}}, {finding: lazy_loading}]
    choices: [During the uploads, After the uploads]
    answer: After the uploads
    explanation: |
      The symptom is back, for the first iteration only. CUDA loads a kernel at
      [its first launch](op:small#0), and loading waits for all the work that the GPU already has, copies
      included. From [the second iteration](op:small#6) on the kernel is loaded, and C overlaps the
      uploads again.
  one-queue:
    about: There is one connection, and B's wait and kernel are issued before C's kernels.
    set: {connections: 1, c_last: true}
    expect: [{serial: ["upload#9", "small#0"]}, {serial: ["upload#99", "small#54"]}, {cause: {"small#0": hardware_queue}}, {finding: false_dependency}]
    choices: [During the uploads, After the uploads]
    answer: After the uploads
    explanation: |
      The symptom is back in every iteration. With one connection all kernels share a hardware queue,
      which starts them in the order of issue. [B's kernel](op:consume#0) is now issued first and must
      wait for the event, so [C's kernels](op:small#0) wait behind it, although no CUDA rule says that
      they should. Compare [the original](variant:original).
