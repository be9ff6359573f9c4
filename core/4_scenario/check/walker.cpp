#include "core/4_scenario/check/walker.h"

namespace streamscope::check {
namespace {

using namespace program;
using Reason = Stall::Reason;
using sim::Task;

bool givesWork(const program::Call& call) {
  return call.stream && !call.is<Sync, Query, Persist>();
}

/// One for its start, and one for each round.
std::uint32_t ticksOf(const program::Call& call) {
  return 1 + (call.is<Kernel>() ? call.as<Kernel>()->rounds : 1);
}

bool skipsWait(const program::Call& call) {
  return call.is<Kernel>() && call.as<Kernel>()->dependence == Dependence::SkipsWait;
}

void tick(Clock& clock) {
  clock.advanceTo({clock.moment().chain, clock.moment().tick + 1});
}

}  // namespace

Walker::Walker(const Program& program, Certainty certainty, Schedule schedule, Observer& observer)
    : program_(program),
      certainty_(certainty),
      schedule_(schedule),
      observer_(observer),
      flags_(agenda_, program.flags.size(), 0),
      signals_(program.flags.size()),
      roster_(program),
      lanes_(program),
      events_(program.events.size(), observer),
      hostTicks_(program.threads.size()),
      hasSkippedWaits_(certainty == Certainty::Guaranteed &&
                       hasKernel(program,
                                 [](const Kernel& kernel) {
                                   return kernel.dependence == Dependence::SkipsWait;
                                 })),
      loading_(program.devices),
      finished_(program.calls.size()),
      inCall_(program.threads.size()) {}

std::optional<sim::Hang> Walker::walk() {
  Clock host;
  agenda_.spawn(runThread(0, program_.calls.size(), host));
  while (agenda_.step()) {
  }
  return flags_.hang();
}

Task Walker::runThread(std::size_t begin, std::size_t end, Clock& host) {
  for (std::size_t position = begin; position < end; ++position) {
    const program::Call& call = program_.calls[position];
    const std::uint32_t chain = certainty_ == Certainty::Possible ? 0 : call.thread.value();
    host.advanceTo({chain, ++hostTicks_[chain]});
    inCall_[call.thread.value()] = CallPosition(position);
    if (const Fork* fork = call.as<Fork>()) {
      co_await runFork(*fork, host);
      position = fork->joinPosition() - 1;
    } else {
      co_await makeCall(CallPosition(position), host);
    }
    inCall_[call.thread.value()] = {};
    co_await agenda_.after(1);  // All that can go on does so before the next call.
  }
}

Task Walker::runFork(const Fork& fork, Clock& host) {
  const std::size_t count = fork.branches.size();
  const Nanos turn =
      schedule_.sideBySide ? 0 : fork.joinPosition() - fork.branches.front().begin + 1;
  std::vector<Clock> clocks(count, host);
  sim::Counter ended;
  for (std::size_t i = 0; i < count; ++i) {
    const std::size_t which = schedule_.reversed ? count - 1 - i : i;
    agenda_.spawn(
        runBranch(fork.branches[which], turn * static_cast<Nanos>(i), clocks[which], ended));
  }
  co_await ended.reached(count);
  for (const Clock& clock : clocks) {
    host.join(clock);
  }
}

Task Walker::runBranch(Fork::Branch branch, Nanos delay, Clock& host, sim::Counter& ended) {
  co_await agenda_.after(delay);
  co_await runThread(branch.begin, branch.end, host);
  ended.increment(agenda_);
}

Task Walker::makeCall(CallPosition position, Clock& host) {
  const program::Call& call = program_[position];
  const HostWait wait = hostWaitOf(call, program_, certainty_);
  if (wait == HostWait::EarlierWork) {
    const WorkPtr reached = issue(position, host, true);
    co_await reached->done.opened();
    host.join(reached->clock);
    host.advanceTo({host.moment().chain, ++hostTicks_[host.moment().chain]});
  }
  if (givesWork(call)) {
    const WorkPtr work = issue(position, host);
    if (wait == HostWait::Completion) {
      co_await work->done.opened();
      host.join(work->clock);
    }
    co_return;
  }
  if (call.is<Sync>() || wait == HostWait::Device) {
    const auto sync = awaitedBy_.emplace(position, syncedBy(position, host)).first;
    for (const Work::Dependency& dependency : sync->second) {
      co_await dependency.on->done.opened();
      host.join(dependency.on->clock);
    }
    awaitedBy_.erase(sync);
  } else if (const auto* spin = call.as<Await>()) {
    co_await await(spin->flag, spin->count, position, host);
  } else if (const auto* raise = call.as<Signal>()) {
    signal(raise->flag, host);
  }
  observer_.called({position, call, issued_++, host}, {});
  finished_[position.value()] = true;
}

Walker::Dependencies Walker::syncedBy(CallPosition position, const Clock& host) {
  const program::Call& call = program_[position];
  const Sync* const sync = call.as<Sync>();
  if (sync != nullptr && sync->event) {
    WorkPtr record = events_.bind(sync->event, host, position);
    return record ? Dependencies{{std::move(record), Reason::Event}} : Dependencies();
  }
  if (!call.stream) {
    return lanes_.unsynced(host, [&](const program::Stream& stream) {
      return sync == nullptr || sync->device.value_or(stream.device) == stream.device;
    });
  }
  const program::Stream& synced = program_[call.stream];
  if (synced.kind == StreamKind::Legacy && certainty_ == Certainty::Possible) {
    return lanes_.unsynced(host, [&](const program::Stream& stream) {
      return &stream == &synced ||
             (stream.device == synced.device && waitsFor(synced.kind, stream.kind));
    });
  }
  return lanes_.lastIn(host, call.stream);
}

WorkPtr Walker::issue(CallPosition position, const Clock& caller, bool empty) {
  const program::Call& call = program_[position];
  Lanes::Lane& lane = lanes_.laneOf(caller, call.stream);
  const bool keepEarlier = caller.moment().chain != kMainThread.value();
  auto work = std::make_shared<Work>(Work{position, lane.chain});
  Dependencies loads;
  if (certainty_ == Certainty::Possible) {
    followColdKernels(call, caller, work, loads);
  }
  Dependencies dependencies = lanes_.issue(caller, lane, work, keepEarlier);
  dependencies.insert(dependencies.end(), loads.begin(), loads.end());
  if (const auto* record = call.as<Record>()) {
    events_.record(record->event, caller, work, keepEarlier);
  } else if (const auto* wait = call.as<Wait>()) {
    if (WorkPtr bound = events_.bind(wait->event, caller, position)) {
      dependencies.push_back({std::move(bound), Reason::Event});
    }
  }
  const Epoch first{lane.chain, lane.ticks + 1};
  lane.ticks += empty ? 1 : ticksOf(call);
  if (!empty) {
    observer_.called({position, call, issued_, caller}, {lane.chain, lane.ticks});
  }
  if (!empty && !program_.flags.empty() && call.is<Kernel, LaunchGraph, WriteValue>()) {
    signallers_[position] = work;
  }
  agenda_.spawn(runWork(work, std::move(dependencies), caller, first, issued_++, empty));
  return work;
}

/// Loading a kernel may wait for all work on its GPU, and hold up all that is issued after it.
void Walker::followColdKernels(const program::Call& call, const Clock& host, const WorkPtr& work,
                               Dependencies& dependencies) {
  const std::uint32_t device = program_[call.stream].device;
  WorkPtr& loading = loading_[device];
  if (call.is<Kernel>() && call.as<Kernel>()->cold) {
    Dependencies running = lanes_.unsynced(
        host, [&](const program::Stream& stream) { return stream.device == device; });
    for (Work::Dependency& each : running) {
      each.reason = Reason::Loading;
    }
    loading = std::make_shared<Work>(Work{work->position, lanes_.newChain()});
    agenda_.spawn(runWork(loading, std::move(running), host, {loading->chain, 1}, 0, true));
  }
  if (loading && !loading->done.isOpen()) {
    dependencies.push_back({loading, Reason::Loading});
  }
}

Task Walker::runWork(WorkPtr work, Dependencies dependencies, Clock issuer, Epoch first,
                     std::uint32_t issueNumber, bool empty) {
  Clock& clock = work->clock;
  const program::Call& call = program_[work->position];
  for (const Work::Dependency& dependency : dependencies) {
    work->waitingFor = &dependency;
    co_await dependency.on->done.opened();
    if (&dependency == dependencies.data()) {
      clock = dependency.on->clock;
    } else {
      clock.join(dependency.on->clock);
    }
    if (hasSkippedWaits_) {
      work->beforeTrigger.join(dependency.reason == Reason::StreamOrder &&
                                       program_[dependency.on->position].stream == call.stream
                                   ? dependency.on->beforeTrigger
                                   : dependency.on->clock);
    }
  }
  work->waitingFor = nullptr;
  dependencies.clear();
  clock.advanceTo(first);
  clock.join(issuer);
  if (hasSkippedWaits_ && call.is<Kernel>() && !skipsWait(call)) {
    work->beforeTrigger = clock;
  } else if (hasSkippedWaits_) {
    work->beforeTrigger.join(issuer);
  }
  if (!empty) {
    const Moment moment{work->position, call, issueNumber, clock};
    if (call.is<LaunchGraph>()) {
      co_await runGraph(moment, clock);
    } else if (hasSkippedWaits_ && skipsWait(call)) {
      co_await runAhead(moment, work->beforeTrigger, clock);
    } else {
      co_await runAction(moment, clock);
    }
    finished_[work->position.value()] = true;
    signallers_.erase(work->position);
  }
  if (hasSkippedWaits_ && !call.is<Kernel, Record, Wait>()) {
    work->beforeTrigger = clock;
  }
  work->done.open(agenda_);
}

Task Walker::runAction(Moment moment, Clock& clock) {
  if (collectiveOf(moment.call, program_) != nullptr) {
    return runCollective(moment, clock);
  }
  return runRounds(moment, clock);
}

/// Its stream's chain would order it after its primary, so it takes another. Those are reused in
/// turn, which hides a race only between two such kernels that are that far apart.
Task Walker::runAhead(Moment moment, Clock start, Clock& clock) {
  constexpr std::size_t kMostChains = 64;
  std::deque<Epoch>& chains = chainsAhead_[clock.moment().chain];
  if (chains.size() < kMostChains) {
    chains.push_front({lanes_.newChain(), 0});
  }
  const Epoch last = chains.front();
  chains.pop_front();
  chains.push_back({last.chain, last.tick + ticksOf(moment.call)});
  start.advanceTo({last.chain, last.tick + 1});
  const Moment ahead{moment.position, moment.call, moment.issueNumber, start};
  co_await runRounds(ahead, start);
  clock.advanceTo({clock.moment().chain, clock.moment().tick + ticksOf(moment.call) - 1});
  clock.join(start);
}

Task Walker::runRounds(Moment moment, Clock& clock) {
  const auto* const kernel = moment.call.as<Kernel>();
  observer_.started(moment);
  if (const auto* wait = moment.call.as<WaitValue>()) {
    co_await await(wait->flag, wait->count, moment.position, clock);
  } else if (const auto* write = moment.call.as<WriteValue>()) {
    signal(write->flag, clock);
  }
  for (std::uint32_t round = 1; round < ticksOf(moment.call); ++round) {
    if (kernel != nullptr && kernel->awaited) {
      co_await await(kernel->awaited, round, moment.position, clock);
    }
    tick(clock);
    observer_.worked(moment);
    if (kernel != nullptr && kernel->signalled) {
      signal(kernel->signalled, clock);
    }
  }
}

/// Its end comes after every member's start. It can touch its own memory at any time in between.
Task Walker::runCollective(Moment moment, Clock& clock) {
  const std::optional<std::uint32_t> number = roster_.enter(moment.call);
  if (!number) {
    co_await sim::forEver();
    co_return;
  }
  signal(entryFlagOf(moment.call, program_), clock);
  co_await runRounds(moment, clock);
  const Communicator& communicator = program_[collectiveOf(moment.call, program_)->communicator];
  for (const Index<Flag> member : communicator.members) {
    co_await await(member, *number, moment.position, clock);
  }
}

struct Walker::GraphRun {
  const Graph& graph;
  Moment launch;
  std::vector<Clock> clocks;
  std::vector<Clock> beforeTriggers;  ///< As in `Work`.
  std::vector<sim::Gate> ended;
};

Task Walker::runGraph(Moment launch, Clock& clock) {
  const Graph& graph = program_[launch.call.as<LaunchGraph>()->graph];
  GraphRun run{graph, launch, std::vector(graph.nodes.size(), clock),
               std::vector<Clock>(hasSkippedWaits_ ? graph.nodes.size() : 0),
               std::vector<sim::Gate>(graph.nodes.size())};
  for (std::size_t node = 0; node < graph.nodes.size(); ++node) {
    agenda_.spawn(runNode(run, node));
  }
  for (sim::Gate& node : run.ended) {
    co_await node.opened();
  }
  for (const Clock& node : run.clocks) {
    clock.join(node);
  }
  tick(clock);
}

/// Nodes that were captured on one stream are in order, from launch to launch too: a chain.
Task Walker::runNode(GraphRun& run, std::size_t node) {
  const program::Call& call = run.graph.nodes[node].call;
  Clock& clock = run.clocks[node];
  for (const std::uint32_t earlier : run.graph.nodes[node].after) {
    co_await run.ended[earlier].opened();
    clock.join(run.clocks[earlier]);
  }
  const auto [lane, isNew] =
      graphLanes_.try_emplace({run.launch.clock.moment().chain, call.stream});
  Epoch& last = lane->second;
  last.chain = isNew ? lanes_.newChain() : last.chain;
  clock.advanceTo({last.chain, last.tick + 1});
  last.tick += ticksOf(call);
  const Moment moment{run.launch.position, call, run.launch.issueNumber, clock};
  const bool runsAhead = hasSkippedWaits_ && skipsWait(call);
  if (hasSkippedWaits_) {
    run.beforeTriggers[node] =
        runsAhead ? run.beforeTriggers[run.graph.nodes[node].after.front()] : clock;
  }
  Task action =
      runsAhead ? runAhead(moment, run.beforeTriggers[node], clock) : runAction(moment, clock);
  co_await action;
  run.ended[node].open(agenda_);
}

void Walker::signal(Index<Flag> flag, const Clock& clock) {
  std::vector<Clock>& earlier = signals_[flag.value()];
  Clock all = clock;
  if (!earlier.empty()) {
    all.join(earlier.back());
  }
  earlier.push_back(std::move(all));
  flags_.signal(flag);
}

Task Walker::await(Index<Flag> flag, std::uint32_t count, CallPosition waiter, Clock& clock) {
  co_await flags_.await(flag, count, waiter);
  clock.join(signals_[flag.value()][count - 1]);
}

}  // namespace streamscope::check
