version: 1
title: The chunked pipeline
chapter: Basics
about: |
  192 MiB go up to the GPU, are worked on, and come back. A GPU has separate engines for
  uploads, kernels and downloads, but one stream uses only one of them at a time.

  So cut the data into **chunks** and spread them over several **streams**. Each chunk still
  goes up, is worked on and comes down in order, while its neighbours keep the other engines busy.
question: How many engines does this variant keep busy at once?
params: {total: 192MiB, work: 4.2ms, chunks: 6, lanes: 3, memory: pinned, chunk: $(total / chunks)}
streams:
  s: {count: $lanes}
buffers:
  input: {memory: $memory, size: $total}
  output: {memory: $memory, size: $total}
  d: {memory: device, size: $chunk, count: $chunks}
steps:
  - repeat:
      times: $chunks
      as: i
      let: {lane: s$(i % lanes), at: $(i * chunk)}
      steps:
        - copy: {from: {buffer: input, offset: $at, size: $chunk}, to: d$i, stream: $lane, label: upload$i}
        # Like most real kernels, it has enough blocks to fill the GPU.
        - kernel: {name: work$i, stream: $lane, total_duration: $(work / chunks), blocks: 4096, threads: 512, reads: [d$i], writes: [d$i]}
        - copy: {from: d$i, to: {buffer: output, offset: $at, size: $chunk}, stream: $lane, label: download$i}
variants:
  pipelined:
    about: Six chunks on three streams, from pinned memory.
    expect: [{overlap: [upload1, work0]}, {overlap: [download0, work1]}, {overlap: [upload2, download0]}, {cause: {upload1: copy_engine}}]
    choices: [One, Two, All three]
    answer: All three
    explanation: |
      Once the pipeline has filled, [one chunk goes up](op:upload2) while the one before it
      [is worked on](op:work1) and the one before that [comes down](op:download0). Uploads still take
      turns with each other, as they share one direction of the link. Only the first upload and the last
      download overlap with nothing.
  one-stream:
    about: The same six chunks, all in one stream.
    set: {lanes: 1}
    expect: [{serial: [work0, upload1]}, {serial: [download0, upload1]}, {cause: {upload1: stream_order}}, {finding: single_stream}]
    choices: [One, Two, All three]
    answer: One
    explanation: |
      A stream runs its work in order, whichever engine it needs, so [the second upload](op:upload1)
      waits for the first download. The calls are asynchronous, so the host is soon free, but on the
      GPU the chunks gain nothing: the time is the sum of the parts.
  two-chunks:
    about: Two big chunks instead of six.
    set: {chunks: 2}
    expect: [{overlap: [upload1, work0]}, {overlap: [download0, work1]}]
    choices: [One, Two, All three]
    answer: Two
    explanation: |
      Three engines need three chunks in flight. With two, [the first upload](op:upload0) and
      [the last download](op:download1), which overlap with nothing, each move half of the data. More
      chunks make those ends shorter, but each extra chunk saves less than the one before and adds three
      calls. [Plot the time against the chunks](sweep:chunks=1,2,3,4,6,12,24,48,96&lanes=1,3) to see how
      many are enough.
  pageable:
    about: Six chunks on three streams, from pageable memory.
    set: {memory: pageable}
    expect: [{serial: [download0, upload1]}, {finding: pageable_copy}]
    choices: [One, Two, All three]
    answer: One
    explanation: |
      The streams are still there, but look at the host. CUDA moves pageable memory through a pinned
      buffer of its own, and [a download](op:download0) does not return until the data has arrived. So
      [the next chunk](op:upload1) is not even issued until this one is done, and every copy is slower
      than [from pinned memory](variant:pipelined) too.
