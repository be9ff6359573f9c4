version: 1
title: A stream that waits for a value
chapter: Newer features
about: |
  A stream can wait for a value in memory instead of an event. What can go wrong?

  `cuStreamWaitValue32` makes a stream wait until a [flag](term:flag) in memory has some value, and
  `cuStreamWriteValue32` writes such a value in stream order. Communication libraries use them in place
  of [events](term:event), because another process or a network card can write the value too.

  Unlike a wait for an event, this wait can be issued before the work that it waits for. Is that safe?
question: What happens to `consume`?
params: {wait_first: false, connections: 8}
settings: {connections: $connections}
streams:
  producer: {non_blocking: true}
  consumer: {non_blocking: true}
buffers:
  d: {memory: device, size: 1MiB}
steps:
  - await: {flag: ready, stream: consumer, label: wait, when: $wait_first}
  - kernel: {name: produce, stream: producer, duration: 2ms, writes: [d]}
  - signal: {flag: ready, stream: producer, api: write_value, label: write}
  - await: {flag: ready, stream: consumer, label: wait, when: $(not wait_first)}
  - kernel: {name: consume, stream: consumer, duration: 1ms, reads: [d]}
variants:
  write-first:
    about: The write is issued before the wait.
    expect: [{cause: {consume: value_wait}}, {serial: [produce, consume]}, {no_problem: race}, {no_problem: deadlock}]
    choices: [It starts at once, It starts after 'produce', It never starts]
    answer: It starts after 'produce'
    explanation: |
      The value is written when [produce](op:produce) has ended, and [consume](op:consume) starts a few
      microseconds later. In this order, the two calls work just like an event.
  wait-first:
    about: The wait is issued before 'produce' and the write.
    set: {wait_first: true}
    expect: [{cause: {consume: value_wait}}, {serial: [produce, consume]}, {no_problem: race}, {no_problem: deadlock}]
    choices: [It starts at once, It starts after 'produce', It never starts]
    answer: It starts after 'produce'
    explanation: |
      A wait for an event would do nothing here. This wait holds [consume](op:consume) until the value
      comes. It works only because the two streams happen to use different
      [hardware queues](term:hardware-queue).
  one-queue:
    about: The wait is issued first, and the GPU has one hardware queue.
    set: {wait_first: true, connections: 1}
    expect: [{problem: deadlock}]
    choices: [It starts at once, It starts after 'produce', It never starts]
    answer: It never starts
    explanation: |
      The wait stays at the front of the only [hardware queue](term:hardware-queue). `produce` and the
      write are behind it, so the value never comes. That is a [deadlock](term:deadlock). CUDA cannot
      avoid it, because it does not know which stream will write the value.

      With the usual eight queues, the same happens when eight streams wait for a ninth. Issue the
      write before the wait, or use an event.
