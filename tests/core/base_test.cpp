#include <csignal>
#include <filesystem>

#include <gmock/gmock.h>
#include <sys/resource.h>

#include "core/1_base/encoding.h"
#include "core/1_base/files.h"
#include "core/1_base/sort.h"
#include "core/1_base/text.h"
#include "core/1_base/units.h"
#include "tests/support/support.h"

namespace streamscope::test {
namespace {

namespace fs = std::filesystem;
using namespace std::string_view_literals;
using testing::ElementsAre;
using testing::HasSubstr;

TEST(Sorting, IsStableHoweverFarItemsAreFromTheirPlaces) {
  for (const int reach : {1, 3, 20, 1000}) {
    std::vector<std::pair<int, int>> items(500);
    for (int i = 0; auto& item : items) {
      item = {(i + i * 7919 % reach) / 3, i};
      ++i;
    }
    std::vector expected = items;
    std::ranges::sort(expected);
    sortMostlySorted(items, {}, &std::pair<int, int>::first);
    EXPECT_EQ(items, expected) << reach;
  }
}

TEST(Sorting, ACursorFindsWhatAPlainSearchDoes) {
  std::vector<int> items(100);
  std::ranges::generate(items, [i = 0]() mutable { return i++ / 3 * 2; });
  SearchCursor cursor;
  for (const int stride : {1, 2, 5, 6, 7, 40, 74}) {
    for (int value = 0; value < 75 * stride; value += stride) {
      ASSERT_EQ(cursor.lowerBound(items, value % 75), std::ranges::lower_bound(items, value % 75));
    }
  }
}

TEST(Units, DurationsHaveThreeFigures) {
  EXPECT_EQ(formatDuration(0), "0 ns");
  EXPECT_EQ(formatDuration(1'454'999), "1.45 ms");
  EXPECT_EQ(formatDuration(999'600), "1 ms");
  EXPECT_EQ(formatDuration(3600 * kSecond), "3600 s");
}

TEST(Units, InstantsHaveTheDecimalsThatTheZoomNeeds) {
  EXPECT_EQ(formatInstant(2 * kMillisecond, kMillisecond, 5 * kMillisecond), "2 ms");
  EXPECT_EQ(formatInstant(500'000, 500'000, 5 * kMillisecond), "0.5 ms");
  EXPECT_EQ(formatInstant(2'000'020, 20, 2'000'100), "2.00002 ms");
}

TEST(Units, SizesKeepTheUnitThatTheyWereGivenIn) {
  EXPECT_EQ(formatBytes(32 << 20), "32 MiB");
  EXPECT_EQ(formatBytes(80'000'000), "80 MB");
  EXPECT_EQ(formatBytes(100), "100 B");
}

TEST(Text, SuggestsWhatIsCloseAndOtherwiseLists) {
  const auto known = makeNames("kernel", "copy", "duration");
  EXPECT_EQ(suggestion("kernal", known), "; did you mean 'kernel'?");
  EXPECT_EQ(suggestion("cpoy", known), "; did you mean 'copy'?");
  EXPECT_EQ(suggestion("dur", known), "; did you mean 'duration'?");
  EXPECT_EQ(suggestion("banana", known), "; expected kernel, copy or duration");
}

TEST(Text, ElidesByCharactersAndDefusesEscapes) {
  EXPECT_EQ(elided("äöüäöü", 4), "äöü…");
  EXPECT_EQ(elided("äöü", 3), "äöü");
  EXPECT_EQ(printable("a\x1B[31mb\u009Bµ"), "a?[31mb?µ");
}

TEST(Encoding, ReadsTextAsWindowsSavesIt) {
  EXPECT_EQ(decodeText("\xEF\xBB\xBFµ\r\nb", "f"), "µ\nb");
  EXPECT_EQ(decodeText("\xFF\xFE\xB5\0\r\0\n\0"sv, "f"), "µ\n");
  EXPECT_EQ(decodeText("\xFE\xFF\0\xB5"sv, "f"), "µ");
  EXPECT_THAT(errorOf([] { decodeText("a\n2\xB5s", "f"); }), HasSubstr("f:2: this is not UTF-8"));
}

TEST(AtomicWrite, KeepsTheOldFileWhenTheDiskFillsHalfWay) {
  const Folder folder;
  const std::string path = folder.with("scenario.yaml", "precious");
  rlimit old{};
  ::getrlimit(RLIMIT_FSIZE, &old);
  const rlimit small{1000, old.rlim_max};
  std::signal(SIGXFSZ, SIG_IGN);
  ::setrlimit(RLIMIT_FSIZE, &small);
  const std::string message = errorOf([&] { writeAtomically(path, std::string(5000, 'x')); });
  ::setrlimit(RLIMIT_FSIZE, &old);

  EXPECT_THAT(message, HasSubstr("cannot write " + path));
  EXPECT_EQ(contentsOf(path), "precious");
  EXPECT_THAT(folder.list(), ElementsAre("scenario.yaml"));
}

TEST(AtomicWrite, SaysThatTheDiskIsFull) {
  const Folder folder;
  EXPECT_THAT(errorOf([&] { writeAtomically(folder.onFullDisk("out"), "x"); }),
              HasSubstr("the disk is full"));
}

TEST(AtomicWrite, FollowsALinkAndKeepsPermissions) {
  const Folder folder;
  const std::string real = folder.with("real", "old");
  fs::permissions(real, fs::perms::owner_read | fs::perms::owner_write);
  fs::create_symlink(real, folder / "link");
  writeAtomically(folder / "link", "new");
  EXPECT_TRUE(fs::is_symlink(folder / "link"));
  EXPECT_EQ(contentsOf(real), "new");
  EXPECT_EQ(fs::status(real).permissions(), fs::perms::owner_read | fs::perms::owner_write);
}

TEST(Files, RefusesWhatIsOverTheLimit) {
  const Folder folder;
  EXPECT_THAT(errorOf([&] { readFile(folder.with("big", "12345"), 4); }),
              HasSubstr("limit of 4 B"));
}

}  // namespace
}  // namespace streamscope::test
