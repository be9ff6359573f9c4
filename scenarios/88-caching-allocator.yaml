version: 1
title: A freed block that is still in use
chapter: Newer features
about: |
  A tensor is deleted while another stream is still reading it. What happens to its memory?

  PyTorch does not call `cudaFree` when a tensor is deleted. Its [caching allocator](term:caching-allocator)
  keeps the block, and gives it to the next tensor of the same stream at once. That is safe within one
  stream, because the stream runs in order.

  Here, a side stream downloads `result`, after an [event](term:event). Then the program deletes
  `result`, and makes a new tensor, `next`.
question: Can `refill` damage the download?
params: {fix: none}
streams:
  main: {non_blocking: true}
  side: {non_blocking: true}
buffers:
  result: {memory: device, size: 128MiB, cached: true}
  next: {memory: device, size: 128MiB, cached: true}
  h: {memory: pinned, size: 128MiB}
steps:
  - alloc: {buffer: result, stream: main}
  - kernel: {name: produce, stream: main, duration: 1ms, writes: [result]}
  - record: {event: produced, stream: main, timing: false}
  - wait: {event: produced, stream: side}
  - copy: {from: result, to: h, stream: side, label: download}
  - record_stream: {buffer: result, stream: side, when: $(fix == record_stream)}
  - record: {event: downloaded, stream: side, timing: false, when: $(fix == wait)}
  - wait: {event: downloaded, stream: main, when: $(fix == wait)}
  - free: {buffer: result}
  - alloc: {buffer: next, stream: main}
  - kernel: {name: refill, stream: main, duration: 1ms, writes: [next]}
variants:
  reused:
    about: The program tells the allocator nothing about the side stream.
    expect: [{problem: race}, {overlap: [download, refill]}]
    choices: ["Yes", "No: it gets other memory", "No: it waits for the download"]
    answer: "Yes"
    explanation: |
      `next` gets the block that `result` had. So [refill](op:refill) writes the memory that
      [the download](op:download) is still reading. This is a [race](term:race), although the two use
      different tensors. The allocator knows only the stream that a block was allocated for.
  record-stream:
    about: The program calls result.record_stream(side) before it deletes the tensor.
    set: {fix: record_stream}
    expect: [{no_problem: race}, {overlap: [download, refill]}]
    choices: ["Yes", "No: it gets other memory", "No: it waits for the download"]
    answer: "No: it gets other memory"
    explanation: |
      The allocator now holds the block back until the side stream has finished with it, and `next` gets
      a second block. [refill](op:refill) still runs at the same time as [the download](op:download).
      The price is memory: the further the host runs ahead, the more blocks are held back.
  wait:
    about: The main stream waits for the download before the tensor is deleted.
    set: {fix: wait}
    expect: [{no_problem: race}, {cause: {refill: event_wait}}]
    choices: ["Yes", "No: it gets other memory", "No: it waits for the download"]
    answer: "No: it waits for the download"
    explanation: |
      `next` gets the same block, but [refill](op:refill) now follows [the download](op:download). This
      needs no more memory, and it takes longer than [with record_stream](variant:record-stream).
