version: 1
title: Two copies at once
chapter: Hardware
about: |
  A big upload is under way in stream A when stream B issues a copy of its own. Both use pinned
  memory, and no rule orders them. Is a second stream enough?
question: When does B's copy run?
params: {big: 192MiB, size: 64MiB, direction: up, priority: 0}
streams:
  A: {}
  B: {priority: $priority}
buffers:
  big_host: {memory: pinned, size: $big}
  big_device: {memory: device, size: $big}
  h: {memory: pinned, size: $size}
  d: {memory: device, size: $size}
steps:
  - copy: {from: big_host, to: big_device, stream: A, label: big}
  - timer:
      name: second_copy
      items: 1
      steps:
        - copy: {from: h, to: d, stream: B, label: second, when: $(direction == up)}
        - copy: {from: d, to: h, stream: B, label: second, when: $(direction == down)}
        - sync: {stream: B}
variants:
  same-direction:
    about: B uploads 64 MiB.
    expect: [{serial: [big, second]}, {cause: {second: copy_engine}}, {finding: copy_engine}]
    choices: [During the big upload, After the big upload]
    answer: After the big upload
    explanation: |
      Uploads share one copy engine, which finishes a copy before it takes the next.
      [B's](op:second) waits for [the big one](op:big), whatever its stream. Sharing would not end
      the pair any sooner, since one copy already fills that direction of the link.
  opposite:
    about: B downloads 64 MiB.
    set: {direction: down}
    expect: [{overlap: [big, second]}, {no_finding: copy_engine}]
    choices: [During the big upload, After the big upload]
    answer: During the big upload
    explanation: |
      The link carries both directions at once, and an H200 has an engine for each. So
      [the download](op:second) starts immediately, though each copy slows the other a little. A GPU
      with a single engine would make them take turns: simulate the `one-copy-engine` profile to see it.
  high-priority:
    about: B uploads 64 MiB, and has the highest priority.
    set: {priority: -5}
    expect: [{serial: [big, second]}, {cause: {second: copy_engine}}]
    choices: [During the big upload, After the big upload]
    answer: After the big upload
    explanation: |
      Priority decides whose blocks go onto the SMs, and does nothing for a copy to or from the host.
      [B's upload](op:second) waits as long as it did [without it](variant:same-direction). If it is
      urgent, issue it first.
  tiny:
    about: B uploads 16 KiB.
    set: {size: 16KiB}
    expect: [{overlap: [big, second]}, {no_finding: copy_engine}]
    choices: [During the big upload, After the big upload]
    answer: During the big upload
    explanation: |
      On an H200, an upload of up to 24 KiB goes through the queue for kernels, and needs no copy
      engine. So [this one](op:second) runs without waiting, at the very start of [the big one](op:big).
      The driver does this, but CUDA does not guarantee it:
      [plot its time against its size](sweep:size=4KiB,16KiB,24KiB,32KiB,64KiB,256KiB) to find the size
      limit on your GPU.
