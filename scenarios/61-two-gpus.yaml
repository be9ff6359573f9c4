version: 1
title: Two GPUs that take turns
chapter: Puzzles
about: |
  A program splits its work between two GPUs, yet takes as long as the two halves added up. Each
  half is an upload, a kernel and a download, all asynchronous.

  The original used OpenACC; these are the CUDA calls that it makes. This lesson has no
  recordings: its claims come from CUDA's rules and the simulator, and were not measured.
question: Do the two GPUs compute at the same time?
profile: two-gpus
params: {half: 48MiB, work: 3ms, wait_between: true, launch_blocking: false, read_early: false}
settings: {launch_blocking: $launch_blocking}
streams:
  gpu0: {device: 0}
  gpu1: {device: 1}
buffers:
  input: {memory: pinned, size: $half, count: 2}
  result: {memory: pinned, size: $half, count: 2}
  d0: {memory: device, size: $half, device: 0}
  d1: {memory: device, size: $half, device: 1}
steps:
  - repeat:
      times: 2
      as: i
      steps:
        - copy: {from: input$i, to: d$i, stream: gpu$i, label: upload$i}
        - kernel: {name: work$i, stream: gpu$i, duration: $work, reads: [d$i], writes: [d$i]}
        - copy: {from: d$i, to: result$i, stream: gpu$i, label: download$i}
        - sync: {stream: gpu$i, label: wait$i, when: $wait_between}
  - host: {duration: 500us, reads: [result0, result1], label: combine, when: $read_early}
  - sync: {stream: gpu0, label: wait0, when: $(not wait_between)}
  - sync: {stream: gpu1, label: wait1, when: $(not wait_between)}
  - host: {duration: 500us, reads: [result0, result1], label: combine, when: $(not read_early)}
variants:
  wait-between:
    about: The host issues one GPU's half and waits for it, and then does the same for the other.
    expect: [{serial: [download0, upload1]}, {cause: {upload1: launch}}, {finding: early_sync}, {slower_than: {variant: issue-first, by: 1.6}}]
    choices: ["Yes", "No", "Yes, but the result is not safe"]
    answer: "No"
    explanation: |
      There are two GPUs but only one host thread, and it spends the first half in [the wait](op:wait0).
      The host issues [the second GPU's upload](op:upload1) only when the first has finished. Async
      calls gain nothing if a wait follows immediately.
  issue-first:
    about: Both halves are issued, and then the host waits for each.
    set: {wait_between: false}
    expect: [{overlap: [work0, work1]}, {no_problem: race}]
    choices: ["Yes", "No", "Yes, but the result is not safe"]
    answer: "Yes"
    explanation: |
      Issuing takes microseconds, so one thread can keep both GPUs busy. [The second kernel](op:work1)
      runs at the same time as the first, and [the second wait](op:wait1) has almost nothing left to
      wait for. Only the place of a wait has changed from [the original](variant:wait-between).
  timing-switch:
    about: Both halves are issued first, with a switch for timing kernels left on in the environment.
    set: {wait_between: false, launch_blocking: true}
    expect: [{serial: [work0, work1]}, {finding: launch_blocking}, {slower_than: {variant: issue-first, by: 1.4}}]
    choices: ["Yes", "No", "Yes, but the result is not safe"]
    answer: "No"
    explanation: |
      To time each kernel, the switch silently makes its launch wait for it; `CUDA_LAUNCH_BLOCKING`
      stands in for it here. The host is blocked in the launch of [the first kernel](op:work0), so
      [the second GPU](op:upload1) starts late, with the same source as
      [the good run](variant:issue-first). This was the cause in the original program: measuring it was
      what made it slow.
  early-read:
    about: Both halves are issued first, and the host combines the results before it waits.
    set: {wait_between: false, read_early: true}
    expect: [{overlap: [work0, work1]}, {problem: race}]
    choices: ["Yes", "No", "Yes, but the result is not safe"]
    answer: "Yes, but the result is not safe"
    explanation: |
      The GPUs overlap, but the wait that was moved had a second job: it guarded the results.
      [The host reads them](op:combine) long before [the first download](op:download0) has even begun,
      and the check reports that race. A wait belongs after the last launch, and before the first use.
