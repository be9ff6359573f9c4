#include "core/6_experiment/replica/stand_ins.h"

#include <algorithm>
#include <map>

#include "core/3_trace/order/call_facts.h"
#include "core/3_trace/order/tolerances.h"
#include "core/4_analysis/figures/early_starts.h"
#include "core/4_analysis/waits/sm_load.h"

namespace streamscope::replica {
namespace {

/// The part of the GPU that a kernel of the scenario will be simulated on.
Device gpuOf(const Profile& machine, Partition partition, Device traced) {
  traced.multiprocessors = partition.sms;
  traced.threadsPerMultiprocessor = static_cast<std::uint32_t>(machine.threadsPerSm);
  traced.blocksPerMultiprocessor = static_cast<std::uint32_t>(machine.blocksPerSm);
  traced.sharedMemoryPerMultiprocessor = static_cast<std::uint32_t>(machine.sharedMemoryPerSm);
  traced.sharedMemoryPerBlock = static_cast<std::uint32_t>(machine.sharedMemoryPerBlock);
  return traced;
}

/// A small one cannot be told from a cluster, and is placed as one.
bool isCooperative(const Op& op) {
  return op.placedTogether > kLargestCluster && op.placedTogether == op.blocks;
}

/// Whether it is a wait for the SMs that stand-ins cannot repeat. Theirs is a single wave, so
/// they wait only for a kernel's end.
bool isForRoomWithin(const Trace& trace, const Op& op, const Wait& wait) {
  if (wait.cause != Cause::SmResources || !wait.blocker) {
    return false;
  }
  const Op blocker = trace.ops[wait.blocker];  // A cooperative one holds others up as it waits.
  return !isCooperative(blocker) &&
         blocker.end > std::max(op.start + kHandOver, op.end - kHandOver);
}

/// From when the operation that held it had ended, if it started before that.
TimeRange ownTimeOf(const AnalysedTrace& run, OpId id) {
  const Op op = run.trace.ops[id];
  const Wait release = run.analysis.waits.releaseOf(id);
  const bool follows = release.blocker &&
                       (isRule(release.cause) || release.cause == Cause::SmResources) &&
                       !isForRoomWithin(run.trace, op, release);
  const Nanos freed = follows ? run.trace.ops[release.blocker].end : op.start;
  return {freed < op.end ? std::max(freed, op.start) : op.start, op.end};
}

/// For each, the most that ran at once on its SMs while it did.
std::vector<std::uint32_t> crowdsOf(const Trace& trace, const std::vector<TimeRange>& times,
                                    const std::vector<Partition>& partitions) {
  const auto partitionOf = [&](OpId id) { return partitions[trace.ops[id].stream.value()].number; };
  std::vector<OpId> byStart;
  for (const OpId id : trace.ops.ids()) {
    if (engineOf(trace.ops[id]) == Engine::Sms) {
      byStart.push_back(id);
    }
  }
  std::ranges::stable_sort(byStart, {}, [&](OpId id) { return times[id.value()].start; });
  std::vector<std::uint32_t> crowds(trace.ops.size(), 1);
  std::vector<std::vector<OpId>> running(trace.devices.size());
  for (const OpId id : byStart) {
    std::vector<OpId>& own = running[trace.streams[trace.ops[id].stream].device.value()];
    std::erase_if(own, [&](OpId other) {
      return times[other.value()].end <= times[id.value()].start + kClockSkew;
    });
    own.push_back(id);
    std::map<std::uint32_t, std::size_t> counts;  // By partition. Those of 0 can be on any SM.
    for (const OpId each : own) {
      ++counts[partitionOf(each)];
    }
    for (const OpId each : own) {
      const std::uint32_t partition = partitionOf(each);
      const std::size_t crowd = partition == 0 ? own.size() : counts[0] + counts[partition];
      crowds[each.value()] = std::max(crowds[each.value()], static_cast<std::uint32_t>(crowd));
    }
  }
  return crowds;
}

StandIn standInFor(Op op, const Device& gpu, const Profile& machine, Nanos time,
                   std::uint32_t crowd) {
  op.threads = std::clamp<std::uint16_t>(op.threads == 0 ? 128 : op.threads, 1, 1024);
  const bool fillsGpu = smDemandOf(op, gpu).share >= 1;
  op.registers = 0;  // Its stand-in has few.
  op.sharedMemory =
      crowd > 1 && op.placedTogether == 0 ? 0 : std::min(op.sharedMemory, gpu.sharedMemoryPerBlock);
  const auto room = static_cast<std::uint32_t>(smDemandOf(op, gpu).blocksPerSm) *
                    std::max(gpu.multiprocessors / crowd, 1U);
  const std::uint32_t cluster =
      isCooperative(op) ? 1 : std::clamp(op.placedTogether, 1U, kLargestCluster);
  const std::uint32_t blocks =
      std::max(std::min(fillsGpu ? room : op.blocks, room) / cluster, 1U) * cluster;
  const Nanos overhead = machine.blockOverhead + static_cast<Nanos>(blocks / machine.blockRate);
  return {std::max<Nanos>(time - overhead, 0),
          blocks,
          op.threads,
          op.sharedMemory,
          cluster,
          isCooperative(op)};
}

/// Makes dependent launches of the kernels that started before the one that they awaited had ended.
void addEarlyStarts(const Trace& trace, const EarlyStarts& early, const Profile& machine,
                    std::vector<StandIn>& standIns) {
  for (const OpId id : trace.ops.ids()) {
    if (const OpId awaited = early.awaitedBy(id)) {
      const Op op = trace.ops[id];
      const Nanos overlap = trace.ops[awaited].end - op.start;
      StandIn& own = standIns[id.value()];
      StandIn& primary = standIns[awaited.value()];
      own.prologue = std::min(overlap, own.duration);
      own.duration -= *own.prologue;
      own.isCooperative = false;
      primary.trigger = std::max<Nanos>(primary.duration - overlap - machine.streamGap, 0);
    }
  }
}

std::optional<UnseenWork::Kind> unseenKindOf(const Trace& trace, const Op& op, const Wait& wait) {
  using Kind = UnseenWork::Kind;
  const CudaFunction function = functionOf(trace, wait.through);
  if (wait.cause == Cause::ValueWait) {
    return Kind::ValueWait;
  }
  if (isForRoomWithin(trace, op, wait)) {
    return Kind::Room;
  }
  const bool isInferred = wait.evidence == Evidence::Inferred && isRule(wait.cause);
  if (isInferred && function.issues == Issues::Callback) {
    return Kind::Callback;
  }
  if (isInferred && (function.issues == Issues::Prefetch ||
                     (wait.blocker && trace.ops[wait.blocker].migration == Migration::Prefetch))) {
    return Kind::Prefetch;
  }
  if (wait.cause != Cause::Unknown || wait.time.duration() <= kResume) {
    return std::nullopt;
  }
  // Other profilers show every node of a graph but those that run on the host.
  const bool isAmongNodes = op.graphNode != 0 && trace.info.source == SourceKind::Imported;
  return isAmongNodes ? Kind::Callback : Kind::Unknown;
}

}  // namespace

bool opensTrace(const Trace& trace, OpId id) {
  if (id != OpId(0)) {
    return false;
  }
  Nanos earliest = trace.ops[id].start;
  for (const OpId other : trace.ops.ids()) {
    earliest = std::min(earliest, trace.ops[other].start);
  }
  return earliest == trace.ops[id].start;
}

std::optional<UnseenWork> unseenWorkBefore(const AnalysedTrace& run, OpId id) {
  const Op op = run.trace.ops[id];
  for (const Wait wait : run.analysis.waits.of(id)) {
    if (const auto kind = unseenKindOf(run.trace, op, wait)) {
      // The wait may take in that for the stream's earlier work.
      const Nanos gap =
          wait.time.end -
          std::max(wait.time.start, run.analysis.graph.readyTime(run.analysis.graph.nodeOf(id)));
      if (gap > kHandOver && (kind != UnseenWork::Kind::Unknown || !opensTrace(run.trace, id))) {
        return UnseenWork{*kind, gap};
      }
    }
  }
  return std::nullopt;
}

std::vector<StandIn> standInsFor(const AnalysedTrace& run, const Profile& machine,
                                 const std::vector<Partition>& partitions) {
  const Trace& trace = run.trace;
  const EarlyStarts early(trace);
  std::vector<TimeRange> times;
  for (const OpId id : trace.ops.ids()) {
    const Op op = trace.ops[id];
    times.push_back(early.awaitedBy(id) ? TimeRange{op.start, op.end} : ownTimeOf(run, id));
  }
  const std::vector<std::uint32_t> crowds = crowdsOf(trace, times, partitions);
  std::vector<StandIn> standIns;
  for (const OpId id : trace.ops.ids()) {
    const Op op = trace.ops[id];
    const Device gpu = gpuOf(machine, partitions[op.stream.value()], trace.devices[DeviceId(0)]);
    standIns.push_back(
        standInFor(op, gpu, machine, times[id.value()].duration(), crowds[id.value()]));
  }
  addEarlyStarts(trace, early, machine, standIns);
  return standIns;
}

}  // namespace streamscope::replica
