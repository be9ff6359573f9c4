#include "core/replica/machine.h"

#include <algorithm>
#include <map>

#include "core/analysis/call_roles.h"
#include "core/analysis/detectors.h"
#include "core/analysis/engines.h"
#include "core/analysis/tolerances.h"
#include "core/profile/profile_fields.h"

namespace streamscope::replica {
namespace {

/// From this size, a copy's fixed costs hardly count.
constexpr Bytes kLarge = 1 << 20;

/// Each figure is a ratio of sums, so that the totals come out right however the cases vary.
class Samples {
 public:
  void add(std::string_view figure, double above, double below = 1) {
    sums_[figure].first += above;
    sums_[figure].second += below;
  }
  void addTime(std::string_view figure, Nanos time, Nanos longest = kHandOver) {
    if (time <= longest) {
      add(figure, static_cast<double>(std::max<Nanos>(time, 0)));
    }
  }
  void addRate(std::string_view figure, Bytes bytes, Nanos time) {
    if (time > 0) {
      add(figure, static_cast<double>(bytes), static_cast<double>(time));
    }
  }
  [[nodiscard]] bool has(std::string_view figure) const { return sums_.contains(figure); }

  void writeTo(Node& machine) const {
    for (const ProfileField& field : profileFields()) {
      if (const auto found = sums_.find(field.name); found != sums_.end()) {
        const auto [least, most] = field.bounds();
        machine.set(field.name, field.spelt(std::clamp(found->second.first / found->second.second,
                                                       least, most)));
      }
    }
  }

 private:
  std::map<std::string_view, std::pair<double, double>> sums_;
};

void sampleGpu(const Device& gpu, Samples& samples) {
  for (const auto& [figure, value] : {std::pair("multiprocessors", gpu.multiprocessors),
                                      {"threads_per_sm", gpu.threadsPerMultiprocessor},
                                      {"blocks_per_sm", gpu.blocksPerMultiprocessor},
                                      {"copy_engines", gpu.copyEngines}}) {
    if (value > 0) {
      samples.add(figure, value);
    }
  }
  if (gpu.sharedMemoryPerBlock > 0 &&
      gpu.sharedMemoryPerBlock <= gpu.sharedMemoryPerMultiprocessor) {
    samples.add("shared_memory_per_sm", gpu.sharedMemoryPerMultiprocessor);
    samples.add("shared_memory_per_block", gpu.sharedMemoryPerBlock);
  }
}

void samplePageable(const Op& op, const Call& call, const Wait& release, Samples& samples) {
  const bool isUpload = op.direction == CopyDirection::HostToDevice;
  if (op.bytes >= kLarge) {
    const bool wasHeld = release.cause != Cause::Launch && op.start < call.end;
    samples.addRate(isUpload ? "stage_up_gb_per_s" : "stage_down_gb_per_s", op.bytes,
                    call.end - (wasHeld || !isUpload ? op.start : call.start));
  } else if (!isUpload) {
    samples.addTime("stage_call", call.end - op.end, kResume);
  }
}

void sampleTransfer(const Op& op, Samples& samples) {
  if (op.bytes < kLarge || op.rows > 0 || op.migration != Migration::None ||
      isPageableTransfer(op)) {
    return;
  }
  if (detect::crossesLink(op)) {
    samples.addRate(
        op.direction == CopyDirection::HostToDevice ? "upload_gb_per_s" : "download_gb_per_s",
        op.bytes, op.end - op.start);
  } else if (op.kind == OpKind::Memset || op.direction == CopyDirection::DeviceToDevice) {
    samples.addRate("memory_gb_per_s", op.kind == OpKind::Memset ? op.bytes : 2 * op.bytes,
                    op.end - op.start);
  }
}

void sampleStart(const Trace& trace, const Op& op, const Wait& release, Samples& samples) {
  if (release.cause == Cause::Launch && op.call && op.kind == OpKind::Kernel && op.graphNode == 0) {
    samples.addTime("launch_latency", op.start - trace.calls[op.call].end);
  } else if (release.blocker && isRule(release.cause) && op.kind != OpKind::Callback) {
    const Op before = trace.ops[release.blocker];
    const bool inOneQueue = before.stream == op.stream && engineOf(before) == engineOf(op);
    const std::string_view ofStreams = inOneQueue ? "stream_gap" : "cross_gap";
    samples.addTime(release.cause == Cause::GraphEdge ? "graph_gap" : ofStreams,
                    op.start - before.end, 4 * kHandOver);
  }
}

/// A replica's host steps hold the schedule, so calls need only be no slower than they were.
void sampleCall(const Op& op, const Call& call, Samples& samples) {
  if (op.graphNode == 0 && op.kind != OpKind::Callback && !isPageableTransfer(op)) {
    samples.addTime(engineOf(op) == Engine::Sms ? "launch_call" : "copy_call",
                    call.end - call.start);
  }
}

}  // namespace

Node machineOf(const AnalysedTrace& run) {
  const Trace& trace = run.trace;
  Samples samples;
  sampleGpu(trace.devices[DeviceId(0)], samples);
  samples.add("devices", static_cast<double>(trace.devices.size()));
  for (const OpId id : trace.ops.ids()) {
    const Op op = trace.ops[id];
    const Wait& release = run.analysis.waits.releaseOf(id);
    sampleTransfer(op, samples);
    sampleStart(trace, op, release, samples);
    if (op.call) {
      sampleCall(op, trace.calls[op.call], samples);
    }
    if (op.call && isPageableTransfer(op)) {
      samplePageable(op, trace.calls[op.call], release, samples);
    }
  }
  for (const Wait& wait : run.analysis.waits.ofCalls) {
    if (wait.cause == Cause::Sync && wait.blocker) {
      samples.addTime("sync_latency", wait.time.end - trace.ops[wait.blocker].end, kResume);
    }
  }
  for (const auto& [rate, share] : {std::pair("upload_gb_per_s", "upload_in_duplex"),
                                    {"download_gb_per_s", "download_in_duplex"}}) {
    if (samples.has(rate)) {
      samples.add(share, 1);  // The rate is as it was, with whatever went the other way.
    } else {
      samples.add(rate, detect::LinkSpeed(trace).gbPerSecond());
    }
  }
  samples.add("call_gap", 100);
  samples.add("graph_call_per_node", 10);

  Node machine = Node::map();
  machine.set("name", deviceNames(trace) + ", as in a trace");
  samples.writeTo(machine);
  return machine;
}

}  // namespace streamscope::replica
