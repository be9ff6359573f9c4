version: 1
title: Refilling a staging buffer
chapter: Bugs
about: |
  The host fills a pinned buffer, issues an async upload of it, and goes on to fill it with the next
  chunk. When is a buffer free to be used again?

  Each fill here stands for 1 ms of reading or decoding.
question: Is this safe, and do the fills overlap the uploads?
params: {chunks: 5, chunk: 64MiB, fill_time: 1ms, slots: 1, guarded: false}
streams:
  transfer: {}
buffers:
  staging: {memory: pinned, size: $chunk, count: $slots}
  d: {memory: device, size: $(chunks * chunk)}
steps:
  - repeat:
      times: $chunks
      as: i
      let: {slot: $(i % slots)}
      steps:
        - sync: {event: sent$slot, label: guard$i, when: $(guarded and i >= slots)}
        - host: {duration: $fill_time, writes: [staging$slot], label: fill$i}
        - copy: {from: staging$slot, to: {buffer: d, offset: $(i * chunk), size: $chunk}, stream: transfer, label: upload$i}
        - record: {event: sent$slot, stream: transfer, timing: false, when: $guarded}
variants:
  refill:
    about: One buffer, refilled as soon as the copy call returns.
    expect: [{problem: race}]
    choices: [Not safe, "Safe, but they take turns", "Safe, and they overlap"]
    answer: Not safe
    explanation: |
      An async copy from pinned memory does not save the data at the time of the call: the engine reads
      the buffer while the copy runs. [The second fill](op:fill1) overwrites it during
      [the first upload](op:upload0), so the GPU can get a mixture of two chunks. Such code often works
      with pageable memory, which the driver stages during the call, and breaks when someone pins the
      buffer.
  wait-each:
    about: One buffer, and the host syncs on its upload's event before each refill.
    set: {guarded: true}
    expect: [{no_problem: race}, {slower_than: {variant: double-buffered, by: 1.25}}]
    choices: [Not safe, "Safe, but they take turns", "Safe, and they overlap"]
    answer: "Safe, but they take turns"
    explanation: |
      [The sync](op:guard1) stops the host from writing to the buffer until the upload has ended. But
      the engine then has nothing to do during [the next fill](op:fill1). With one buffer, one side is
      always waiting for the other.
  two-buffers:
    about: Two buffers used in turn, with no sync.
    set: {slots: 2}
    expect: [{problem: race}]
    choices: [Not safe, "Safe, but they take turns", "Safe, and they overlap"]
    answer: Not safe
    explanation: |
      A second buffer only delays the race. Nothing stops the host from returning to the first buffer,
      and [the third fill](op:fill2) is not ordered after [the first upload](op:upload0). Whenever
      filling is faster than uploading, the host will catch up with any number of buffers.
  double-buffered:
    about: Two buffers used in turn, each with an event that the host syncs on before a refill.
    set: {slots: 2, guarded: true}
    expect: [{no_problem: race}, {cause: {upload4: stream_order}}]
    choices: [Not safe, "Safe, but they take turns", "Safe, and they overlap"]
    answer: "Safe, and they overlap"
    explanation: |
      This is **double buffering**: the host fills one buffer while the other is uploaded.
      [Each sync](op:guard2) waits only for the upload that last used that buffer, so the slower side is
      never idle. A third buffer adds nothing while both speeds are constant:
      [plot the time against the buffers](sweep:slots=1,2,3,4).
