version: 1
title: Keeping some SMs for urgent work
chapter: Newer features
about: |
  Small, urgent kernels share a GPU with a large one. Can they have a part of it to themselves?

  A server runs a large kernel, `prefill`, whose [blocks](term:block) each take 2 ms. At the same time,
  it runs ten small `decode` kernels, one after another. A user is waiting for those.

  A [green context](term:green-context) owns some of the GPU's [SMs](term:sm), and its kernels run
  only there. Does that help `decode` more than a [priority](term:priority) does?
  This lesson needs an H100 or an H200, for the number of its SMs.
question: When does the first `decode` start?
params: {priority: 0, prefill_sms: 0, decode_sms: 0}
streams:
  bulk: {non_blocking: true, sms: $prefill_sms}
  urgent: {non_blocking: true, sms: $decode_sms, priority: $priority}
steps:
  - kernel: {name: prefill, stream: bulk, blocks: 792, threads: 1024, duration: 2ms}
  - host: {duration: 300us, label: pause}
  - timer:
      name: decoding
      items: 10
      steps:
        - repeat: {times: 10, steps: [kernel: {name: decode, stream: urgent, blocks: 16, threads: 1024, duration: 100us}]}
        - sync: {stream: urgent}
variants:
  shared:
    about: Both streams can use the whole GPU.
    expect: [{cause: {"decode#0": sm_resources}}]
    choices: [At once, When a wave of 'prefill' ends, When 'prefill' has no blocks left to start]
    answer: When 'prefill' has no blocks left to start
    explanation: |
      [prefill](op:prefill) fills every SM, [wave](term:wave) after wave. [decode](op:decode#0) gets room
      only after all of its blocks have started.
  priority:
    about: The stream of 'decode' has a higher priority.
    set: {priority: -1}
    expect: [{cause: {"decode#0": sm_resources}}, {overlap: ["decode#0", prefill]}]
    choices: [At once, When a wave of 'prefill' ends, When 'prefill' has no blocks left to start]
    answer: When a wave of 'prefill' ends
    explanation: |
      A priority does not stop running blocks, so [the first decode](op:decode#0) waits for the wave to
      end. When it ends itself, waiting blocks of [prefill](op:prefill) take its room. So
      [the next one](op:decode#1) has to wait again.
  green:
    about: Each stream has a green context. 'decode' has 8 SMs, and 'prefill' has 112.
    set: {prefill_sms: 112, decode_sms: 8}
    expect: [{cause: {"decode#0": launch}}, {overlap: ["decode#9", prefill]}]
    choices: [At once, When a wave of 'prefill' ends, When 'prefill' has no blocks left to start]
    answer: At once
    explanation: |
      [decode](op:decode#0) never waits for room, because [prefill](op:prefill) cannot use its SMs. But
      `prefill` now needs more waves, even after the decoding has ended. On an H200, green contexts can
      have 120 of the 132 SMs in all.
  half-green:
    about: Only 'decode' has a green context.
    set: {decode_sms: 8}
    expect: [{cause: {"decode#0": sm_resources}}]
    choices: [At once, When a wave of 'prefill' ends, When 'prefill' has no blocks left to start]
    answer: When 'prefill' has no blocks left to start
    explanation: |
      A green context keeps its own kernels in, but it keeps no other kernels out.
      [prefill](op:prefill) is in an ordinary stream, so it uses every SM, and [decode](op:decode#0) waits
      [as before](variant:shared). To protect some SMs, put all other work in a green context too.
