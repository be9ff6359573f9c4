#include "core/4_scenario/profile/calibration.h"

namespace streamscope {
namespace {

// fitProfile finds each probe by its label. A `hold` keeps a stream busy while the work behind it
// is issued, so that the gaps there are the GPU's own and not the host's.
constexpr const char* kText = R"yaml(
title: Calibration
params: {managed: true}
streams: {s: {count: 3, non_blocking: true}}
buffers:
  h: {memory: pinned, size: 32MiB, count: 2}
  p: {memory: pageable, size: 32MiB, count: 2}
  d: {memory: device, size: 128MiB, count: 2}
  little: {memory: managed, size: 8MiB, count: 3}
  m: {memory: managed, size: 40MiB, count: 3}
  scratch: {memory: device, size: 8MiB}
  pinnable: {memory: pinned, size: 16MiB}
steps:
  - repeat: {times: 1500, as: i, steps: [kernel: {name: flood, stream: s$(i % 2), blocks: 4, duration: 1us}]}
  - sync
  - repeat:
      times: 200
      steps:
        - kernel: {name: alone, stream: s0, duration: 10us}
        - sync: {stream: s0, label: synced}
  - repeat: {times: 100, steps: [copy: {from: {buffer: h0, size: 64KiB}, to: d0, stream: s0, label: in a row}]}
  - sync
  - kernel: {name: hold, stream: s0, duration: 2ms}
  - repeat: {times: 20, steps: [kernel: {name: chained, stream: s0, duration: 10us}]}
  - repeat:
      times: 20
      steps:
        - copy: {from: {buffer: h0, size: 256KiB}, to: d0, stream: s0, label: small}
        - kernel: {name: crossed, stream: s0, duration: 10us}
  - repeat:
      times: 20
      steps:
        - record: {event: timed, stream: s0, label: timed}
        - record: {event: untimed, stream: s0, timing: false}
        - wait: {event: untimed, stream: s1, label: untimed}
  - sync
  - repeat:
      times: 8
      steps:
        - kernel: {stream: s0, duration: 700us}
        - callback: {stream: s0, duration: 10us, label: woken}
  - sync
  - graph: {stream: s0, launches: 20, label: short graph, steps: [repeat: {times: 4, steps: [kernel: {name: node, duration: 5us}]}]}
  - sync
  - graph: {stream: s0, launches: 20, label: long graph, steps: [repeat: {times: 32, as: i, steps: [kernel: {stream: s$(i % 3), duration: 5us}]}]}
  - sync
  - repeat:
      times: 6
      steps:
        - graph: {stream: s0, build: instantiate, label: instantiated, steps: [repeat: {times: 64, steps: [kernel: {duration: 1us}]}]}
        - sync
        - graph: {stream: s0, build: update, label: updated, steps: [repeat: {times: 64, steps: [kernel: {duration: 1us}]}]}
        - sync
  - kernel: {name: echo, stream: s0, rounds: 100, awaits: ping, signals: pong}
  - repeat: {times: 100, steps: [signal: {flag: ping}, await: {flag: pong, label: round trip}]}
  - sync
  - threads: {label: forked, each: [[kernel: {name: threaded, stream: s0}], [host: {duration: 1us}]]}
  - sync
  - repeat: {times: 3, as: i, steps: [kernel: {name: cold$i, stream: s0, cold: true}, sync]}
  - repeat:
      times: 3
      steps:
        - alloc: {buffer: scratch, label: alloc}
        - free: {buffer: scratch, label: free}
        - kernel: {name: many blocks, stream: s0, blocks: 100000}
        - kernel: {name: all SMs, stream: s0, blocks: 4096, threads: 256, writes: [d0]}
        - kernel: {name: from memory, stream: s0, blocks: 16, threads: 256, reads: [{buffer: d1, size: 32MiB}]}
        - kernel: {name: one SM, stream: s0, threads: 256, writes: [{buffer: d0, size: 1MiB}]}
        - kernel: {name: from L2, stream: s0, blocks: 4, threads: 256, reads: [{buffer: d0, size: 1MiB}]}
        - kernel: {name: from host, stream: s0, threads: 256, reads: [{buffer: h0, size: 1MiB}]}
        - copy: {from: h0, to: d0, stream: s0, label: up}
        - copy: {from: {buffer: d1, size: 32MiB}, to: h1, stream: s0, label: down}
        - copy: {from: {buffer: h0, width: 16, rows: 65536, pitch: 64}, to: d0, stream: s0, label: rows}
        - sync
        - copy: {from: h0, to: d0, stream: s0, label: duplex up}
        - copy: {from: {buffer: d1, size: 32MiB}, to: h1, stream: s1, label: duplex down}
        - sync
  - repeat:
      times: 8
      as: i
      let: {at: $(i * 4MiB)}
      steps:
        - copy: {from: {buffer: p0, offset: $at, size: 3MiB}, to: d0, stream: s0, label: staged up}
        - copy: {from: {buffer: p0, offset: $(at + 3MiB), size: 256KiB}, to: d0, stream: s0, label: little staged}
        - kernel: {name: after staging, stream: s0}
        - sync
        - copy: {from: {buffer: d0, size: 4MiB}, to: {buffer: p1, offset: $at}, stream: s0, label: staged down}
  - repeat:
      times: 3
      as: i
      let: {at: $(i * 256)}
      steps:
        - copy: {from: {buffer: p0, offset: $at, width: 256, rows: 16384, pitch: 1024}, to: d0, stream: s0, label: staged rows up}
        - sync
        - copy: {from: {buffer: d0, size: 4MiB}, to: {buffer: p1, offset: $at, width: 256, rows: 16384, pitch: 1024}, stream: s0, label: staged rows down}
        - host: {reads: [{buffer: p0, offset: $(i * 8MiB), size: 8MiB}], writes: [{buffer: h0, offset: $(i * 8MiB)}], label: memcpy}
  - register: {buffer: p1, label: register}
  - unregister: {buffer: p1, label: unregister}
  - alloc: {buffer: pinnable, label: pin}
  - free: {buffer: pinnable, label: unpin}
  - repeat:
      times: 1
      when: $managed
      steps:
        - repeat: {times: 3, as: i, steps: [kernel: {name: few faults, stream: s0, blocks: 192, threads: 256, reads: [little$i]}]}
        - kernel: {name: fault reads, stream: s0, blocks: 192, threads: 256, reads: [m0]}
        - kernel: {name: fault writes, stream: s0, blocks: 192, threads: 256, writes: [m1]}
        - sync
        - prefetch: {region: m2, stream: s0, label: prefetch up}
        - kernel: {name: prefetched up, stream: s0, duration: 1ms}
        - prefetch: {region: m2, to: host, stream: s0}
        - kernel: {name: prefetched down, stream: s0}
        - sync
        - host: {reads: [little0], writes: [h0], label: fault back}
)yaml";

}  // namespace

ScenarioSource calibrationScenario(bool managed) {
  return {"calibration", kText, {.overrides = {managed ? "managed=true" : "managed=false"}}};
}

}  // namespace streamscope
