#include "core/4_scenario/check/check.h"

#include <algorithm>

#include "core/1_base/error.h"
#include "core/4_scenario/check/memory_watch.h"
#include "core/4_scenario/sim/other_orders.h"

namespace streamscope {
namespace {

using namespace check;

class Inspector : public Observer {
 public:
  Inspector(const Program& program, ProblemList& problems)
      : program_(program),
        problems_(problems),
        memory_(program, problems),
        firstRecords_(program.events.size()) {
    for (const CallPosition position : Indices<program::Call>(program.calls.size())) {
      if (const auto* record = program[position].as<program::Record>()) {
        CallPosition& first = firstRecords_[record->event.value()];
        first = std::min(first, position);
      }
    }
  }

  void called(const Moment& moment, Epoch work) override {
    memory_.called(moment, work);
    if (moment.call.isOperation() || moment.call.is<program::LaunchGraph, program::Prefetch>()) {
      lastWork_.resize(std::max<std::size_t>(lastWork_.size(), work.chain + 1));
      lastWork_[work.chain] = {moment.position, work};
    } else if (const auto* timer = moment.call.as<program::StopTimer>()) {
      checkTimer(timer->start, moment);
    }
  }
  void started(const Moment& moment) override { memory_.started(moment); }
  void worked(const Moment& moment) override { memory_.worked(moment); }

  void unrecorded(Index<program::Event> event, CallPosition wait, CallPosition record) override {
    problems_.unrecordedEvent(program_[event].name, wait,
                              record ? record : firstRecords_[event.value()]);
  }
  void ambiguous(CallPosition wait, CallPosition record) override {
    problems_.ambiguousWait(wait, record);
  }

 private:
  /// Names the last of the work that it can miss.
  void checkTimer(CallPosition start, const Moment& stop) {
    CallPosition missed = start;
    for (const auto& [position, end] : lastWork_) {
      if (position > missed && position < stop.position && !stop.clock.covers(end)) {
        missed = position;
      }
    }
    if (missed != start) {
      problems_.timerMissesWork(stop.position, missed);
    }
  }

  const Program& program_;
  ProblemList& problems_;
  MemoryWatch memory_;
  std::vector<CallPosition> firstRecords_;
  std::vector<std::pair<CallPosition, Epoch>> lastWork_;  ///< By chain.
};

/// No rule of CUDA's says how many blocks fit, or which streams share a queue.
std::optional<Stall> findStallOnHardware(const Program& program, const Profile& profile,
                                         const std::stop_token& stop) {
  std::optional<sim::Hang> hang;
  try {
    hang =
        program.flags.empty() ? std::nullopt : sim::simulateUntilHang(program, profile, stop).hang;
  } catch (const Error& error) {
    if (error.fault() == Fault::Cancelled) {
      throw;
    }
    return std::nullopt;  // It may fit the user's GPU, and a run will say if it does not.
  }
  if (!hang) {
    return std::nullopt;
  }
  std::uint64_t signals = 0;
  for (const CallPosition position : Indices<program::Call>(program.calls.size())) {
    signals += signalsOf(program[position], hang->flag, program);
    if (signals > hang->value) {
      return Stall{hang->waiter,     hang->flag, hang->value, position, Stall::Reason::Hardware,
                   hang->placedFirst};
    }
  }
  return Stall{hang->waiter, hang->flag, hang->value};
}

/// Each fault that the order can show involves a buffer, an event or a timer.
bool orderMatters(const Program& program) {
  return !program.buffers.empty() || !program.events.empty() ||
         std::ranges::any_of(program.calls, [](const program::Call& call) {
           return call.is<program::StopTimer>();
         });
}

std::vector<int> linesOf(const Scenario& scenario) {
  std::vector<int> lines(scenario.stepsNumbered);
  forEachStep(scenario.steps,
              [&](const Step& step) { lines[step.id.value()] = step.fields.keyAt.line; });
  return lines;
}

}  // namespace

std::vector<Problem> findProblems(const Scenario& scenario, const Program& program,
                                  const Profile& profile, const std::stop_token& stop) {
  ProblemList problems(program, linesOf(scenario));
  const std::optional<Stall> byRule = findStall(program);
  if (const std::optional<Stall> stall =
          byRule ? byRule : findStallOnHardware(program, profile, stop)) {
    problems.deadlock(*stall, profile.displayName());
  }
  if (orderMatters(program)) {
    Inspector inspector(program, problems);
    walkGuaranteedOrder(program, inspector);
  }
  return problems.take();
}

std::string_view titleOf(ProblemKind kind) {
  constexpr auto kTitles =
      makeNames("Race", "Use after free", "Unrecorded event", "Deadlock", "Timer misses work");
  static_assert(kTitles.size() == kEnumNames<ProblemKind>.size());
  return kTitles.at(static_cast<std::size_t>(kind));
}

bool hasProblem(const std::vector<Problem>& problems, ProblemKind kind) {
  return std::ranges::find(problems, kind, &Problem::kind) != problems.end();
}

}  // namespace streamscope
