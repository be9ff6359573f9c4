title: Every step and setting that any one GPU can run
streams:
  A: {non_blocking: true}
  B: {non_blocking: true, priority: -1}
buffers:
  h: {memory: pinned, size: 4MiB}
  p: {memory: pageable, size: 4MiB}
  q: {memory: pageable, size: 4MiB}
  z: {memory: mapped, size: 64KiB}
  m: {memory: managed, size: 4MiB}
  d: {memory: device, size: 4MiB, count: 2}
  scratch: {memory: device, size: 1MiB}
  spare: {memory: device, size: 1MiB}
steps:
  - host: {reads: [p], writes: [h], label: fill}
  - copy: {from: h, to: d0, sync: true, label: plain}
  - register: {buffer: q}
  - timer:
      name: round trip
      bytes: 8MiB
      items: 2
      steps:
        - copy: {from: q, to: d1, stream: A, label: up}
        - persist: {region: {buffer: d1, size: 1MiB}, stream: A}
        - kernel: {name: add, stream: A, blocks: 64, threads: 256, reads: [d0, d1], writes: [d1]}
        - copy:
            from: {buffer: d1, width: 256, rows: 512, pitch: 1KiB}
            to: p
            stream: A
            label: down
        - sync: {stream: A}
  - unregister: {buffer: q}
  - alloc: {buffer: scratch, stream: A}
  - memset: {to: scratch, stream: A, label: clear}
  - free: {buffer: scratch, stream: A}
  - prefetch: {region: m, stream: B}
  - kernel: {name: first use, stream: B, blocks: 32, reads: [m], cold: true}
  - record: {event: read, stream: B, timing: false}
  - query: {event: read}
  - wait: {event: read, stream: A}
  - graph:
      stream: A
      launches: 2
      steps:
        - kernel: {name: root, duration: 200us}
        - record: {event: forked}
        - wait: {event: forked, stream: B}
        - kernel: {name: branch, stream: B, blocks: 5000, total_duration: 300us}
        - copy: {from: d1, to: h, label: in graph}
        - callback: {duration: 100us, reads: [h], label: called back}
  - sync: {device: 0}
  - free: {buffer: spare}
  - kernel:
      name: server
      stream: A
      blocks: 8
      loads: {buffer: d0, size: 512KiB}
      rounds: 3
      awaits: request
      signals: reply
      reads: [z]
  - repeat:
      times: 3
      steps:
        - host: {duration: 50us, writes: [z]}
        - signal: {flag: request}
        - await: {flag: reply}
  - threads:
      each:
        - - kernel: {name: left, stream: per_thread, duration: 1ms}
          - signal: {flag: done, stream: per_thread}
        - - kernel: {name: right, stream: per_thread, duration: 1ms}
          - await: {flag: done}
          - query: {stream: per_thread}
