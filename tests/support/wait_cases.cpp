#include "tests/support/wait_cases.h"

#include <algorithm>
#include <stdexcept>

#include <fmt/core.h>

namespace streamscope::test {
namespace {

const std::string kTwoStreams = "streams: {A: {non_blocking: true}, B: {non_blocking: true}}\n";

const std::string kDefaultStream = R"(
streams: {A: {non_blocking: $(not on)}}
steps:
  - kernel: {name: holder, stream: A, duration: 2ms}
  - kernel: {name: victim, duration: 2ms}
)";

const std::string kCopyEngine = kTwoStreams + R"(
buffers: {h: {memory: pinned, size: 96MiB, count: 2}, d: {memory: device, size: 96MiB, count: 2}}
steps:
  - copy: {from: h0, to: d0, stream: A, label: holder, when: $on}
  - copy: {from: d0, to: h0, stream: A, label: holder, when: $(not on)}
  - copy: {from: {buffer: h1, size: 4MiB}, to: d1, stream: B, label: victim}
  - kernel: {stream: B, duration: 3ms}
)";

const std::string kFullGpu = kTwoStreams + R"(
steps:
  - kernel: {name: holder, stream: A, blocks: 1024, threads: 1024, total_duration: 4ms, when: $on}
  - kernel: {name: holder, stream: A, blocks: 8, threads: 1024, duration: 4ms, when: $(not on)}
  - kernel: {name: victim, stream: B, blocks: 8, threads: 1024, duration: 4ms}
)";

const std::string kSharedQueue = kTwoStreams + R"(
settings: {connections: $(8 - 7 * sharing)}
steps:
  - kernel: {name: first, stream: A, duration: 2ms}
  - kernel: {name: holder, stream: A, duration: 1ms}
  - kernel: {name: victim, stream: B, duration: 3ms}
)";

const std::string kColdKernel = kTwoStreams + R"(
steps:
  - kernel: {name: holder, stream: A, duration: 3ms}
  - kernel: {name: victim, stream: B, duration: 3ms, cold: $on}
)";

const std::string kFaults = kTwoStreams + R"(
buffers: {m: {memory: managed, size: 32MiB}}
steps:
  - prefetch: {region: m, stream: A, when: $(not on)}
  - kernel: {name: victim, stream: A, blocks: 128, threads: 256, reads: [m]}
)";

std::string withMemory(std::string_view steps) {
  return kTwoStreams +
         "buffers: {h: {memory: pinned, size: 64MiB}, p: {memory: pageable, size: 64MiB}, "
         "d: {memory: device, size: 64MiB}}\nsteps:" +
         std::string(steps);
}

FixCase fixOf(std::string_view finding, std::string title) {
  const std::vector<WaitCase> all = findingCases();
  return {std::string(finding), std::move(title),
          std::ranges::find(all, finding, &WaitCase::name)->source(true)};
}

}  // namespace

ScenarioSource WaitCase::source(bool on) const {
  return {name, fmt::format("params: {{on: {}, sharing: {}}}\n{}", on, on ? 1 : 0, text)};
}

std::vector<WaitCase> causeCases() {
  return {{"launch", R"(
steps:
  - host: {duration: 2ms, when: $on}
  - kernel: {name: victim, duration: 1ms}
)"},
          {"stream_order", kTwoStreams + R"(
steps:
  - kernel: {name: holder, stream: A, duration: 2ms}
  - kernel: {name: victim, stream: A, duration: 1ms, when: $on}
  - kernel: {name: victim, stream: B, duration: 1ms, when: $(not on)}
)"},
          {"event_wait", kTwoStreams + R"(
steps:
  - kernel: {name: holder, stream: A, duration: 2ms}
  - record: {event: done, stream: A}
  - wait: {event: done, stream: B, when: $on}
  - kernel: {name: victim, stream: B, duration: 1ms}
)"},
          {"default_stream", kDefaultStream},
          {"graph_edge", kTwoStreams + R"(
steps:
  - graph:
      stream: A
      steps:
        - kernel: {name: holder, duration: 2ms}
        - kernel: {name: victim, duration: 1ms, when: $on}
        - kernel: {name: victim, stream: B, duration: 1ms, when: $(not on)}
)"},
          {"copy_engine", kCopyEngine},
          {"sm_resources", kFullGpu},
          {"kernel_limit", R"(
settings: {connections: 32}
streams: {s: {count: 129, non_blocking: true}}
steps:
  - repeat:
      times: $(120 + 8 * sharing)
      as: i
      steps:
        - kernel: {name: holder, stream: s$i, duration: 10ms}
  - kernel: {name: victim, stream: s128, duration: 1ms}
)"},
          {"hardware_queue", kSharedQueue},
          {"callback_thread", kTwoStreams + R"(
steps:
  - callback: {label: holder, stream: A, duration: 4ms, when: $on}
  - kernel: {stream: B, duration: 1ms}
  - callback: {label: victim, stream: B, duration: 100us}
)"},
          {"module_load", kColdKernel},
          {"page_fault", kFaults}};
}

