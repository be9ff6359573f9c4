version: 1
title: Asking whether work has ended
chapter: Newer features
about: |
  The host can ask whether work has ended, instead of waiting for it. When is that enough?

  A side stream downloads a buffer, and records an [event](term:event) after the copy. The main stream
  wants to write that buffer again. Before it does, the host asks about the event with `cudaEventQuery`,
  which never waits.
question: Is it safe to launch `overwrite`?
params: {pause: 0, until_done: false}
streams:
  main: {non_blocking: true}
  side: {non_blocking: true}
buffers:
  d: {memory: device, size: 128MiB}
  h: {memory: pinned, size: 128MiB}
steps:
  - copy: {from: d, to: h, stream: side, label: download}
  - record: {event: downloaded, stream: side, timing: false}
  - host: {duration: $pause, label: other work, when: $(pause > 0)}
  - query: {event: downloaded, until_done: $until_done, label: ask}
  - kernel: {name: overwrite, stream: main, duration: 1ms, writes: [d]}
variants:
  once:
    about: The host asks once, and ignores the answer.
    expect: [{problem: race}, {overlap: [download, overwrite]}]
    choices: ["Yes", "No"]
    answer: "No"
    explanation: |
      The answer is "not ready", and [overwrite](op:overwrite) starts while [the download](op:download) is
      still reading. Asking orders nothing, so this is a [race](term:race).
  later:
    about: The host does 12 ms of other work first. Then it asks once, and ignores the answer.
    set: {pause: 12ms}
    expect: [{problem: race}, {serial: [download, overwrite]}]
    choices: ["Yes", "No"]
    answer: "No"
    explanation: |
      In this run, [the download](op:download) has ended in time. But nothing guarantees that. On a busy
      machine, it can be late, and then the data is wrong.
  until-done:
    about: The host asks again and again, until the answer is yes.
    set: {until_done: true}
    expect: [{no_problem: race}, {serial: [download, overwrite]}]
    choices: ["Yes", "No"]
    answer: "Yes"
    explanation: |
      Once a query has said yes, the work has ended, just as after a [sync](term:synchronisation). So
      [overwrite](op:overwrite) is safe. This is called *polling*. It lets a program do other work
      between its queries. If it has none to do, make the main stream wait for the event instead.
