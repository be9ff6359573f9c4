#include "core/6_experiment/replica/machine.h"

#include <algorithm>
#include <map>
#include <set>

#include "core/2_rules/gpu_limits.h"
#include "core/3_trace/order/call_facts.h"
#include "core/3_trace/order/tolerances.h"
#include "core/4_analysis/figures/link_speed.h"
#include "core/4_analysis/waits/engines.h"
#include "core/4_scenario/profile/profile_fields.h"
#include "core/4_scenario/profile/profile_file.h"
#include "core/4_scenario/sim/staging.h"
#include "core/6_experiment/replica/stand_ins.h"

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

  void writeTo(Machine& machine) const {
    for (const ProfileField& field : profileFields()) {
      if (const auto found = sums_.find(field.name); found != sums_.end()) {
        const auto [least, most] = field.bounds();
        const double value = std::clamp(found->second.first / found->second.second, least, most);
        machine.figures.set(field.name, field.spelt(value));
        field.set(machine.profile, value);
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

/// A rate is that of the bytes alone, since the simulator adds the call's and the rows' time.
void samplePageable(const Op& op, const Call& call, const Wait& release, const Profile& usual,
                    Samples& samples) {
  const bool isUpload = op.direction == CopyDirection::HostToDevice;
  if (op.bytes <= static_cast<Bytes>(usual.inlinePageable)) {
    if (!isUpload) {
      samples.addTime("stage_call", call.end - op.end, kResume);
    }
    return;
  }
  const bool wasHeld = release.cause != Cause::Launch && op.start < call.end;
  Nanos from = call.start + usual.copyCall + usual.stageCall;
  if (!isUpload) {
    from = (op.bytes < kLarge ? op.end : op.start) + usual.stageCall;
  } else if (wasHeld) {
    from = op.bytes < kLarge ? call.end : op.start;
  }
  if (op.rows > 1 && op.bytes >= op.rows) {
    from += sim::rowStagingTime(usual, op.bytes / op.rows, op.bytes, isUpload);
  }
  samples.addRate(isUpload ? "stage_up_gb_per_s" : "stage_down_gb_per_s", op.bytes,
                  call.end - from);
}

void sampleTransfer(const Op& op, const Profile& usual, Samples& samples) {
  if (!isRepeatable(op) || isPageableTransfer(op)) {
    return;
  }
  const Nanos moving = op.end - op.start - usual.copyOverhead;
  const bool isBoundByRows =
      op.rows / usual.rowRate > static_cast<double>(op.bytes) / usual.uploadRate;
  if (crossesLink(op) && op.rows > 1 && isBoundByRows) {
    samples.addRate("rows_per_us", Bytes{op.rows} * kMicrosecond, moving);
  } else if (op.bytes < kLarge) {
    return;
  } else if (crossesLink(op)) {
    samples.addRate(
        op.direction == CopyDirection::HostToDevice ? "upload_gb_per_s" : "download_gb_per_s",
        op.bytes, moving);
  } else if (op.rows == 0) {
    samples.addRate("memory_gb_per_s", op.kind == OpKind::Memset ? op.bytes : 2 * op.bytes,
                    op.end - op.start - usual.blockOverhead);
  }
}

void sampleStart(const Trace& trace, const Op& op, const Wait& release, Samples& samples) {
  if (release.cause == Cause::Launch && op.call && op.kind == OpKind::Kernel && op.graphNode == 0) {
    samples.addTime("launch_latency", op.start - trace.calls[op.call].end);
  } else if (release.blocker && isRule(release.cause) && op.kind != OpKind::Callback) {
    const Op before = trace.ops[release.blocker];
    const bool inOneQueue = before.stream == op.stream && engineOf(before) == engineOf(op);
    const std::string_view ofStreams = inOneQueue ? "stream_gap" : "cross_gap";
    const bool isEdge = release.cause == Cause::GraphEdge;
    // The model has one gap before a graph has its turn, and another before its first node.
    const int gaps = inOneQueue && op.graphNode != 0 && !isEdge ? 2 : 1;
    samples.addTime(isEdge ? "graph_gap" : ofStreams, (op.start - before.end) / gaps,
                    4 * kHandOver);
  }
}

/// A replica's host steps hold the schedule, so calls need only be no slower than they were.
void sampleCall(const Op& op, const Call& call, Samples& samples) {
  if (op.graphNode == 0 && op.kind != OpKind::Callback) {
    samples.addTime(isRepeatable(op) && crossesLink(op) ? "copy_call" : "launch_call",
                    call.end - call.start);
  }
}

void sampleCallbacks(const AnalysedTrace& run, OpId id, Samples& samples) {
  if (const Wait last = run.analysis.waits.of(id).back(); last.isWakeUp()) {
    samples.add("callback_wake", static_cast<double>(last.time.duration()));
  }
  const std::optional<UnseenWork> unseen = unseenWorkBefore(run, id);
  if (unseen && unseen->kind == UnseenWork::Kind::Callback) {
    samples.add("callback_wake", kMicrosecond);  // Its step takes all of the gap.
  }
}

/// The driver uses all its queues before it shares any. So it has at least those that one process
/// used on one GPU, and no more if work waited for a shared one.
std::uint32_t connectionsOf(const AnalysedTrace& run) {
  constexpr std::size_t kUsual = kUsualConnections;
  constexpr std::size_t kMost = kMostConnections;
  std::map<std::pair<std::uint32_t, DeviceId>, std::set<std::uint32_t>> queues;
  std::size_t used = 0;
  for (const OpId id : run.trace.ops.ids()) {
    if (const Op op = run.trace.ops[id];
        op.channelKind == ChannelKind::Compute && op.graphNode == 0) {
      const Stream stream = run.trace.streams[op.stream];
      std::set<std::uint32_t>& own = queues[{stream.process, stream.device}];
      own.insert(op.channel);
      used = std::max(used, own.size());
    }
  }
  const bool wereShared =
      std::ranges::count(run.analysis.waits.ofOps, Cause::HardwareQueue, &Wait::cause) > 0;
  if (used == kUsual || (used < kUsual && !wereShared)) {
    return 0;
  }
  return static_cast<std::uint32_t>(std::min(used, kMost));
}

}  // namespace

Machine machineOf(const AnalysedTrace& run) {
  const Trace& trace = run.trace;
  const Profile usual = loadProfile(std::string(kDefaultProfile));
  Samples samples;
  sampleGpu(trace.devices[DeviceId(0)], samples);
  samples.add("devices", static_cast<double>(trace.devices.size()));
  for (const OpId id : trace.ops.ids()) {
    const Op op = trace.ops[id];
    const Wait release = run.analysis.waits.releaseOf(id);
    sampleTransfer(op, usual, samples);
    sampleCallbacks(run, id, samples);
    sampleStart(trace, op, release, samples);
    if (op.call && !run.analysis.graph.canBlock(op.call)) {
      sampleCall(op, trace.calls[op.call], samples);
    }
    if (op.call && isRepeatable(op) && isPageableTransfer(op)) {
      samplePageable(op, trace.calls[op.call], release, usual, samples);
    }
  }
  for (const Wait wait : run.analysis.waits.ofCalls) {
    if (wait.cause == Cause::Sync && wait.blocker) {
      samples.addTime("sync_latency", wait.time.end - trace.ops[wait.blocker].end, kResume);
    }
  }
  for (const auto& [rate, share] : {std::pair("upload_gb_per_s", "upload_in_duplex"),
                                    {"download_gb_per_s", "download_in_duplex"}}) {
    if (samples.has(rate)) {
      samples.add(share, 1);  // The rate is as it was, with whatever went the other way.
    } else {
      samples.add(rate, LinkSpeed(trace).gbPerSecond());
    }
  }
  samples.add("call_gap", 100);
  samples.add("first_call", 1);
  samples.add("switch_call", 1);
  samples.add("graph_call_per_node", 10);

  Machine machine{Node::map(), usual, connectionsOf(run)};
  machine.figures.set("name", deviceNames(trace) + ", as in a trace");
  samples.writeTo(machine);
  return machine;
}

}  // namespace streamscope::replica
