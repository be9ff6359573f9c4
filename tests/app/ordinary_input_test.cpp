// Input as people really have it.

#include <fmt/core.h>
#include <sqlite3.h>
#include <sys/inotify.h>

#include "core/1_base/descriptor.h"
#include "core/1_base/files.h"
#include "core/4_ingest/open_trace.h"
#include "core/4_scenario/expand/expand.h"
#include "tests/app/command_line.h"
#include "tests/support/kineto_text.h"
#include "tests/support/packing.h"

namespace streamscope::test {
namespace {

using namespace kineto_text;
using testing::HasSubstr;

class OrdinaryInput : public CommandLine {
 protected:
  /// "$0" is Streamscope.
  static Outcome inShell(const std::string& script, const std::string& argument) {
    return runProgram("bash", {"-c", script, installation::commandLine(), argument});
  }

  const std::string torch = kinetoFile(manyLaunches(400));
  Folder copy;
  Folder scratch;
  ScopedVariable temporary{"TMPDIR", scratch / ""};
};

TEST_F(OrdinaryInput, ATraceOfAnyFormatCanBePipedAndCompressed) {
  streamscope({"export", recording, "-o", folder / "own.json"});
  for (const std::string& contents : {contentsOf(recording), contentsOf(folder / "own.json"), torch,
                                      database(contentsOf(dataFile("nsight.sql")))}) {
    const std::string expected =
        streamscope({"explain", "--json", "--ops", folder.with("plain", contents)}).out;
    ASSERT_THAT(expected, HasSubstr(R"("complete": true)"));
    const std::string packed = folder.with("packed.zst", zstdPacked(contents));
    EXPECT_EQ(streamscope({"explain", "--json", "--ops", packed}).out, expected);
    EXPECT_EQ(inShell(R"(cat "$1" | "$0" explain --json --ops -)", folder / "plain").out, expected);
    EXPECT_EQ(inShell(R"("$0" explain --json --ops <(cat "$1"))", packed).out, expected);
  }
  EXPECT_THAT(scratch.list(), testing::IsEmpty());
}

TEST_F(OrdinaryInput, AnEndlessPipeOrABombIsRefused) {
  expectOneError(inShell(R"(yes 2>/dev/null | "$0" explain -)", ""), 2, "it is not a trace");
  const std::string bomb =
      folder.with("bomb.zst", zstdPacked("[" + std::string(std::size_t{100} << 20U, ' ')));
  expectOneError(streamscope({"explain", bomb}), 2, "which is the limit");
}

TEST_F(OrdinaryInput, ZstdThatIsCutShortIsIncomplete) {
  const std::string packed = zstdPacked(torch.substr(0, 9000)) + zstdPacked(torch.substr(9000));
  EXPECT_TRUE(openTrace(folder.with("all.zst", packed)).info.isComplete());
  EXPECT_FALSE(
      openTrace(folder.with("cut.zst", packed.substr(0, packed.size() - 9))).info.isComplete());
}

TEST_F(OrdinaryInput, JoinedRanksAreRefusedByName) {
  std::string otherProcess = launch("b", 7, 5, 20, 50);
  otherProcess.replace(otherProcess.find(R"("pid": 9)"), 8, R"("pid": 8)");
  const std::string bare = torch.substr(torch.find('['), torch.rfind(']') - torch.find('[') + 1);
  for (const std::string& joined :
       {fmt::format("{0}\n{0}", torch), gzipped(torch) + gzipped(torch), bare + bare,
        fmt::format("[\n  {0},\n{0}]", torch), fmt::format("[{0},{0}]", bare),
        kinetoFile(manyLaunches(9) + manyLaunches(9)),
        kinetoFile(manyLaunches(9) + otherProcess)}) {
    expectOneError(streamscope({"explain", folder.with("joined.json", joined)}), 2,
                   "several traces joined");
  }
}

TEST_F(OrdinaryInput, ADatabaseIsReadWithItsLogAndNothingIsWrittenBesideIt) {
  const std::string sql = contentsOf(dataFile("nsight.sql"));
  sqlite3* open = nullptr;
  sqlite3_open((folder / "live.sqlite").c_str(), &open);
  sqlite3_exec(open, ("PRAGMA journal_mode = WAL;" + sql).c_str(), nullptr, nullptr, nullptr);
  const std::string file = copy.with("a.sqlite", contentsOf(folder / "live.sqlite"));
  std::ignore = copy.with("a.sqlite-wal", contentsOf(folder / "live.sqlite-wal"));
  sqlite3_close(open);
  EXPECT_EQ(dump(openTrace(file)), dump(openTrace(folder.with("closed.sqlite", database(sql)))));
  EXPECT_THAT(copy.list(), testing::ElementsAre("a.sqlite", "a.sqlite-wal"));
  EXPECT_THAT(scratch.list(), testing::IsEmpty());
}

TEST_F(OrdinaryInput, MergeKeysGiveWayToAMapsOwnEntriesAndToEarlierMaps) {
  EXPECT_TRUE(expand({.text = R"(steps:
  - kernel: &small {name: a, blocks: 2, duration: 1ms}
  - kernel: &wide {name: b, blocks: 9, threads: 64, duration: 2ms}
  - kernel: {name: c, <<: *small}
  - kernel: {<<: [*small, *wide], duration: 3ms})"}) == expand({.text = R"(steps:
  - kernel: {name: a, blocks: 2, duration: 1ms}
  - kernel: {name: b, blocks: 9, threads: 64, duration: 2ms}
  - kernel: {name: c, blocks: 2, duration: 1ms}
  - kernel: {name: a, blocks: 2, threads: 64, duration: 3ms})"}));
  EXPECT_THAT(errorOf([] { expand({.text = "steps: [kernel: {<<: 5}]"}); }),
              HasSubstr("takes a map"));
}

TEST_F(OrdinaryInput, TimesCanBeInMinutesAndHours) {
  const auto lasting = [](const char* time) {
    return expand({.text = fmt::format("steps:\n- host:\n    duration: {}", time)});
  };
  EXPECT_TRUE(lasting("1.5min") == lasting("90s"));
  EXPECT_TRUE(lasting("2 H") == lasting("7200s"));
  EXPECT_TRUE(lasting("$(min(1 h, 2min) * 2)") == lasting("240s"));
}

TEST_F(OrdinaryInput, WorkThatTakesAWhileShowsOnATerminal) {
  // The trace comes only once the program has said that it is waiting for it.
  const Outcome result = inShell(
      fmt::format(
          R"(cd '{}' && mkfifo in && touch log && {{ until grep -q 'reading the trace' log; do sleep 0.05; done; cat "$1"; }} >in &
cd '{}' && until [ -e log ]; do sleep 0.01; done; TERM=xterm script -fqc "'$0' explain in" log </dev/null)",
          folder / "", folder / ""),
      recording);
  EXPECT_THAT(result.out,
              testing::AllOf(HasSubstr("reading the trace…"), HasSubstr("critical path")));
}

TEST_F(OrdinaryInput, APictureReadsItsTraceNoMoreThanATableDoes) {
  if (!isPresent(installation::desktopProgram())) {
    GTEST_SKIP() << "needs the desktop program";
  }
  const std::string file = folder.with("torch.json", torch);
  const auto eventsOfExport = [&](const char* name) {
    const Descriptor watcher(::inotify_init1(IN_NONBLOCK));
    ::inotify_add_watch(watcher.get(), file.c_str(), IN_OPEN | IN_CLOSE);
    EXPECT_EQ(streamscope({"export", file, "-o", folder / name}).code, 0);
    std::array<inotify_event, 256> events{};
    return ::read(watcher.get(), events.data(), sizeof events);
  };
  EXPECT_EQ(eventsOfExport("out.svg"), eventsOfExport("out.csv"));
  EXPECT_EQ(
      inShell(fmt::format(R"(cat "$1" | "$0" export - -o '{}')", folder / "piped.svg"), file).code,
      0);
}

}  // namespace
}  // namespace streamscope::test
