#include "core/3_trace/races/program_order.h"

#include <numeric>
#include <random>
#include <set>

#include <fmt/core.h>
#include <gmock/gmock.h>

namespace streamscope::races {
namespace {

class ProgramRaces : public testing::Test {
 protected:
  using Stream = ProgramOrder::StreamNumber;

  static Footprint touching(Touch touch, Address start = 0, Bytes size = 64) {
    return {Access::to(touch, {start, size})};
  }

  Origin named(std::string_view label) { return {.correlation = ++calls, .label = label}; }

  WorkPtr run(Stream stream, std::string_view label, Footprint footprint) {
    WorkPtr work = order.issue(stream, named(label));
    finder.give(work, std::move(footprint));
    return work;
  }

  void join(Stream from, Stream to) { order.mark(to, std::array{order.mark(from)}); }

  /// A query about work that has ended.
  bool hearsYes(const WorkPtr& work) {
    const bool isYes = !order.withholdsYes({&work, 1});
    order.hostWaitsFor({isYes ? work : nullptr});
    return isYes;
  }

  /// Those since the last time: "first/second bytes", with "xN" for repeats and "?" if not certain.
  std::string races() {
    finder.endRound();
    finder.endRound();
    activity::Records records;
    finder.tally().takeInto(records);
    std::set<std::string> sorted;
    for (const activity::Race& race : records.races) {
      lastKind = race.kind;
      sorted.insert(fmt::format("{}/{} {}{}{};", records.names[race.racers[0].name],
                                records.names[race.racers[1].name], race.bytes,
                                race.count > 1 ? fmt::format(" x{}", race.count) : "",
                                race.basis == Basis::Recorded ? "" : "?"));
    }
    return std::accumulate(sorted.begin(), sorted.end(), std::string());
  }

