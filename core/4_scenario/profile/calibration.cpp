#include "core/4_scenario/profile/calibration.h"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "core/1_base/error.h"
#include "core/1_base/name_table.h"
#include "core/1_base/percentile.h"
#include "core/4_scenario/expand/expand.h"
#include "core/4_scenario/profile/profile_fields.h"

namespace streamscope {
namespace {

constexpr double kMiB = 1 << 20;

/// A trace's steps by their labels. Every figure is the median over a label's uses.
class Probes {
 public:
  struct Use {
    TimeRange call;
    TimeRange op;
    Nanos previousCallEnd = 0;
    TimeRange previousOp;
  };

  explicit Probes(const Trace& trace) {
    const Program program = expand(trace.info.scenario);
    std::size_t next = 0;
    Use use;
    for (const CallId id : trace.calls.ids()) {
      const Call call = trace.calls[id];
      use.previousCallEnd = std::exchange(use.call, {call.start, call.end}).end;
      use.previousOp = use.op;
      for (; next < trace.ops.size() && trace.ops[OpId(next)].call == id; ++next) {
        const Op op = trace.ops[OpId(next)];
        use.previousOp = std::exchange(use.op, {op.start, op.end});
        if (op.graphNode > 1) {
          uses_[std::string(trace.strings[op.label])].push_back(use);
        }
      }
      if (call.position) {
        uses_[program[call.position].label].push_back(use);
      }
    }
  }

  [[nodiscard]] bool has(std::string_view label) const { return uses_.contains(label); }

  [[nodiscard]] const std::vector<Use>& all(std::string_view label) const {
    if (!has(label)) {
      throw Error(Fault::Machine, "the calibration's trace lacks the step '{}'", label);
    }
    return uses_.find(label)->second;
  }

  [[nodiscard]] Nanos of(std::string_view label, Nanos (*figure)(const Use&)) const {
    std::vector<Nanos> values;
    std::ranges::transform(all(label), std::back_inserter(values), figure);
    return median(values);
  }
  [[nodiscard]] Nanos call(std::string_view label) const {
    return of(label, [](const Use& use) { return use.call.duration(); });
  }
  [[nodiscard]] Nanos op(std::string_view label) const {
    return of(label, [](const Use& use) { return use.op.duration(); });
  }
  [[nodiscard]] Nanos gap(std::string_view label) const {
    return of(label, [](const Use& use) { return use.op.start - use.previousOp.end; });
  }

