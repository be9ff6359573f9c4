#include "tests/support/simulation.h"

#include <algorithm>
#include <map>

#include <fmt/core.h>

#include "core/4_scenario/check/check.h"
#include "core/4_scenario/check/walk.h"
#include "core/4_scenario/document/parse.h"
#include "core/4_scenario/expand/expand.h"
#include "core/4_scenario/sim/simulate.h"

namespace streamscope::test {
namespace {

class OrderAudit : public check::Observer {
 public:
  OrderAudit(const Program& program, const Trace& trace, Nanos tolerance)
      : program_(program), tolerance_(tolerance) {
    for (const CallId id : trace.calls.ids()) {
      const Call row = trace.calls[id];
      calls_.try_emplace(row.position, TimeRange{row.start}).first->second.end = row.end;
    }
    for (const OpId id : trace.ops.ids()) {
      const Op op = trace.ops[id];
      ops_[{trace.calls[op.call].position, op.graphNode}] = {op.start, op.end};
    }
  }

  void called(const check::Moment& moment, check::Epoch /*work*/) override {
    if (const auto time = calls_.find(moment.position); time != calls_.end()) {
      require(moment, time->second.end);
      note(moment.clock.moment(), time->second.start);
    }
  }

  void started(const check::Moment& moment) override {
    const auto time = ops_.find({moment.position, nodeOf(moment)});
    if (time == ops_.end()) {
      return;
    }
    const auto* kernel = moment.call.as<program::Kernel>();
    // No trace shows when a dependent launch had waited, but its work comes after that.
    const bool waitsWithin = kernel != nullptr && kernel->dependence == program::Dependence::Waits;
    require(moment, waitsWithin
                        ? time->second.end - (kernel->durationIsTotal ? 0 : kernel->duration)
                        : time->second.start);
    const check::Epoch start = moment.clock.moment();
    note({start.chain, start.tick + (kernel != nullptr ? kernel->rounds : 1)}, time->second.end);
  }

  std::string breach;

 private:
  [[nodiscard]] std::uint32_t nodeOf(const check::Moment& moment) const {
    const auto* launch = program_[moment.position].as<program::LaunchGraph>();
    std::uint32_t number = 0;
    while (launch != nullptr && &moment.call != &program_[moment.position] &&
           &program_[launch->graph].nodes[number++].call != &moment.call) {
    }
    return number;
  }

  void note(check::Epoch moment, Nanos time) {
    std::map<std::uint32_t, Nanos>& times = byChain_[moment.chain];
    times[moment.tick] = std::max(time, times.empty() ? 0 : times.rbegin()->second);
  }

  void require(const check::Moment& moment, Nanos time) {
    for (const auto& [chain, times] : byChain_) {
      const auto next = times.upper_bound(moment.clock[chain]);
      if (next != times.begin() && std::prev(next)->second > time + tolerance_ && breach.empty()) {
        breach = fmt::format("'{}', call {}, is {} ns early", moment.call.label,
                             moment.position.value(), std::prev(next)->second - time);
      }
    }
  }

  const Program& program_;
  Nanos tolerance_;
  std::map<CallPosition, TimeRange> calls_;
  std::map<std::pair<CallPosition, std::uint32_t>, TimeRange> ops_;
  std::map<std::uint32_t, std::map<std::uint32_t, Nanos>>
      byChain_;  ///< By when each tick was over.
};

}  // namespace

Trace simulated(const std::string& scenario, const Profile& profile) {
  Trace trace = simulate(expand({"test", scenario}), profile).trace;
  trace.info.scenario = {"test", scenario};
  return trace;
}

Profile profileOf(const std::string& scenario, const RunTarget& target) {
  return profileFor(expand({"test", scenario}), target);
}

std::vector<Problem> problemsOf(const std::string& scenario) {
  const Scenario parsed = parseScenario(scenario, "test");
  return findProblems(parsed, expand(parsed), {});
}

std::string breachOfOrder(const Program& program, const Trace& trace, Nanos tolerance) {
  OrderAudit audit(program, trace, tolerance);
  check::walkGuaranteedOrder(program, audit);
  return audit.breach;
}

bool overlap(const Op& a, const Op& b) {
  return a.start < b.end && b.start < a.end;
}

Call call(const Trace& trace, std::string_view name) {
  std::vector<Call> found;
  for (const CallId id : trace.calls.ids()) {
    if (trace.strings[trace.calls[id].name] == name) {
      found.push_back(trace.calls[id]);
    }
  }
  if (found.size() != 1) {
    throw std::runtime_error(fmt::format("{} calls are called {}", found.size(), name));
  }
  return found.front();
}

}  // namespace streamscope::test
