#include "core/4_scenario/check/problem_list.h"

#include <algorithm>

#include <fmt/core.h>

#include "core/1_base/text.h"
#include "core/4_scenario/program/api_calls.h"

namespace streamscope::check {
namespace {

using namespace program;

/// The step with which the thread of `waiter` can wait for the work of `issuer`.
std::string syncFor(const program::Call& issuer, const program::Call& waiter,
                    const Program& program) {
  const program::Stream& stream = program[issuer.stream];
  if (stream.kind != StreamKind::PerThread) {
    return fmt::format("sync: {{stream: {}}}", stream.name);
  }
  return issuer.thread == waiter.thread ? "sync: {stream: per_thread}" : "sync: {device: 0}";
}

}  // namespace

int ProblemList::lineOf(Actor actor) const {
  return actor.call->step.value() < lines_.size() ? lines_[actor.call->step.value()] : 0;
}

std::string ProblemList::name(Actor actor) const {
  if (!actor.call->step) {
    return "the wait that ends the scenario";
  }
  const int line = lineOf(actor);
  return fmt::format("'{}'{}", actor.call->label, line > 0 ? fmt::format(" (line {})", line) : "");
}

std::string ProblemList::where(Actor actor) const {
  const program::Call& call = *actor.call;
  const std::string thread = call.thread == kMainThread ? "" : program_[call.thread].name;
  if (!call.stream) {
    return "on " + (thread.empty() ? "the host" : thread);
  }
  return fmt::format("in stream {}{}", program_[call.stream].name,
                     thread.empty() ? "" : " from " + thread);
}

std::string ProblemList::ordering(Actor earlier, Actor later) const {
  const program::Call& first = *earlier.call;
  const program::Call& second = *later.call;
  const program::Call& issuer = program_[earlier.position];
  const bool afterJoin = first.thread != second.thread && second.thread == kMainThread;
  if (first.thread != second.thread && !afterJoin && first.thread != kMainThread) {
    return fmt::format("Order the threads: {}signal a flag after '{}', and await it before '{}'.",
                       first.stream ? "sync its stream and " : "", first.label, second.label);
  }
  if (!first.stream) {
    return fmt::format("Issue '{}' after '{}'.", second.label, first.label);
  }
  if (const auto* kernel = first.as<Kernel>();
      kernel != nullptr && kernel->signalled && !second.stream) {
    return fmt::format("Put 'await: {{flag: {}}}' before '{}'.", program_[kernel->signalled].name,
                       second.label);
  }
  if (afterJoin && program_[issuer.stream].kind == StreamKind::PerThread) {
    return fmt::format("End the steps of {} with 'sync: {{stream: per_thread}}'.",
                       program_[first.thread].name);
  }
  const bool readsEarly = second.is<Copy>() && second.as<Copy>()->from.memory == Memory::Pageable;
  if (!second.stream || (readsEarly && earlier.position != later.position)) {
    return fmt::format("Put '{}' before '{}'.", syncFor(issuer, second, program_), second.label);
  }
  const program::Call& recorder = earlier.position == later.position ? first : issuer;
  const program::Call& waiter =
      earlier.position == later.position ? second : program_[later.position];
  return fmt::format(
      "Record an event in stream {} after '{}', and make stream {} wait for it before '{}'.",
      program_[recorder.stream].name, recorder.label, program_[waiter.stream].name, waiter.label);
}

Problem* ProblemList::add(ProblemKind kind, Actor first, Actor second) {
  const StepId other = second.call != nullptr ? second.call->step : StepId();
  if (!seen_.emplace(kind, std::min(first.call->step, other), std::max(first.call->step, other))
           .second) {
    return nullptr;
  }
  Problem& problem = problems_.emplace_back(Problem{kind});
  for (const Actor actor : {first, second}) {
    if (actor.call != nullptr) {
      problem.parties.push_back(
          {actor.call->label, lineOf(actor), actor.call->step, actor.position});
    }
  }
  return &problem;
}

void ProblemList::ambiguousWait(CallPosition wait, CallPosition record) {
  if (Problem* problem = add(ProblemKind::Race, actorAt(record), actorAt(wait))) {
    problem->message = fmt::format(
        "Whether {} waits for {} or for another record of '{}' depends on which thread comes "
        "first.",
        name(actorAt(wait)), name(actorAt(record)),
        program_[program_[record].as<Record>()->event].name);
    problem->fix = "Give each thread its own event.";
  }
}

void ProblemList::useAfterFree(Actor use, CallPosition free, Index<Buffer> buffer) {
  const bool freedFirst = free < use.position;
  const Actor freer = actorAt(free);
  Problem* problem = freedFirst ? add(ProblemKind::UseAfterFree, freer, use)
                                : add(ProblemKind::UseAfterFree, use, freer);
  if (problem == nullptr) {
    return;
  }
  const std::string& what = program_[buffer].name;
  if (freedFirst) {
    const bool again = use.call->is<Free>();
    problem->message = fmt::format("{} frees '{}', and then {} {}.", name(freer), what, name(use),
                                   again ? "frees it again" : "uses it");
    problem->fix = again
                       ? "Remove one of the two."
                       : fmt::format("Free '{}' only after '{}' has ended.", what, use.call->label);
    return;
  }
  const bool oftenWaits =
      hostWaitOf(*freer.call, program_, Certainty::Possible) == HostWait::Device;
  problem->message = fmt::format(
      "{} {} may still be using '{}' when {} frees it {}.{}", name(use), where(use), what,
      name(freer), where(freer),
      oftenWaits ? " A plain free often waits for the GPU, but CUDA does not promise it." : "");
  problem->fix = ordering(use, freer);
}

void ProblemList::useBeforeAlloc(Actor use, CallPosition alloc, Index<Buffer> buffer) {
  if (Problem* problem = add(ProblemKind::UseAfterFree, actorAt(alloc), use)) {
    problem->message =
        fmt::format("{} {} can use '{}' before {} has allocated it {}.", name(use), where(use),
                    program_[buffer].name, name(actorAt(alloc)), where(actorAt(alloc)));
    problem->fix =
        alloc < use.position
            ? ordering(actorAt(alloc), use)
            : fmt::format("Move the 'alloc' before '{}': a buffer that has one starts unallocated.",
                          use.call->label);
  }
}

void ProblemList::allocWhileAllocated(CallPosition alloc, CallPosition other,
                                      Index<Buffer> buffer) {
  if (Problem* problem = add(ProblemKind::UseAfterFree, actorAt(other), actorAt(alloc))) {
    problem->message = fmt::format(
        "{} {} allocates '{}' again, with no order between that and {} {}, so either thread can "
        "free or use the other's memory.",
        name(actorAt(alloc)), where(actorAt(alloc)), program_[buffer].name, name(actorAt(other)),
        where(actorAt(other)));
    problem->fix = "Give each thread a buffer of its own.";
  }
}

void ProblemList::unrecordedEvent(std::string_view event, CallPosition wait, CallPosition record) {
  Problem* problem = add(ProblemKind::UnrecordedEvent, actorAt(wait), actorAt(record));
  if (problem == nullptr) {
    return;
  }
  const program::Call& call = program_[wait];
  const std::string start = fmt::format("{} waits for the event '{}'", name(actorAt(wait)), event);
  if (!record) {
    problem->message = fmt::format("{}, which is never recorded{}, so it does nothing.", start,
                                   program_.graphs.empty() ? "" : " outside a graph");
    problem->fix = fmt::format("Record '{}' before the wait, or correct its name.", event);
  } else if (program_[record].thread != call.thread && call.thread != kMainThread &&
             program_[record].thread != kMainThread) {
    problem->message =
        fmt::format("{}, which {} may not have recorded yet on {}; the wait then does nothing.",
                    start, name(actorAt(record)), program_[program_[record].thread].name);
    problem->fix = "Signal a flag after the record, and await it before the wait.";
  } else {
    problem->message = fmt::format(
        "{} before {} records it, so it does nothing: a wait binds to the latest record at the "
        "time of the call.",
        start, name(actorAt(record)));
    problem->fix =
        "Issue the wait after the record. In a loop, leave it out of the first round with 'when'.";
  }
}

void ProblemList::timerMissesWork(CallPosition stop, CallPosition work) {
  if (Problem* problem = add(ProblemKind::TimerMissesWork, actorAt(stop), actorAt(work))) {
    problem->message = fmt::format(
        "The timer {} can stop before {} has ended {}, so it times the calls and not the work.",
        name(actorAt(stop)), name(actorAt(work)), where(actorAt(work)));
    problem->fix = fmt::format(
        "End the timer's steps with '{}', and likewise for any other stream that it uses.",
        syncFor(program_[work], program_[stop], program_));
  }
}

}  // namespace streamscope::check
