version: 1
title: Pinned and pageable memory
chapter: Basics
about: |
  An async upload goes into one stream, and an unrelated kernel into another. Does it matter how the
  host's buffer was allocated?

  Memory from `malloc` or `new` is **pageable**: the operating system may move it. Memory from
  `cudaMallocHost` is **pinned**, and stays where it is.
question: Does the kernel run at the same time as the upload?
params: {size: 32MiB, work: 3ms, memory: pinned, kernel_first: false}
streams:
  transfer: {}
  compute: {}
buffers:
  h: {memory: $memory, size: $size}
  d: {memory: device, size: $size}
steps:
  - kernel: {name: work, stream: compute, duration: $work, when: $kernel_first}
  - copy: {from: h, to: d, stream: transfer, label: upload}
  - kernel: {name: work, stream: compute, duration: $work, when: $(not kernel_first)}
variants:
  pinned:
    about: A pinned buffer; the upload is issued first.
    expect: [{overlap: [upload, work]}, {no_finding: pageable_copy}]
    choices: ["Yes", "No, or only at its very end"]
    answer: "Yes"
    explanation: |
      The copy engine can read pinned memory by itself, so the call for [the upload](op:upload) returns
      in microseconds. The host then immediately launches [the kernel](op:work). On an H200 such a copy
      moves about 50 GB/s.
  pageable:
    about: A pageable buffer; the upload is issued first.
    set: {memory: pageable}
    expect: [{finding: pageable_copy}, {cause: {work: launch}}, {slower_than: {variant: pinned, by: 1.5}}]
    choices: ["Yes", "No, or only at its very end"]
    answer: "No, or only at its very end"
    explanation: |
      The driver copies pageable memory, piece by piece, into a pinned buffer of its own, and your
      thread does that work inside the call. So [the upload](op:upload) is several times slower than
      [a pinned one](variant:pinned), and blocks the host although the call is named async.
      [The kernel](op:work) is late only because it is launched late.
      [Plot the time against the size](sweep:size=1MiB,8MiB,16MiB,32MiB,64MiB&memory=pinned,pageable).
  kernel-first:
    about: A pageable buffer; the kernel is issued first.
    set: {memory: pageable, kernel_first: true}
    expect: [{overlap: [upload, work]}, {finding: pageable_copy}]
    choices: ["Yes", "No, or only at its very end"]
    answer: "Yes"
    explanation: |
      It is often said that a pageable copy cannot overlap a kernel, but here it does.
      [The upload](op:upload) blocks the host but not the GPU, and [the kernel](op:work) was already
      launched. If you cannot pin a buffer, launch what you can before you copy it.
