version: 1
title: Per-thread default streams
chapter: Ordering
about: |
  Three host threads each launch a kernel, and none of them creates a stream. Do threads on the host
  give you concurrency on the GPU?

  What "no stream" means is chosen when each source file is compiled, by `nvcc --default-stream`.
  The threads here pass flags along, so that they always launch in the same order.
question: How many of the three kernels run at once?
params: {default_stream: legacy, middle_stream: default, time: 3ms}
settings: {default_stream: $default_stream}
steps:
  - threads:
      each:
        - - kernel: {name: first, duration: $time}
          - signal: {flag: one}
        - - await: {flag: one}
          - kernel: {name: middle, stream: $middle_stream, duration: $time}
          - signal: {flag: two}
        - - await: {flag: two}
          - kernel: {name: last, duration: $time}
variants:
  legacy:
    about: Built as usual.
    expect: [{serial: [first, middle]}, {serial: [middle, last]}, {cause: {middle: stream_order, last: stream_order}}]
    choices: [One, Two, All three]
    answer: One
    explanation: |
      There is one legacy stream for each GPU, and all the threads share it. So
      [the middle kernel](op:middle) and [the last](op:last) queue up just as if one thread had
      launched them. The GPU sees streams, not threads.
  per-thread:
    about: Built with --default-stream per-thread.
    set: {default_stream: per_thread}
    expect: [{overlap: [first, middle]}, {overlap: [middle, last]}, {overlap: [first, last]}]
    choices: [One, Two, All three]
    answer: All three
    explanation: |
      Now each thread's default stream is an ordinary stream of its own, and [the last kernel](op:last)
      starts while [the first](op:first) is running. The source is the same as for
      [the usual build](variant:legacy). Threads that relied on the shared stream to order their work
      have lost that order.
  mixed:
    about: Built per-thread, but the middle thread calls a library that was built as usual.
    set: {default_stream: per_thread, middle_stream: legacy}
    expect: [{serial: [first, middle]}, {serial: [middle, last]}, {cause: {middle: default_stream, last: default_stream}}]
    choices: [One, Two, All three]
    answer: One
    explanation: |
      Per-thread streams are blocking streams, so the legacy stream's rule still applies to them.
      [The library's kernel](op:middle) waits for the first, and [the last](op:last) waits for it. Only
      streams created non-blocking are safe from code that you did not compile.
