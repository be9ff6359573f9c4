version: 1
title: How far ahead the host can run
chapter: Hidden waits
about: |
  The host queues hundreds of short kernels behind a long one in stream A. Then it launches one
  unrelated kernel in stream B. There is no sync anywhere.
question: When does B's kernel start?
params: {launches: 600, long_time: 20ms, other_time: 10ms, other_first: false}
streams:
  A: {non_blocking: true}
  B: {non_blocking: true}
steps:
  - kernel: {name: long, stream: A, duration: $long_time}
  - kernel: {name: other, stream: B, duration: $other_time, when: $other_first}
  - repeat:
      times: $launches
      steps:
        - kernel: {name: short, stream: A, duration: 2us}
  - kernel: {name: other, stream: B, duration: $other_time, when: $(not other_first)}
variants:
  six-hundred:
    about: 600 short kernels are queued first.
    expect: [{overlap: [long, other]}, {no_finding: launch_queue_full}]
    choices: [While long is running, After long has ended]
    answer: While long is running
    explanation: |
      Each launch returns as soon as it is queued, although none of these kernels can start yet. The
      host issues all of them in a few milliseconds, and [B's kernel](op:other) runs at the same time as
      [the long one](op:long). This is what "launches are asynchronous" leads you to expect.
  twelve-hundred:
    about: 1,200 short kernels are queued first.
    set: {launches: 1200}
    expect: [{serial: [long, other]}, {cause: {other: launch}}, {finding: launch_queue_full}]
    choices: [While long is running, After long has ended]
    answer: After long has ended
    explanation: |
      A queue has a size limit: on an H200 it holds about 1,020 launches. The next call blocks until
      [the long kernel](op:long) ends and makes room, so the host is late with [B's kernel](op:other).
      In a profile this looks like one very slow launch.
      [Plot the time against the launches](sweep:launches=200,600,900,1000,1100,1400) to find that
      limit.
  other-first:
    about: 1,200 short kernels, but B's is launched before them.
    set: {launches: 1200, other_first: true}
    expect: [{overlap: [long, other]}, {finding: launch_queue_full}]
    choices: [While long is running, After long has ended]
    answer: While long is running
    explanation: |
      The queue fills and the host is blocked, just as [before](variant:twelve-hundred). But
      [B's kernel](op:other) is on the GPU by then, and A has plenty queued. A full queue costs time
      only if the host has something else to do.
