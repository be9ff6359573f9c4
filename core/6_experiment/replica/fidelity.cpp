#include "core/6_experiment/replica/fidelity.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>

#include <fmt/core.h>

#include "core/1_base/error.h"
#include "core/3_trace/order/tolerances.h"
#include "core/4_analysis/waits/sentences.h"
#include "core/4_scenario/profile/profile_file.h"
#include "core/4_scenario/sim/simulate.h"

namespace streamscope::replica {
namespace {

constexpr double kTolerance = 0.05;

/// From the first start to the last end of what a replica repeats, counted from the first call.
TimeRange workSpanOf(const Trace& trace) {
  TimeRange span{std::numeric_limits<Nanos>::max(), 0};
  const auto include = [&](Nanos start, Nanos end) {
    span = {std::min(span.start, start), std::max(span.end, end)};
  };
  for (const OpId id : trace.ops.ids()) {
    if (const Op op = trace.ops[id]; op.migration == Migration::None) {
      include(op.start, op.end);
    }
  }
  for (const RangeId id : trace.ranges.ids()) {
    if (const Range range = trace.ranges[id]; range.kind == RangeKind::Graph) {
      include(range.start, range.end);
    }
  }
  const Nanos origin = extentOf(trace).start;
  return {std::min(span.start, span.end) - origin, span.end - origin};
}

bool processesShareAGpu(const Trace& trace) {
  std::map<DeviceId, std::uint32_t> users;
  for (const Op op : trace.ops) {
    const Stream stream = trace.streams[op.stream];
    if (op.migration == Migration::None &&
        users.try_emplace(stream.device, stream.process).first->second != stream.process) {
      return true;
    }
  }
  return false;
}

/// Of the waits that the simulator must find again by itself, those that took longest.
std::string likelyReason(const AnalysedTrace& run, Nanos error) {
  ByCause<Nanos> totals;
  for (const Wait wait : run.analysis.waits.ofOps) {
    totals[wait.cause] += wait.time.duration();
  }
  const Cause longest =
      std::ranges::max({Cause::OtherProcess, Cause::SmResources, Cause::HardwareQueue,
                        Cause::CopyEngine, Cause::ModuleLoad},
                       {}, [&](Cause cause) { return totals[cause]; });
  return totals[longest] < error / 2
             ? ""
             : fmt::format("; a replica repeats the trace's waits for '{}' only roughly",
                           titleOf(longest));
}

Nanos unexplainedTimeOf(const AnalysedTrace& run) {
  Nanos total = 0;
  for (const Wait wait : run.analysis.waits.ofOps) {
    total +=
        wait.cause == Cause::Unknown && wait.time.duration() > kResume ? wait.time.duration() : 0;
  }
  return total;
}

/// Empty if it is close enough. A long start-up on the host would hide an error from the wall time.
std::string missOf(const Trace& replay, const AnalysedTrace& run) {
  const TimeRange work = workSpanOf(run.trace);
  for (const auto& [what, time, traced] :
       {std::tuple("the replica", extentOf(replay).duration(), extentOf(run.trace).duration()),
        {"the replica's GPU work", workSpanOf(replay).end - work.start, work.duration()}}) {
    const Nanos error = std::abs(time - traced);
    const double share =
        static_cast<double>(error) / static_cast<double>(std::max<Nanos>(traced, 1));
    if (share > kTolerance && error > kClockSkew) {
      return fmt::format("{} takes {} in the simulator, {:.1f}% {} than the trace's {}{}", what,
                         formatDuration(time), 100 * share, time > traced ? "more" : "less",
                         formatDuration(traced), likelyReason(run, error));
    }
  }
  return "";
}

}  // namespace

std::vector<std::string> shortcomingsOf(const Program& replica, const AnalysedTrace& run) {
  std::vector<std::string> warnings;
  if (processesShareAGpu(run.trace)) {
    warnings.emplace_back(
        "several processes took turns on one GPU, which a scenario cannot repeat; in the replica, "
        "their work runs side by side");
  }
  if (const Nanos gaps = unexplainedTimeOf(run);
      static_cast<double>(gaps) >
      kTolerance * static_cast<double>(workSpanOf(run.trace).duration())) {
    warnings.push_back(
        fmt::format("the trace has {} of waits with no known cause; in the replica "
                    "they are kernels, so its GPU seems busier",
                    formatDuration(gaps)));
  }
  try {
    const Profile profile = adjusted(loadProfile(std::string(kDefaultProfile)), replica.machine);
    if (std::string miss = missOf(simulate(replica, profile).trace, run); !miss.empty()) {
      warnings.push_back(std::move(miss));
    }
  } catch (const Error& error) {
    warnings.push_back(fmt::format("the replica cannot be simulated: {}", error.what()));
  }
  return warnings;
}

}  // namespace streamscope::replica