  RaceFinder finder;
  ProgramOrder order{finder};
  Stream legacy = order.addStream(StreamKind::Legacy, 1);
  Stream blocking = order.addStream(StreamKind::Blocking, 1);
  Stream a = order.addStream(StreamKind::NonBlocking, 1);
  Stream b = order.addStream(StreamKind::NonBlocking, 1);
  std::uint32_t calls = 0;
  RaceKind lastKind{};
};

TEST_F(ProgramRaces, NeedAWriteOrAnAtomicAgainstAPlainAccess) {
  Address place = 0;
  for (const auto& [first, second, isRace] : {std::tuple(Touch::Read, Touch::Read, false),
                                              {Touch::Read, Touch::Write, true},
                                              {Touch::Write, Touch::Write, true},
                                              {Touch::Update, Touch::Update, false},
                                              {Touch::Update, Touch::Read, true},
                                              {Touch::Write, Touch::Update, true},
                                              {Touch::Read, Touch::Free, true},
                                              {Touch::Poll, Touch::Write, false}}) {
    run(a, "a", touching(first, place += 1000));
    run(b, "b", touching(second, place));
    EXPECT_EQ(races(), isRace ? "a/b 64;" : "") << nameOf(first) << " and " << nameOf(second);
  }
}

TEST_F(ProgramRaces, AreFoldedAndCounted) {
  for (int round = 0; round < 3; ++round) {
    run(a, "fill", touching(Touch::Write, 0, 100));
    run(b, "neighbour", touching(Touch::Write, 100, 100));
    run(b, "use", touching(Touch::Read, 90, 100));
    join(b, a);
  }
  EXPECT_EQ(races(), "fill/use 10 x3;");
}

TEST_F(ProgramRaces, TheCountIsTheSameHoweverLateTheFootprintsAre) {
  for (const std::size_t lag : {0U, 1U, 2U, 8U}) {
    std::deque<WorkPtr> running;
    for (std::size_t round = 0; round < 8 + lag; ++round) {
      if (round < 8) {
        run(a, "upload", touching(Touch::Write));
        join(a, b);
        running.push_back(order.issue(b, named("use")));
      }
      if (round >= lag) {
        finder.give(running.front(), touching(Touch::Read));
        running.pop_front();
      }
    }
    order.hostWaitsFor(order.lastIn(1));
    EXPECT_EQ(races(), "use/upload 64 x7;") << lag;
  }
}

TEST_F(ProgramRaces, TheLegacyStreamOrdersOnlyBlockingStreams) {
  run(blocking, "before", touching(Touch::Write));
  run(legacy, "legacy", touching(Touch::Write));
  run(blocking, "after", touching(Touch::Read));
  EXPECT_EQ(races(), "");
  run(a, "apart", touching(Touch::Read));
  EXPECT_EQ(races(), "before/apart 64;legacy/apart 64;");
}

TEST_F(ProgramRaces, ASyncOrdersOnlyWhatItWaitedFor) {
  const WorkPtr awaited = run(a, "awaited", touching(Touch::Write, 0));
  run(a, "later", touching(Touch::Write, 64));
  order.hostWaitsFor({awaited});
  run(b, "use", touching(Touch::Read, 0, 128));
  EXPECT_EQ(races(), "later/use 64;");
}

TEST_F(ProgramRaces, AQueryHearsNoOnceForEachStream) {
  const WorkPtr inA = order.mark(a);
  const WorkPtr inB = order.mark(b);
  EXPECT_FALSE(hearsYes(inA));
  EXPECT_FALSE(hearsYes(inB));
  EXPECT_TRUE(hearsYes(inA));
  EXPECT_TRUE(hearsYes(inB));
  EXPECT_TRUE(hearsYes(order.lastOf(blocking))) << "it has had no work";
}

TEST_F(ProgramRaces, AQueryAboutWhatTheHostHasWaitedForHearsYes) {
  const WorkPtr event = order.mark(a);
  order.hostWaitsFor({order.mark(b, std::array{event})});
  EXPECT_TRUE(hearsYes(event));

  const WorkPtr unharvested = order.issue(a, named("kernel"));
  order.hostWaitsFor({order.mark(a)});
  EXPECT_TRUE(hearsYes(unharvested));
}

TEST_F(ProgramRaces, ALoopThatAsksOnlyAboutNewWorkHearsYesEveryOtherTime) {
  for (int round = 0; round < 6; ++round) {
    EXPECT_EQ(hearsYes(order.mark(a)), round % 2 == 1) << round;
  }
}

TEST_F(ProgramRaces, AnAllocatorThatStopsAtTheFirstNoKeepsUp) {
  std::deque<WorkPtr> freed;
  for (int allocation = 0; allocation < 100; ++allocation) {
    for (const Stream stream : {a, b, a, b, a}) {
      freed.push_back(order.mark(stream));
    }
    while (!freed.empty() && hearsYes(freed.front())) {
      freed.pop_front();
    }
    ASSERT_LE(freed.size(), 15U) << allocation;
  }
}

TEST_F(ProgramRaces, EventsOfAContextCoverAllItsStreams) {
  run(a, "a", touching(Touch::Write));
  order.holdAllIn(1, order.lastIn(1));
  run(b, "b", touching(Touch::Write));
  EXPECT_EQ(races(), "");
}

TEST_F(ProgramRaces, AKernelThatGoesOnHoldsUpOnlyItsFollowers) {
  const WorkPtr resident = order.issue(a, named("resident"));
  run(a, "follower", touching(Touch::Write, 0));
  run(b, "one", touching(Touch::Write, 0));
  run(legacy, "other", touching(Touch::Read, 0));
  EXPECT_EQ(races(), "one/other 64;");
  finder.giveFresh(resident, {}, false);
  EXPECT_EQ(races(), "follower/one 64;follower/other 64;");
}

TEST_F(ProgramRaces, AFlagHandsDataOverWhicheverFootprintComesFirst) {
  for (const bool pollerIsFirst : {false, true}) {
    const WorkPtr poller = order.issue(b, named("poller"));
    run(b, "consumer", touching(Touch::Read));
    run(a, "producer", touching(Touch::Write));
    const WorkPtr setter = order.issue(a, named("setter"));
    for (const bool isPoller : {pollerIsFirst, !pollerIsFirst}) {
      finder.giveFresh(isPoller ? poller : setter,
                       touching(isPoller ? Touch::Poll : Touch::Update, 500, 4), false);
      finder.endRound();
    }
    EXPECT_EQ(races(), "");
    order.hostWaitsFor(order.lastIn(1));
  }
}

TEST_F(ProgramRaces, WhatFollowsAPollerFollowsASetterThatEndsLater) {
  const WorkPtr setter = order.issue(a, named("setter"));
  run(b, "poller", touching(Touch::Poll, 500, 4));
  run(b, "consumer", touching(Touch::Read));
  run(legacy, "stranger", touching(Touch::Read));
  finder.give(setter, {Access::to(Touch::Write, {0, 64}), Access::to(Touch::Update, {500, 4})});
  EXPECT_EQ(races(), "setter/stranger 64;");
}

TEST_F(ProgramRaces, ASwapStillRacesWithAPlainWrite) {
  run(a, "reset", touching(Touch::Write));
  run(b, "swap", {Access::to(Touch::Poll, {0, 4}), Access::to(Touch::Update, {0, 4})});
  EXPECT_EQ(races(), "reset/swap 4;");
}

TEST_F(ProgramRaces, AGuessIsOnlyPossibleAndHidesNoExactAccess) {
  run(a, "exact", touching(Touch::Write));
  run(a, "guess", {{Touch::Write, 0, 4096, false}});
  run(b, "use", touching(Touch::Read));
  EXPECT_EQ(races(), "exact/use 64;guess/use 64?;");
}

TEST_F(ProgramRaces, FreedMemoryStartsAfresh) {
  run(a, "old", touching(Touch::Write, 0, 128));
  finder.forget(0, 64);
  run(b, "new", touching(Touch::Write, 0, 128));
  EXPECT_EQ(races(), "old/new 64;");
}

TEST_F(ProgramRaces, ADependentLaunchThatSkipsItsWaitRacesWithItsPrimaryOnly) {
  finder.give(order.issueKernel(a, named("earlier"), false), touching(Touch::Write, 0));
  finder.give(order.issueKernel(a, named("primary"), false), touching(Touch::Write, 64));
  finder.give(order.issueKernel(a, named("dependent"), true), touching(Touch::Read, 0, 128));
  run(a, "later", touching(Touch::Write, 0, 128));
  EXPECT_EQ(races(), "primary/dependent 64;");
  EXPECT_EQ(lastKind, RaceKind::DependentLaunch);
}

TEST_F(ProgramRaces, OnlyTheBranchesOfAGraphRace) {
  GraphShape graph;
  for (std::size_t join = graph.add({}); graph.nodes().size() < 100;) {
    const std::size_t left = graph.add({join});
    join = graph.add({left, graph.add({join})});
  }
  EXPECT_EQ(graph.ends().size(), 2);
  for (int launch = 0; launch < 2; ++launch) {
    const std::vector<ProgramOrder::NodeFacts> facts(100, {named("node")});
    for (const WorkPtr& node : order.launch(a, graph, facts)) {
      finder.give(node, touching(Touch::Write));
    }
  }
  run(a, "after", touching(Touch::Write));
  EXPECT_EQ(races(), "node/node 64 x66;");
  EXPECT_EQ(lastKind, RaceKind::WithinGraph);
}

TEST_F(ProgramRaces, AGraphRacesAtItsLaunchAndItsNodesWithEachOtherAtTheirOwnLines) {
  constexpr FrameId kLaunch(1);
  constexpr FrameId kLeft(2);
  constexpr FrameId kRight(3);
  GraphShape graph;
  graph.add({});
  graph.add({});
  const std::vector<ProgramOrder::NodeFacts> facts{
      {{.correlation = 9, .label = "left", .stack = kLaunch, .nodeStack = kLeft}},
      {{.correlation = 9, .label = "right", .stack = kLaunch, .nodeStack = kRight}}};
  const std::vector<WorkPtr> nodes = order.launch(a, graph, facts);
  finder.give(nodes[0], touching(Touch::Write, 0, 128));
  finder.give(nodes[1], touching(Touch::Read, 0));
  run(b, "outside", touching(Touch::Read, 64));
  activity::Records records;
  finder.tally().takeInto(records);
  std::vector<std::pair<FrameId, FrameId>> stacks;
  stacks.reserve(records.races.size());
  for (const activity::Race& race : records.races) {
    stacks.emplace_back(race.racers[0].stack, race.racers[0].nodeStack);
  }
  EXPECT_THAT(stacks, testing::UnorderedElementsAre(std::pair(kLeft, FrameId()),
                                                    std::pair(kLaunch, kLeft)));
}

TEST_F(ProgramRaces, AStreamIsUsedAgainOnlyOnceTheHostHasWaitedForIt) {
  const WorkPtr last = run(a, "last", touching(Touch::Write));
  order.retire(a);
  EXPECT_NE(order.addStream(StreamKind::NonBlocking, 1), a);
  order.hostWaitsFor({last});
  EXPECT_EQ(order.addStream(StreamKind::NonBlocking, 1), a);
}

TEST_F(ProgramRaces, OldWorkIsLetGo) {
  const std::weak_ptr<Work> plain = run(a, "plain", touching(Touch::Write));
  const std::weak_ptr<Work> gather = run(a, "gather", {Access::to(Touch::Read, {1000, 1, 2, 2})});
  for (Bytes round = 1; round < 100'000; ++round) {
    run(a, "plain", touching(Touch::Write));
    run(a, "gather", {Access::to(Touch::Read, {1000 + round, 1, 2, 2})});
  }
  EXPECT_TRUE(plain.expired());
  EXPECT_TRUE(gather.expired());
}

/// Footprints come in a random order, and are set against the transitive closure of all waits.
TEST_F(ProgramRaces, AreFoundIfAndOnlyIfThereIsNoPath) {
  std::mt19937 random(1);  // NOLINT(cert-msc32-c,cert-msc51-cpp): the same cases every time.
  constexpr std::size_t kOps = 8;
  int racy = 0;
  for (int round = 0; round < 1000; ++round) {
    const std::array streams{a, b, blocking};
    std::array<unsigned, 3> before{};  // One bit for each operation.
    std::vector<std::pair<WorkPtr, Access>> ops;
    bool hasRace = false;
    while (ops.size() < kOps) {
      const std::size_t own = random() % 3;
      if (const std::size_t other = random() % 4; other < 3) {
        join(streams.at(other), streams.at(own));
        before.at(own) |= before.at(other);
      }
      const Access access = Access::to(random() % 2 == 0 ? Touch::Write : Touch::Read,
                                       {random() % 60, 1 + random() % 4, 1 + random() % 3, 8});
      for (std::size_t each = 0; each < ops.size(); ++each) {
        const Access& theirs = ops[each].second;
        hasRace |= (before.at(own) >> each & 1U) == 0 && conflict(access.touch, theirs.touch) &&
                   overlap(access, theirs);
      }
      before.at(own) |= 1U << ops.size();
      ops.emplace_back(order.issue(streams.at(own), named("op")), access);
    }
    order.hostWaitsFor(order.lastIn(1));
    std::ranges::shuffle(ops, random);
    for (const auto& [work, access] : ops) {
      finder.give(work, {access});
    }
    ASSERT_EQ(!races().empty(), hasRace) << round;
    racy += hasRace ? 1 : 0;
  }
  EXPECT_THAT(racy, testing::AllOf(testing::Gt(200), testing::Lt(800)));
}

}  // namespace
}  // namespace streamscope::races
