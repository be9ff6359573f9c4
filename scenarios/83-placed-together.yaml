version: 1
title: Blocks that must start together
chapter: Newer features
about: |
  One kernel holds most of the GPU, and a quarter is free. Is that enough for a second kernel to start?

  The kernel `resident` holds 100 [SMs](term:sm) for 3 ms. It uses so much
  [shared memory](term:shared-memory) that no other such [block](term:block) fits next to it. That
  leaves 32 SMs of an H200 free. The kernel `work` has 64 blocks of the same size.

  Blocks normally start one by one, wherever there is room. The blocks of a [cluster](term:cluster)
  must start together, on neighbouring SMs. In a [cooperative launch](term:cooperative-launch), all
  blocks must start together. This lesson needs an H100 or a newer GPU.
question: When does `work` start?
params: {cluster: 1, cooperative: false}
streams:
  A: {non_blocking: true}
  B: {non_blocking: true}
  C: {non_blocking: true}
steps:
  - kernel: {name: resident, stream: A, blocks: 100, shared_memory: 200KiB, duration: 3ms}
  - kernel: {name: work, stream: B, blocks: 64, shared_memory: 200KiB, duration: 1ms, cluster: $cluster, cooperative: $cooperative}
  - kernel: {name: small, stream: C, duration: 500us}
variants:
  plain:
    about: The blocks of 'work' are independent.
    expect: [{cause: {work: launch}}, {overlap: [work, resident]}]
    choices: [At once, When 'resident' ends]
    answer: At once
    explanation: |
      [work](op:work) runs on the free SMs, in two [waves](term:wave). It ends before
      [resident](op:resident) does.
  clusters:
    about: The blocks of 'work' are in clusters of eight.
    set: {cluster: 8}
    expect: [{cause: {work: sm_resources}}, {cause: {small: launch}}, {slower_than: {variant: plain, by: 1.2}}]
    choices: [At once, When 'resident' ends]
    answer: When 'resident' ends
    explanation: |
      A cluster must lie within one group of about 16 SMs. The blocks of [resident](op:resident) are
      spread over all the groups, so none has eight free SMs. [work](op:work) waits, although a quarter
      of the GPU is idle. It does not hold up [the small kernel](op:small).
      [Plot the time against the size of a cluster](sweep:cluster=1,2,4,8).
  cooperative:
    about: The kernel 'work' is a cooperative launch.
    set: {cooperative: true}
    expect: [{cause: {work: sm_resources}}, {serial: [resident, small]}, {cause: {small: sm_resources}}, {slower_than: {variant: plain, by: 1.2}}]
    choices: [At once, When 'resident' ends]
    answer: When 'resident' ends
    explanation: |
      [work](op:work) needs 64 free SMs at the same moment. While it waits for them, the GPU starts no
      later kernel, so [the small kernel](op:small) waits too. A cooperative launch that is larger than
      the whole GPU fails with an error.
