#include "core/4_scenario/check/walk.h"

#include "core/4_scenario/check/walker.h"

namespace streamscope::check {

using namespace program;
using Reason = Stall::Reason;

namespace {

/// Goes back along the work's stream, to a spin or to a link with another stream.
Stall behind(const Work& stuck, Stall stall) {
  stall.reason = Reason::Spinning;
  for (const Work* work = &stuck; work->waitingFor != nullptr; work = work->waitingFor->on.get()) {
    stall.reason = work->waitingFor->reason;
    stall.obstacle =
        stall.reason == Reason::Event ? work->position : work->waitingFor->on->position;
    if (stall.reason != Reason::StreamOrder) {
      break;
    }
  }
  return stall;
}

/// A sync of the spin's own stream is itself the fault. One of other work would return, were it not
/// for what holds that work.
Stall throughSync(const Stall& blocked, const std::vector<Work::Dependency>& awaited) {
  Stall found = blocked;
  for (const Work::Dependency& each : awaited) {
    if (!each.on->done.isOpen()) {
      found = behind(*each.on, blocked);
      if (found.reason == Reason::Spinning || found.reason == Reason::StreamOrder) {
        return blocked;
      }
      found.sync = blocked.obstacle;
      found.held = each.on->position;
    }
  }
  return found;
}

}  // namespace

void walkGuaranteedOrder(const Program& program, Observer& observer) {
  Walker(program, Certainty::Guaranteed, {}, observer).walk();
}

std::optional<Stall> findStall(const Program& program) {
  if (program.flags.empty()) {  // Streams and events alone cannot deadlock.
    return std::nullopt;
  }
  Observer nobody;
  const int schedules = program.threads.size() > 1 ? 4 : 1;
  for (int i = 0; i < schedules; ++i) {
    Walker walker(program, Certainty::Possible, {i / 2 == 1, i % 2 == 1}, nobody);
    if (const std::optional<sim::Hang> hang = walker.walk()) {
      return walker.explain(*hang);
    }
  }
  return std::nullopt;
}

std::uint64_t signalsOf(const program::Call& call, Index<Flag> flag, const Program& program) {
  const Index<Flag> once = call.is<Signal>() ? call.as<Signal>()->flag : entryFlagOf(call, program);
  const auto* const write = call.as<WriteValue>();
  std::uint64_t count = once == flag || (write != nullptr && write->flag == flag) ? 1 : 0;
  if (const auto* kernel = call.as<Kernel>(); kernel != nullptr && kernel->signalled == flag) {
    count = kernel->rounds;
  } else if (const auto* launch = call.as<LaunchGraph>()) {
    for (const Graph::Node& node : program[launch->graph].nodes) {
      count += signalsOf(node.call, flag, program);
    }
  }
  return count;
}

/// The first that has not finished, or else the last of all.
CallPosition Walker::nextSignaller(Index<Flag> flag) const {
  CallPosition found;
  for (const CallPosition position : Indices<program::Call>(program_.calls.size())) {
    if (signalsOf(program_[position], flag, program_) > 0 && (!found || finished_[found.value()])) {
      found = position;
    }
  }
  return found;
}

/// The call that keeps a later one from being made: on its own thread, on one that must start it,
/// or on one that must be joined first.
CallPosition Walker::whereStuck(CallPosition unissued) const {
  CallPosition found;
  for (const CallPosition call : inCall_) {
    if (call && call <= unissued && !program_[call].is<Fork>()) {
      const bool isOwn = found && program_[found].thread == program_[unissued].thread;
      found = isOwn ? found : call;
    }
  }
  return found;
}

Stall Walker::explain(const sim::Hang& hang) const {
  Stall stall{hang.waiter, hang.flag, hang.value, nextSignaller(hang.flag)};
  if (!stall.signaller || finished_[stall.signaller.value()]) {
    return stall;
  }
  const auto issued = signallers_.find(stall.signaller);
  if (issued == signallers_.end()) {
    stall.obstacle = whereStuck(stall.signaller);
    stall.reason = program_[stall.obstacle].is<Await>() ? Reason::Spinning : Reason::HostBlocked;
    const auto sync = awaitedBy_.find(stall.obstacle);
    return sync == awaitedBy_.end() ? stall : throughSync(stall, sync->second);
  }
  stall.obstacle = stall.signaller;
  return behind(*issued->second, stall);
}

}  // namespace streamscope::check
