# Every kind of step, on every kind of memory.
version: 1
title: Every step
streams:
  A: {}
  B: {non_blocking: true, priority: -1}
buffers:
  pageable: {memory: pageable, size: 8MiB}
  pinned: {memory: pinned, size: 8MiB}
  mapped: {memory: mapped, size: 8MiB}
  managed: {memory: managed, size: 8MiB}
  d: {memory: device, size: 8MiB, count: 2}
steps:
  - wait: {event: never, stream: B}
  - host: {reads: [pageable], writes: [pinned], label: stage}
  - copy: {from: pinned, to: d0, stream: A, label: pinned up}
  - record: {event: uploaded, stream: A}
  - wait: {event: uploaded, stream: B}
  - kernel: {name: work, stream: B, duration: 400us, blocks: 8, shared_memory: 64KiB, reads: [d0]}
  - memset: {to: d1, stream: A, value: 7, label: fill}
  - copy: {from: {buffer: d1, width: 256, rows: 1024, pitch: 4096}, to: mapped, stream: A, label: tile down}
  - callback: {stream: A, duration: 200us, label: notify}
  - callback: {stream: B, duration: 200us, api: add_callback, label: notify}
  - record: {event: done, stream: B, timing: false}
  - sync: {event: done}
  - copy: {from: managed, to: d0, stream: A, label: managed up}
  - copy: {from: d0, to: d1, stream: A, label: on device}
  - sync: {stream: A}
  - host: {duration: 100us, label: think}
  - kernel: {name: on default, duration: 300us}
  - copy: {from: d1, to: pageable, sync: true, label: pageable down}
