version: 1
title: A copy beside a kernel
chapter: Basics
about: |
  A kernel keeps every multiprocessor busy with one batch of data. Can the next batch be copied
  in meanwhile?

  The host's buffer is pinned, which the next lesson explains.
question: When does the copy start?
params: {batch: 128MiB, work: 4ms, copy_stream: transfer, plain: false, source: pinned}
streams:
  compute: {}
  transfer: {}
buffers:
  incoming: {memory: $source, size: $batch}
  current: {memory: device, size: $batch}
  next: {memory: device, size: $batch}
steps:
  - kernel: {name: work, stream: compute, total_duration: $work, blocks: 4096, threads: 512, reads: [current], writes: [current]}
  - copy: {from: incoming, to: next, stream: $copy_stream, label: fetch, when: $(not plain)}
  - copy: {from: incoming, to: next, sync: true, label: fetch, when: $plain}
variants:
  two-streams:
    about: An async upload, in a stream of its own.
    expect: [{overlap: [work, fetch]}, {no_finding: gpu_full}]
    choices: [At once, At or near the kernel's end]
    answer: At once
    explanation: |
      [The upload](op:fetch) is done by a **copy engine**, which is separate from the multiprocessors.
      So it makes no difference that [the kernel](op:work) fills them all. The copy adds no time unless
      it takes longer than the kernel:
      [plot the time against its size](sweep:batch=32MiB,64MiB,128MiB,192MiB,256MiB,320MiB&copy_stream=transfer,compute).
  one-stream:
    about: An async upload, in the kernel's stream.
    set: {copy_stream: compute}
    expect: [{serial: [work, fetch]}, {cause: {fetch: stream_order}}, {slower_than: {variant: two-streams, by: 1.3}}]
    choices: [At once, At or near the kernel's end]
    answer: At or near the kernel's end
    explanation: |
      "Async" means that the host does not wait; it says nothing about the GPU. The copy engine is idle,
      but [the upload](op:fetch) is behind the kernel in its stream. To overlap, you need
      [a second stream](variant:two-streams).
  plain-copy:
    about: A synchronous cudaMemcpy, which names no stream.
    set: {plain: true}
    expect: [{serial: [work, fetch]}, {cause: {fetch: default_stream}}]
    choices: [At once, At or near the kernel's end]
    answer: At or near the kernel's end
    explanation: |
      A synchronous copy goes into the default stream, which waits for the earlier work of all ordinary
      streams. So [the upload](op:fetch) follows the kernel, and the host is blocked until both have
      ended. The chapter on ordering comes back to that stream.
  from-device:
    about: An async copy in its own stream, from another buffer on the GPU.
    set: {source: device}
    expect: [{cause: {fetch: sm_resources}}]
    choices: [At once, At or near the kernel's end]
    answer: At or near the kernel's end
    explanation: |
      On an H200, a copy within the GPU runs on the multiprocessors, like a kernel. So
      [this one](op:fetch) has to wait until [the kernel](op:work) has no more blocks to place. It is
      much faster than [an upload](variant:two-streams), but it competes with your kernels.
