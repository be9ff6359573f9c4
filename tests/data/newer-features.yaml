title: Every step and field that needs CUDA 13 and an H100
streams:
  A: {non_blocking: true}
  B: {non_blocking: true, priority: -1}
  small: {sms: 8}
  large: {count: 2, sms: 32, green_context: shared}
buffers:
  h: {memory: pinned, size: 4MiB}
  d: {memory: device, size: 4MiB, count: 2}
  t: {memory: device, size: 1MiB, count: 2, cached: true}
  z: {memory: mapped, size: 64KiB}
steps:
  - batch:
      stream: A
      label: pages
      steps:
        - repeat:
            times: 64
            as: i
            steps:
              - copy: {from: {buffer: h, offset: $(i * 64KiB), size: 32KiB}, to: {buffer: d0, offset: $(i * 64KiB)}}
  - kernel: {name: primary, stream: A, duration: 400us, trigger: 100us, reads: [d0], writes: [d1]}
  - kernel: {name: dependent, stream: A, dependent: true, prologue: 100us, trigger: 0, blocks: 8, reads: [d1], writes: [d0]}
  - kernel: {name: unrelated, stream: A, dependent: true, grid_wait: false, duration: 200us}
  - signal: {flag: written, stream: A, api: write_value}
  - await: {flag: written, stream: small}
  - kernel: {name: confined, stream: small, blocks: 32, threads: 1024, duration: 200us, reads: [d0]}
  - kernel: {name: clusters, stream: large0, blocks: 64, threads: 1024, cluster: 8, duration: 300us}
  - kernel: {name: together, stream: large1, blocks: 64, threads: 1024, cooperative: true, duration: 300us}
  - query: {stream: small, until_done: true}
  - sync
  - alloc: {buffer: t0, stream: A}
  - kernel: {name: owner, stream: A, writes: [t0]}
  - record: {event: made, stream: A, timing: false}
  - wait: {event: made, stream: B}
  - copy: {from: t0, to: h, stream: B, label: stash}
  - record_stream: {buffer: t0, stream: B}
  - free: {buffer: t0}
  - record: {event: stashed, stream: B}
  - query: {event: stashed, until_done: true}
  - alloc: {buffer: t1, stream: A}
  - memset: {to: t1, stream: A, label: reuse}
  - repeat:
      times: 3
      as: i
      steps:
        - graph:
            stream: A
            build: update
            node_priorities: true
            steps:
              - kernel: {name: grows, duration: $(100us + i * 100us), trigger: 50us}
              - kernel: {name: follows, dependent: true, prologue: 20us, duration: 50us}
              - kernel: {name: branch, stream: B, duration: 50us}
              - copy: {from: {buffer: d1, size: $(1KiB + i * 1KiB)}, to: h, label: varies}
        - graph: {stream: A, build: instantiate, steps: [kernel: {name: fresh, duration: 20us}]}
  - sync
  - await: {flag: go, stream: B}
  - kernel: {name: server, stream: B, blocks: 16, rounds: 3, awaits: request, relay: true, signals: reply, reads: [z]}
  - signal: {flag: go}
  - repeat:
      times: 3
      steps:
        - host: {duration: 50us, writes: [z]}
        - signal: {flag: request}
        - await: {flag: reply}
