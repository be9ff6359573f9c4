version: 1
title: What cudaFree waits for
chapter: Hidden waits
about: |
  Stream A is busy with a long kernel. Meanwhile stream B allocates a scratch buffer, uses it, frees
  it and moves on. A never touches that buffer.

  The host syncs B before the free, so the buffer is no longer in use.
question: When does B's `next` kernel start?
params: {long_time: 7ms, scratch: 8MiB, stream_ordered: false, free_last: false}
streams:
  A: {non_blocking: true}
  B: {non_blocking: true}
buffers:
  scratch: {memory: device, size: $scratch}
steps:
  - kernel: {name: long, stream: A, duration: $long_time}
  - alloc: {buffer: scratch, label: alloc, when: $(not stream_ordered)}
  - alloc: {buffer: scratch, stream: B, label: alloc, when: $stream_ordered}
  - kernel: {name: use, stream: B, duration: 1ms, writes: [scratch]}
  - sync: {stream: B}
  - free: {buffer: scratch, label: free, when: $(not stream_ordered and not free_last)}
  - free: {buffer: scratch, stream: B, label: free, when: $(stream_ordered and not free_last)}
  - kernel: {name: next, stream: B, duration: 3ms}
  - free: {buffer: scratch, label: free, when: $free_last}
variants:
  plain:
    about: cudaMalloc and cudaFree.
    expect: [{serial: [long, next]}, {cause: {next: launch}}, {finding: implicit_sync}]
    choices: [While long is running, After long has ended]
    answer: After long has ended
    explanation: |
      [The free](op:free) does not know who might still use the buffer, so it waits for the whole GPU,
      non-blocking streams included. The host cannot launch [next](op:next) until then. In real code
      this call often hides in a destructor.
  stream-ordered:
    about: cudaMallocAsync and cudaFreeAsync, in stream B.
    set: {stream_ordered: true}
    expect: [{overlap: [long, next]}, {no_finding: implicit_sync}]
    choices: [While long is running, After long has ended]
    answer: While long is running
    explanation: |
      [This free](op:free) takes a turn in stream B, and gives the memory back to a pool when that turn
      comes. The call returns at once, so [next](op:next) runs at the same time as the long kernel. You
      could even remove the sync before it, because the stream's order now protects the buffer.
  free-last:
    about: cudaMalloc as before, but cudaFree comes after the last launch.
    set: {free_last: true}
    expect: [{overlap: [long, use]}, {overlap: [long, next]}]
    choices: [While long is running, After long has ended]
    answer: While long is running
    explanation: |
      Older texts say that `cudaMalloc` waits for the GPU too. On an H200 it did not:
      [the allocation](op:alloc) returns while the long kernel runs. [The free](op:free) still waits,
      but unlike [the early one](variant:plain) it delays no launch.
