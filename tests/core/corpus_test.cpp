// Real traces of other tools, which the project does not carry. See docs/development.md.

#include <fstream>
#include <set>
#include <sstream>

#include <gtest/gtest.h>

#include "core/1_base/environment.h"
#include "core/4_analysis/analysis.h"
#include "core/4_analysis/figures/summary.h"
#include "core/4_ingest/open_trace.h"

namespace streamscope::test {
namespace {

/// A row of expected.tsv.
struct Totals {
  std::string file;
  std::size_t kernels = 0;
  std::size_t copies = 0;
  std::size_t memsets = 0;
  std::size_t streams = 0;
  Nanos span = 0;
  Nanos busy = 0;
};

class Corpus : public testing::Test {
 protected:
  void SetUp() override {
    if (folder().empty()) {
      GTEST_SKIP() << "STREAMSCOPE_CORPUS names no folder of traces";
    }
  }

  static std::filesystem::path folder() { return environmentVariable("STREAMSCOPE_CORPUS"); }

  static std::vector<Totals> expected() {
    std::ifstream table(folder() / "expected.tsv");
    std::vector<Totals> rows;
    std::string line;
    for (std::getline(table, line); std::getline(table, line);) {
      Totals& row = rows.emplace_back();
      std::istringstream fields(line);
      fields >> row.file >> row.kernels >> row.copies >> row.memsets >> row.streams >> row.span >>
          row.busy;
      EXPECT_FALSE(fields.fail()) << line;
    }
    EXPECT_FALSE(rows.empty());
    return rows;
  }
};

OpId opWith(const Trace& trace, std::uint32_t correlation) {
  for (const OpId id : trace.ops.ids()) {
    if (const CallId call = trace.ops[id].call;
        call && trace.calls[call].correlation == correlation) {
      return id;
    }
  }
  throw std::out_of_range("no operation has that correlation id");
}

/// By streams and events, and not through the host.
bool follows(const Trace& trace, std::uint32_t later, std::uint32_t earlier) {
  const Dependencies graph(trace);
  std::vector open{graph.nodeOf(opWith(trace, later))};
  std::set<Dependencies::NodeId> reached;
  while (!open.empty()) {
    const Dependencies::NodeId node = open.back();
    open.pop_back();
    for (const Dependencies::Link link : graph.linksOf(node)) {
      if (link.cause != Cause::Launch && reached.insert(link.from).second) {
        open.push_back(link.from);
      }
    }
  }
  return reached.contains(graph.nodeOf(opWith(trace, earlier)));
}

TEST_F(Corpus, TotalsAreExact) {
  for (const Totals& row : expected()) {
    const Summary found = summarise(openTrace(folder() / row.file));
    EXPECT_EQ(
        std::tie(found.kernels, found.copies, found.memsets, found.streams, found.span, found.busy),
        std::tie(row.kernels, row.copies, row.memsets, row.streams, row.span, row.busy))
        << row.file;
  }
}

TEST_F(Corpus, UnderOneOperationInTwentyHasAnUnknownCause) {
  for (const Totals& row : expected()) {
    const AnalysedTrace run(openTrace(folder() / row.file));
    std::size_t unknown = 0;
    for (const OpId id : run.trace.ops.ids()) {
      unknown += run.analysis.waits.releaseOf(id).cause == Cause::Unknown ? 1 : 0;
    }
    EXPECT_LT(20 * unknown, std::max<std::size_t>(run.trace.ops.size(), 1)) << row.file;
  }
}

TEST_F(Corpus, HasTheDependenciesThatHolisticTraceAnalysisKnows) {
  const std::filesystem::path alexnet = folder() / "kineto_2023_alexnet_sync.json.gz";
  const std::filesystem::path streams = folder() / "kineto_2024_3streams_wait.json.gz";
  if (!exists(alexnet) || !exists(streams)) {
    GTEST_SKIP() << "it takes " << alexnet << " and " << streams;
  }
  EXPECT_TRUE(follows(openTrace(alexnet), 5629, 5606));
  EXPECT_TRUE(follows(openTrace(streams), 1411, 27));
  EXPECT_FALSE(follows(openTrace(streams), 1411, 57));
}

}  // namespace
}  // namespace streamscope::test
