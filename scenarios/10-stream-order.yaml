version: 1
title: Order within a stream
chapter: Basics
about: |
  A **stream** is a queue of work for the GPU. Send a picture up, run two kernels and fetch the
  result, and see who waits for whom.

  The host's calls only add to the queue, and return in microseconds. On the timeline, compare
  where each call is with where its work runs.
question: What is the last thing that `sharpen` waits for?
params: {picture: 64MiB, blur_time: 2ms, sharpen_time: 1500us, pause: 0ms, sharpens: image}
streams:
  main: {}
buffers:
  host_image: {memory: pinned, size: $picture}
  image: {memory: device, size: $picture}
  other: {memory: device, size: $picture}
steps:
  - copy: {from: host_image, to: image, stream: main, label: upload}
  - kernel: {name: blur, stream: main, duration: $blur_time, reads: [image], writes: [image]}
  - host: {duration: $pause, label: pause, when: $(pause > 0ms)}
  - kernel: {name: sharpen, stream: main, duration: $sharpen_time, reads: [$sharpens], writes: [$sharpens]}
  - copy: {from: image, to: host_image, stream: main, label: download}
  - sync: {stream: main, label: finish}
variants:
  queued:
    about: The host issues all four operations at once.
    expect: [{serial: [upload, blur]}, {serial: [blur, sharpen]}, {serial: [sharpen, download]}, {cause: {sharpen: stream_order}}]
    choices: [Nothing, The end of blur, The host]
    answer: The end of blur
    explanation: |
      All four calls are made while [the upload](op:upload) has barely begun. The stream then starts
      each operation when the one before it has ended, so [sharpen](op:sharpen) follows
      [blur](op:blur) with no help from the host. The host waits only where it asks to, in
      [the sync](op:finish).
  unrelated:
    about: The second kernel works on a different buffer.
    set: {sharpens: other}
    expect: [{serial: [blur, sharpen]}, {cause: {sharpen: stream_order}}]
    choices: [Nothing, The end of blur, The host]
    answer: The end of blur
    explanation: |
      The timeline is the same as [before](variant:queued). CUDA does not look at what a kernel
      touches, so [sharpen](op:sharpen) waits although it needs nothing from `blur`. To say that two
      pieces of work are independent, put them in different streams.
  slow-host:
    about: The host does 5 ms of its own work between the two launches.
    set: {pause: 5ms}
    expect: [{serial: [blur, sharpen]}, {cause: {sharpen: launch}}]
    choices: [Nothing, The end of blur, The host]
    answer: The host
    explanation: |
      The GPU finishes the upload and `blur` during [the host's work](op:pause), and then its queue is
      empty. [Sharpen](op:sharpen) starts as soon as it is launched. Host work costs no time as long as
      the GPU has something queued:
      [plot the time against the pause](sweep:pause=0ms,1ms,2ms,3ms,4ms,5ms,6ms) to see where that ends.
