#include "core/3_trace/races/program_order.h"

#include <algorithm>
#include <limits>
#include <utility>

namespace streamscope::races {

std::size_t GraphShape::add(std::vector<std::size_t> predecessors) {
  check::Clock clock;
  for (const std::size_t earlier : predecessors) {
    clock.join(clocks_[earlier]);
  }
  const auto end = std::ranges::find_if(
      ends_, [&](std::size_t last) { return clock.covers(clocks_[last].moment()); });
  const auto branch = static_cast<std::uint32_t>(end - ends_.begin());
  clock.advanceTo({branch, static_cast<std::uint32_t>(nodes_.size() + 1)});
  ends_.resize(std::max<std::size_t>(ends_.size(), branch + 1));
  ends_[branch] = nodes_.size();
  clocks_.push_back(std::move(clock));
  nodes_.push_back({std::move(predecessors), branch});
  return ends_[branch];
}

ProgramOrder::StreamNumber ProgramOrder::addStream(StreamKind kind, std::uint64_t context) {
  const auto spare = std::ranges::find_if(retired_, [&](StreamNumber number) {
    const Stream& old = streams_[number];
    return old.kind == kind && old.context == context &&
           (!old.last || finder_.knownToHost().covers(old.last->epoch));
  });
  if (spare != retired_.end()) {
    const StreamNumber number = *spare;
    retired_.erase(spare);
    return number;
  }
  rules_.addStream(kind, context);
  streams_.push_back({kind, context, finder_.addChain()});
  return streams_.size() - 1;
}

void ProgramOrder::retire(StreamNumber stream) {
  retired_.push_back(stream);
}

WorkPtr ProgramOrder::issue(StreamNumber stream, const Origin& origin,
                            std::span<const WorkPtr> awaited) {
  Stream& own = streams_[stream];
  std::vector<WorkPtr> predecessors;
  for (const StreamOrder::Predecessor earlier : rules_.issue(stream, stream)) {
    predecessors.push_back(streams_[earlier.item].last);
  }
  predecessors.insert(predecessors.end(), awaited.begin(), awaited.end());
  if (std::exchange(own.host, host_) != host_) {
    predecessors.push_back(host_);
  }
  if (const auto hold = holds_.find(own.context); hold != holds_.end()) {
    predecessors.push_back(hold->second.last);
  }
  own.endsWithKernel = false;
  return own.last = finder_.add(own.chain, predecessors, origin);
}

WorkPtr ProgramOrder::issueKernel(StreamNumber stream, const Origin& origin, bool skipsWait) {
  Stream& own = streams_[stream];
  const WorkPtr overtaken =
      skipsWait && own.endsWithKernel && own.host == host_ ? own.last : nullptr;
  issue(stream, origin)->overtaken = overtaken;
  own.endsWithKernel = true;
  return own.last;
}

WorkPtr ProgramOrder::mark(StreamNumber stream, std::span<const WorkPtr> awaited) {
  WorkPtr work = issue(stream, {}, awaited);
  finder_.give(work, {});
  return work;
}

std::vector<WorkPtr> ProgramOrder::launch(StreamNumber stream, const GraphShape& graph,
                                          std::span<const NodeFacts> facts,
                                          const WorkPtr& awaited) {
  std::vector<std::uint32_t>& branches = streams_[stream].branches;
  while (branches.size() < graph.ends().size()) {
    branches.push_back(finder_.addChain());
  }
  const WorkPtr start = mark(stream, {&awaited, 1});
  std::vector<WorkPtr> works;
  std::vector<WorkPtr> earlier;
  for (const GraphShape::Node& node : graph.nodes()) {
    const NodeFacts& own = facts[works.size()];
    earlier = own.awaited;
    earlier.push_back(node.predecessors.empty() ? start : nullptr);
    for (const std::size_t each : node.predecessors) {
      earlier.push_back(works[each]);
    }
    works.push_back(finder_.add(branches[node.branch], earlier, own.origin));
    works.back()->overtaken =
        own.skipsWait && node.predecessors.size() == 1 ? earlier.back() : nullptr;
  }
  earlier.clear();
  for (const std::size_t end : graph.ends()) {
    earlier.push_back(works[end]);
  }
  mark(stream, earlier);
  return works;
}

std::vector<WorkPtr> ProgramOrder::lastIn(std::uint64_t context) const {
  std::vector<WorkPtr> works;
  for (const Stream& stream : streams_) {
    if (stream.context == context && stream.last) {
      works.push_back(stream.last);
    }
  }
  return works;
}

void ProgramOrder::holdAllIn(std::uint64_t context, std::span<const WorkPtr> awaited) {
  const auto [known, isNew] = holds_.try_emplace(context);
  Hold& hold = known->second;
  hold.chain = isNew ? finder_.addChain() : hold.chain;
  std::vector<WorkPtr> predecessors(awaited.begin(), awaited.end());
  predecessors.push_back(hold.last);
  finder_.give(hold.last = finder_.add(hold.chain, predecessors), {});
}

void ProgramOrder::hostWaitsFor(std::vector<WorkPtr> works) {
  std::erase_if(works, [this](const WorkPtr& work) {
    return !work || finder_.knownToHost().covers(work->epoch);
  });
  if (!works.empty()) {
    works.push_back(host_);
    finder_.give(host_ = finder_.add(0, works), {});
  }
}

bool ProgramOrder::withholdsYes(std::span<const WorkPtr> works) {
  constexpr auto kWhicheverIsNext = std::numeric_limits<std::uint32_t>::max();
  if (host_ && !host_->isSettled) {
    return false;  // The host may have waited for it.
  }
  bool withholds = false;
  for (const WorkPtr& work : works) {
    if (work && !finder_.knownToHost().covers(work->epoch)) {
      std::uint32_t& answered = answered_[work->epoch.chain];
      if (answered == kWhicheverIsNext) {
        answered = finder_.lastTickOf(work->epoch.chain);
      } else if (answered < work->epoch.tick) {
        answered = kWhicheverIsNext;
        withholds = true;
      }
    }
  }
  return withholds;
}

}  // namespace streamscope::races
