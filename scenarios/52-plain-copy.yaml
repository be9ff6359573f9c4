version: 1
title: When a plain copy returns
chapter: Bugs
about: |
  A plain `cudaMemcpy` uploads a small table. Once it has returned, the host launches a kernel that
  reads the table, in another stream. What could go wrong?

  Elsewhere in the program, a big upload is keeping the copy engine busy.
question: Is the table sure to be there when `consume` starts?
params: {memory: pageable, table: 512KiB, non_blocking: true, busy: true}
streams:
  compute: {non_blocking: $non_blocking}
  elsewhere: {non_blocking: true}
buffers:
  h: {memory: $memory, size: $table}
  d: {memory: device, size: $table}
  big_host: {memory: pinned, size: 160MiB}
  big_device: {memory: device, size: 160MiB}
steps:
  - copy: {from: big_host, to: big_device, stream: elsewhere, label: big, when: $busy}
  - copy: {from: h, to: d, sync: true, label: table}
  - kernel: {name: consume, stream: compute, duration: 1ms, reads: [d]}
variants:
  pageable:
    about: The table is in pageable memory, and the kernel's stream is non-blocking.
    expect: [{problem: race}, {serial: [consume, table]}]
    choices: ["Yes", "No"]
    answer: "No"
    explanation: |
      From pageable memory, a synchronous copy may return as soon as the driver has staged the data. The
      source can then be reused, but the data need not have arrived. Here [the table's upload](op:table)
      queues behind the big one, and [the kernel](op:consume) has ended before the upload starts. Turn
      `busy` off and the table may arrive in time, but only by luck.
  pinned:
    about: The table is in pinned memory.
    set: {memory: pinned}
    expect: [{no_problem: race}, {serial: [table, consume]}, {cause: {consume: launch}}]
    choices: ["Yes", "No"]
    answer: "Yes"
    explanation: |
      From pinned memory, a synchronous copy returns only when it is complete. The host is blocked until
      [the table](op:table) has had its turn on the engine, and launches [the kernel](op:consume)
      afterwards. In this case it is pinned memory that blocks, and [pageable memory](variant:pageable)
      that does not.
  blocking-stream:
    about: The table is in pageable memory, and the kernel's stream is an ordinary one.
    set: {non_blocking: false}
    expect: [{no_problem: race}, {serial: [table, consume]}, {cause: {consume: default_stream}}]
    choices: ["Yes", "No"]
    answer: "Yes"
    explanation: |
      The call returns just as early, but [the copy](op:table) is in the legacy default stream, and
      [the kernel](op:consume) waits for it by that stream's rule. This is why most programs never meet
      the bug until they make a stream non-blocking. The fix that works everywhere is an async copy in
      the kernel's own stream.