std::vector<WaitCase> findingCases() {
  return {{"pageable_copy", withMemory(R"(
  - copy: {from: p, to: d, stream: A, when: $on}
  - copy: {from: h, to: d, stream: A, when: $(not on)}
  - kernel: {stream: B, duration: 3ms}
)")},
          {"default_stream", kDefaultStream},
          {"implicit_sync", kTwoStreams + R"(
buffers: {scratch: {memory: device, size: 8MiB}}
steps:
  - alloc: {buffer: scratch}
  - free: {buffer: scratch, when: $(not on)}
  - kernel: {stream: A, duration: 3ms}
  - free: {buffer: scratch, when: $on}
  - kernel: {stream: B, duration: 3ms}
)"},
          {"host_bound", R"(
steps:
  - kernel: {duration: 2ms}
  - host: {label: load, duration: 5ms, when: $on}
  - host: {label: load, duration: 1ms, when: $(not on)}
  - kernel: {duration: 2ms}
)"},
          {"sync_stall", R"(
steps:
  - kernel: {duration: 3ms}
  - sync: {when: $on}
  - host: {duration: 2ms}
  - kernel: {duration: 3ms}
)"},
          {"early_sync", kTwoStreams + R"(
steps:
  - kernel: {stream: A, duration: 3ms}
  - sync: {stream: A}
  - kernel: {stream: B, duration: 3ms, when: $on}
  - kernel: {stream: A, duration: 3ms, when: $(not on)}
)"},
          {"single_stream", withMemory(R"(
  - copy: {from: h, to: d, stream: A}
  - kernel: {stream: A, duration: 2ms, when: $on}
  - kernel: {stream: B, duration: 2ms, when: $(not on)}
  - copy: {from: d, to: h, stream: A}
)")},
          {"launch_blocking", kTwoStreams + R"(
settings: {launch_blocking: $on}
steps:
  - kernel: {stream: A, duration: 3ms}
  - sync: {stream: A, when: $(not on)}
  - kernel: {stream: B, duration: 3ms}
)"},
          {"launch_bound", R"(
steps:
  - repeat:
      times: 200
      steps:
        - kernel: {duration: $(40us - sharing * 39us)}
)"},
          {"launch_queue_full", kTwoStreams + R"(
steps:
  - kernel: {stream: A, duration: 30ms}
  - repeat:
      times: $(900 + sharing * 400)
      steps:
        - kernel: {stream: A, duration: 5us}
  - kernel: {stream: B, duration: 30ms}
)"},
          {"false_dependency", kSharedQueue},
          {"copy_engine", kCopyEngine},
          {"gpu_full", kFullGpu},
          {"callback_stall", kTwoStreams + R"(
steps:
  - kernel: {stream: A, duration: 1ms}
  - callback: {stream: A, duration: 2ms}
  - kernel: {stream: A, duration: 1ms, when: $on}
  - kernel: {stream: B, duration: 1ms, when: $(not on)}
)"},
          {"lazy_loading", kColdKernel},
          {"strided_copy", withMemory(R"(
  - copy: {from: {buffer: h, width: 16, rows: 262144, pitch: 256}, to: d, stream: A, when: $on}
  - copy: {from: {buffer: h, width: 4096, rows: 1024, pitch: 65536}, to: d, stream: A, when: $(not on)}
)")},
          {"small_copies", withMemory(R"(
  - repeat:
      times: 100
      steps:
        - copy: {from: {buffer: h, size: $(1MiB - sharing * 1020KiB)}, to: d, stream: A}
)")},
          {"page_faults", kFaults}};
}

std::vector<FixCase> fixCases() {
  const auto own = [](std::string name, std::string title, const std::string& text) {
    return FixCase{name, std::move(title), {name, text}};
  };
  FixCase inOrder = fixOf("false_dependency", "Issue to the streams in turn");
  inOrder.name = "issue_in_turn";
  return {fixOf("pageable_copy", "Pin 'p'"),
          fixOf("default_stream", "Make 'A' non-blocking"),
          fixOf("implicit_sync", "Make 'free' stream-ordered"),
          fixOf("early_sync", "Move 'sync' behind the later work"),
          fixOf("host_bound", "Let other threads do 'load' ahead of time"),
          fixOf("sync_stall", "Do not wait for the GPU"),
          fixOf("launch_bound", "Launch the kernels as a graph"),
          fixOf("launch_blocking", "Turn blocking launches off"),
          fixOf("false_dependency", "Raise the connections to 32"),
          inOrder,
          fixOf("copy_engine", "Issue 'victim' before 'holder'"),
          fixOf("gpu_full", "Issue 'victim' before 'holder'"),
          fixOf("lazy_loading", "Launch 'victim' once beforehand"),
          own("sync_in_loop", "Move 'sync' behind the later work", R"(
streams: {s: {count: 4}}
steps:
  - repeat:
      times: 4
      as: i
      steps:
        - kernel: {stream: s$i, duration: 2ms}
        - sync: {stream: s$i}
)"),
          own("split_loop", "Split the loop, to issue each of its steps to all streams in turn", R"(
streams: {s: {count: 9}}
steps:
  - repeat:
      times: 9
      as: i
      steps:
        - kernel: {name: first, stream: s$i, duration: 2ms}
        - kernel: {name: second, stream: s$i, duration: 2ms}
)"),
          own("swap_loops", "Swap the loops, to issue to the streams in turn", R"(
streams: {s: {count: 9}}
steps:
  - repeat:
      times: 9
      as: i
      steps:
        - repeat:
            times: 2
            steps:
              - kernel: {stream: s$i, duration: 2ms}
)"),
          own("free_in_use", "Make 'free' stream-ordered", kTwoStreams + R"(
buffers: {d: {memory: device, size: 8MiB}}
steps:
  - kernel: {stream: A, duration: 3ms, writes: [d]}
  - free: {buffer: d}
  - kernel: {stream: B, duration: 3ms}
)"),
          own("missing_event", "Add an event, so that 'read' waits for 'fill'", withMemory(R"(
  - kernel: {name: fill, stream: A, duration: 3ms, writes: [d]}
  - copy: {from: d, to: h, stream: B, label: read}
)"))};
}

OpId idOf(const Trace& trace, std::string_view label) {
  for (const OpId id : trace.ops.ids()) {
    if (trace.strings[trace.ops[id].label] == label) {
      return id;
    }
  }
  throw std::runtime_error(fmt::format("no operation is labelled '{}'", label));
}

std::string whyNotRemoved(const WaitCase& each, const AnalysedTrace& on, const AnalysedTrace& off) {
  const OpId held = idOf(on.trace, "victim");
  const OpId free = idOf(off.trace, "victim");
  const Wait release = on.analysis.waits.releaseOf(held);
  if (nameOf(release.cause) != each.name) {
    return fmt::format("its cause is {}", nameOf(release.cause));
  }
  if (release.evidence != (isRule(release.cause) ? Evidence::Rule : Evidence::Inferred)) {
    return fmt::format("its evidence is {}", nameOf(release.evidence));
  }
  const bool hasHolder = release.cause != Cause::Launch && release.cause != Cause::PageFault;
  const std::string_view blocker =
      release.blocker ? on.trace.strings[on.trace.ops[release.blocker].label] : "";
  if (blocker != (hasHolder ? "holder" : "")) {
    return fmt::format("its blocker is '{}'", blocker);
  }
  for (const Wait wait : off.analysis.waits.of(free)) {
    if (wait.cause == release.cause && !wait.isWakeUp() &&
        wait.time.duration() > 200 * kMicrosecond) {
      return "it still waits without the cause";
    }
  }
  const Nanos sooner = on.trace.ops[held].end - off.trace.ops[free].end;
  return sooner > std::max(release.time.duration() / 2, kMillisecond)
             ? ""
             : fmt::format("it waited {}, but ends only {} ns sooner",
                           formatDuration(release.time.duration()), sooner);
}

}  // namespace streamscope::test