 private:
  NameTable<std::vector<Use>> uses_;
};

using Use = Probes::Use;

double rate(double amount, auto time) {
  return amount / std::max(static_cast<double>(time), 1.0);
}

void describeGpu(const Trace& trace, Profile& p) {
  const Device gpu = trace.devices[DeviceId(0)];
  p.name = trace.strings[gpu.name];
  p.measured = true;
  p.about = fmt::format(
      "Measured on {} with a driver for CUDA {}, under the tracer. Sizes and counts that CUDA does "
      "not report are those seen on an H200.",
      trace.info.recordedAt.substr(0, trace.info.recordedAt.find('T')),
      formatCudaVersion(trace.info.driverVersion));
  p.computeCapability = 10 * gpu.computeMajor + gpu.computeMinor;
  constexpr double kGroupedOnH200 = 120.0 / 132;
  p.smsInGroups = gpu.computeMajor >= 9 ? kGroupedOnH200 : 1;
  p.multiprocessors = gpu.multiprocessors;
  p.threadsPerSm = gpu.threadsPerMultiprocessor;
  p.blocksPerSm = gpu.blocksPerMultiprocessor;
  p.sharedMemoryPerSm = gpu.sharedMemoryPerMultiprocessor;
  p.sharedMemoryPerBlock = gpu.sharedMemoryPerBlock;
  p.l2Cache = gpu.l2Cache;
  p.copyEngines = gpu.copyEngines;
}

void fitCalls(const Probes& probes, Profile& p) {
  // A mean, since the slow launch that comes now and then adds up.
  const std::vector<Use>& flood = probes.all("flood");
  p.callGap =
      probes.of("flood", [](const Use& use) { return use.call.start - use.previousCallEnd; });
  p.launchCall =
      (flood.back().call.start - flood.front().call.start) / (std::ssize(flood) - 1) - p.callGap;
  const Nanos usualLaunch = probes.call("flood");
  p.firstCall = flood.front().call.duration() - usualLaunch;
  p.switchCall = std::max<Nanos>(probes.call("alone") - usualLaunch, 0);
  p.copyCall = probes.call("in a row");
  p.eventCall = probes.call("untimed");
  p.timedEventCall = probes.call("timed");
  p.callbackCall = probes.call("woken");
  p.graphCallPerNode = (probes.call("long graph") - probes.call("short graph")) / (32 - 4);
  p.graphCall = probes.call("short graph") - 4 * p.graphCallPerNode;
  const auto buildPerNode = [&](std::string_view label) {
    constexpr Nanos kNodes = 64;
    const std::vector<Use>& calls = probes.all(label);  // Each build, and then its launch.
    std::vector<Nanos> times;
    for (std::size_t i = 1; i < calls.size(); i += 2) {
      times.push_back(calls[i].call.end - calls[i - 1].call.start);
    }
    return (median(times) - 2 * p.graphCall) / kNodes - p.graphCallPerNode;
  };
  p.instantiatePerNode = buildPerNode("instantiated");
  p.updatePerNode = buildPerNode("updated");
  p.allocCall = probes.call("alloc");
  p.freeCall = probes.call("free");
  p.moduleLoad = median<Nanos>({probes.call("cold0"), probes.call("cold1"), probes.call("cold2")}) -
                 p.launchCall;
  p.syncLatency = probes.of("synced", [](const Use& use) { return use.call.end - use.op.end; });
  p.threadStart =
      probes.all("threaded").front().call.start - probes.all("forked").front().call.start;
  p.flagLatency = probes.call("round trip") / 2;
  p.pinRate = rate(16 * kMiB, probes.call("pin") - p.allocCall);
  p.unpinRate = rate(16 * kMiB, probes.call("unpin") - p.freeCall);
  p.registerRate = rate(32 * kMiB, probes.call("register") - p.allocCall);
  p.unregisterRate = rate(32 * kMiB, probes.call("unregister") - p.freeCall);
}

void fitKernels(const Probes& probes, Profile& p) {
  p.launchLatency = probes.of("alone", [](const Use& use) { return use.op.start - use.call.end; });
  p.streamGap = probes.gap("chained");
  p.crossGap = (probes.gap("small") + probes.gap("crossed")) / 2;
  p.graphGap = probes.gap("node");
  p.callbackWake = probes.gap("woken") - p.streamGap;
  p.blockOverhead = probes.op("chained") - 10 * kMicrosecond;
  p.blockRate = rate(100'000, probes.op("many blocks"));

  const auto work = [&](std::string_view label) {
    return static_cast<double>(probes.op(label) - 2 * p.blockOverhead);
  };
  const auto latency = [&](std::string_view label, double bytes, double threads) {
    return std::llround(work(label) / (bytes / 16 / threads));
  };
  p.memoryRate = rate(128 * kMiB, work("all SMs"));
  p.smRate = rate(kMiB, work("one SM"));
  p.memoryLatency = latency("from memory", 32 * kMiB, 16 * 256);
  p.l2Latency = latency("from L2", kMiB, 4 * 256);
  p.linkLatency = latency("from host", kMiB, 256);
}

void fitCopies(const Probes& probes, Profile& p) {
  p.uploadRate = rate(31.75 * kMiB, probes.op("up") - probes.op("small"));
  p.copyOverhead = probes.op("small") - std::llround(kMiB / 4 / p.uploadRate);
  p.downloadRate = rate(32 * kMiB, probes.op("down") - p.copyOverhead);
  p.uploadInDuplex = rate(static_cast<double>(probes.op("up")), probes.op("duplex up"));
  p.downloadInDuplex = rate(static_cast<double>(probes.op("down")), probes.op("duplex down"));
  p.rowRate = rate(65'536, probes.op("rows") - p.copyOverhead);

  p.hostCopyRate = rate(8 * kMiB, probes.call("memcpy"));
  p.stageUpRate = rate(2.75 * kMiB, probes.call("staged up") - probes.call("little staged"));
  const Nanos extra =
      probes.call("little staged") - std::llround(kMiB / 4 / p.stageUpRate) - p.copyCall;
  p.stageCall = std::max<Nanos>(extra, 0) + probes.call("after staging") - p.launchCall;
  const Nanos firstPiece = std::llround(static_cast<double>(p.stagingBuffer) / p.downloadRate);
  p.stageDownRate =
      rate(4 * kMiB, probes.call("staged down") - p.copyCall - p.stageCall - firstPiece);
  p.stageUpRowRate =
      rate(16'384, probes.call("staged rows up") - std::llround(4 * kMiB / p.stageUpRate));
  p.stageDownRowRate = rate(16'384, probes.call("staged rows down") - probes.call("staged down"));
}

void fitManagedMemory(const Probes& probes, Profile& p) {
  constexpr double kLittle = 8 * kMiB;
  constexpr double kSize = 40 * kMiB;
  p.faultReadRate = rate(kSize - kLittle, probes.op("fault reads") - probes.op("few faults"));
  p.faultStart =
      std::max<Nanos>(probes.op("few faults") - std::llround(kLittle / p.faultReadRate), 0);
  p.faultWriteRate = rate(kSize, probes.op("fault writes") - p.faultStart);
  p.hostFaultRate =
      rate(kLittle, probes.call("fault back") - std::llround(kLittle / p.hostCopyRate));
  p.prefetchUpRate = rate(kSize, probes.all("prefetched up").front().op.start -
                                     probes.all("prefetch up").front().call.start);
  p.prefetchDownRate = rate(kSize, probes.gap("prefetched down") - p.callbackWake);
}

}  // namespace

Profile fitProfile(const Trace& trace) {
  const Probes probes(trace);
  Profile profile;
  describeGpu(trace, profile);
  fitCalls(probes, profile);
  fitKernels(probes, profile);
  fitCopies(probes, profile);
  if (probes.has("fault reads")) {
    fitManagedMemory(probes, profile);
  } else {
    profile.about += " Managed memory could not be measured here.";
  }
  // Noise can push the difference of two times out of bounds.
  for (const ProfileField& field : profileFields()) {
    if (field.name != "peer_gb_per_s") {
      field.set(profile,
                std::clamp(field.get(profile), field.bounds().first, field.bounds().second));
    }
  }
  return profile;
}

Profile medianOf(std::span<const Profile> profiles) {
  Profile result = profiles.front();
  for (const ProfileField& field : profileFields()) {
    std::vector<double> values;
    for (const Profile& profile : profiles) {
      values.push_back(field.get(profile));
    }
    field.set(result, median(values));
  }
  return result;
}

}  // namespace streamscope
