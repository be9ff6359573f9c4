// What a trace knows as data: its processes' ranks, hosts and clocks, how its ranges nest, and the
// kinds of its warnings.

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "core/3_trace/excerpt.h"
#include "core/3_trace/files/sstrace.h"
#include "core/3_trace/merge.h"
#include "core/4_ingest/open_trace.h"
#include "core/6_experiment/export/export.h"
#include "tests/support/support.h"

namespace streamscope::test {
namespace {

using testing::ElementsAre;

Trace importedRank(int rank, std::string_view host) {
  const Folder folder;
  return openTrace(folder.with("rank.json", fmt::format(R"({{
    "schemaVersion": 1, "host_name": "{}", "distributedInfo": {{"rank": {}}},
    "baseTimeNanoseconds": 1700000000000000000,
    "traceEvents": [
      {{"ph": "X", "cat": "user_annotation", "name": "step", "pid": 9, "tid": 9, "ts": 50, "dur": 100}},
      {{"ph": "X", "cat": "cpu_op", "name": "early", "pid": 9, "tid": 9, "ts": 50, "dur": 10}},
      {{"ph": "X", "cat": "cpu_op", "name": "elsewhere", "pid": 9, "tid": 10, "ts": 65, "dur": 1}},
      {{"ph": "X", "cat": "cpu_op", "name": "late", "pid": 9, "tid": 9, "ts": 100, "dur": 40}},
      {{"ph": "X", "cat": "cpu_op", "name": "inner", "pid": 9, "tid": 9, "ts": 110, "dur": 5}},
      {{"ph": "X", "cat": "kernel", "name": "k", "pid": 0, "tid": 7, "ts": 60, "dur": 80}}]}})",
                                                        host, rank)));
}

/// "inner in late", or only the name of a range with no parent.
std::vector<std::string> nestingOf(const Trace& trace) {
  std::vector<std::string> lines;
  for (const RangeId id : trace.ranges.ids()) {
    const Range range = trace.ranges[id];
    std::string& line = lines.emplace_back(trace.strings[range.name]);
    if (range.parent) {
      line += fmt::format(" in {}", trace.strings[trace.ranges[range.parent].name]);
    }
  }
  return lines;
}

TEST(TraceFacts, AProcessHasARankAHostAndAClockOriginInEveryFormat) {
  const Folder folder;
  for (const char* name : {"saved.sstrace", "saved.json"}) {
    exportData(importedRank(3, "secret-node"), {}, folder / name);
    const Trace trace = openTrace(folder / name);
    const Process process = trace.processes[ProcessId(0)];
    EXPECT_EQ(process.rank, Rank(3)) << name;
    EXPECT_EQ(process.host, HostId(0)) << name;
    EXPECT_EQ(process.clockOrigin, 1'700'000'000'000'050U) << name;
    EXPECT_THAT(trace.hostNames, testing::IsEmpty()) << name;
  }
  EXPECT_THAT(contentsOf(folder / "saved.json"), Not(testing::HasSubstr("secret-node")));
}

TEST(TraceFacts, MergedTracesShareAHostOnlyIfItsNameIsTheSame) {
  const Trace whole = merge(std::vector{importedRank(0, "a"), importedRank(1, "b"),
                                        importedRank(2, "a"), importedRank(3, "")});
  std::vector<HostId> hosts;
  for (const ProcessId id : whole.processes.ids()) {
    EXPECT_EQ(whole.processes[id].rank, Rank(id.value()));
    hosts.push_back(whole.processes[id].host);
  }
  EXPECT_THAT(hosts, ElementsAre(HostId(0), HostId(1), HostId(0), HostId()));
}

TEST(TraceFacts, RangesKeepTheirParentsWhenTracesAreMergedAndCut) {
  const Trace one = importedRank(0, "a");
  EXPECT_THAT(nestingOf(one),
              ElementsAre("step", "early in step", "elsewhere", "late in step", "inner in late"));
  const Trace both = merge(std::vector{one, one});
  EXPECT_EQ(both.ranges[RangeId(9)].parent, RangeId(8));
  EXPECT_THAT(nestingOf(excerpt(one, {61 * kMicrosecond, 62 * kMicrosecond}).trace),
              ElementsAre("step", "late in step", "inner in late"));
}

TEST(TraceFacts, AnOlderFileGetsThemFromItsWording) {
  Trace old = importedRank(12, "");
  old.processes.set<&Process::rank>(ProcessId(0), {});
  for (const RangeId id : old.ranges.ids()) {
    old.ranges.set<&Range::parent>(id, {});
  }
  old.info.warnings = {{WarningKind::Other, "the trace does not say which streams are blocking"},
                       {WarningKind::Other, "CUPTI cannot trace page faults on this machine"},
                       {WarningKind::OtherLoss, "1 process ended without notice"},
                       {WarningKind::OtherLoss, "something else is missing"}};
  const Folder folder;
  saveTrace(old, folder / "old.sstrace");
  const Trace trace = openTrace(folder / "old.sstrace");
  EXPECT_EQ(trace.processes[ProcessId(0)].rank, Rank(12));
  EXPECT_EQ(nestingOf(trace), nestingOf(importedRank(12, "")));
  EXPECT_THAT(StoredWarnings::of(trace.info.warnings).kinds,
              ElementsAre("format_gaps", "no_page_faults", "ended_abruptly", "other_loss"));
}

TEST(TraceFacts, ALossOfAKindFromALaterReleaseIsStillALoss) {
  const StoredWarnings stored{{"a note", "a loss"}, {"a loss"}, {"new_note", "new_loss"}};
  EXPECT_THAT(stored.restored(), ElementsAre(Warning{WarningKind::Other, "a note"},
                                             Warning{WarningKind::OtherLoss, "a loss"}));
}

TEST(TraceFacts, AnExcerptDropsWarningsByKindAndStaysIncomplete) {
  Trace trace = importedRank(0, "a");
  trace.info.warnings = {{WarningKind::Deadlock, "secret spins for ever"},
                         {WarningKind::WholeGraphs, "use 'nsys profile'"}};
  const TraceInfo part = excerpt(trace, {0, kMicrosecond}).trace.info;
  EXPECT_THAT(StoredWarnings::of(part.warnings).kinds,
              ElementsAre("whole_graphs", "other_loss", "excerpt"));
}

}  // namespace
}  // namespace streamscope::test
