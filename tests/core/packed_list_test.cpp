#include "core/1_base/packed_list.h"

#include <algorithm>
#include <limits>
#include <random>
#include <vector>

#include <gmock/gmock.h>

#include "core/3_trace/rows.h"

namespace streamscope::test {
namespace {

using testing::ElementsAre;

struct Sample {
  Nanos time = 0;
  OpId op;
  float share = 0;
  OpKind kind = OpKind::Kernel;
  bool flag = false;

  bool operator==(const Sample&) const = default;
  static auto fields(auto& row) {
    return std::tie(row.time, row.op, row.share, row.kind, row.flag);
  }
};

static_assert(std::ranges::random_access_range<PackedList<Sample>>);

/// The list is moved on its way out, as those of an analysis are.
template <class Row>
PackedList<Row> listOf(const std::vector<Row>& rows) {
  PackedList<Row> list;
  for (const Row& row : rows) {
    list.add(row);
  }
  return {std::move(list)};
}

template <class Row>
std::vector<Row> rowsOf(const PackedList<Row>& list) {
  return {list.begin(), list.end()};
}

TEST(PackedList, GivesBackItsRowsAtEverySize) {
  std::mt19937_64 random(1);
  std::vector<Sample> rows;
  PackedList<Sample> list;
  for (std::size_t i = 0; i < 400; ++i) {
    ASSERT_EQ(rowsOf(list), rows);
    list.add(rows.emplace_back(Sample{.time = kSecond + static_cast<Nanos>(random() % 70'000),
                                      .op = i % 3 == 0 ? OpId() : OpId(i - 1),
                                      .share = static_cast<float>(i % 7) / 3 - 1,
                                      .kind = i % 5 == 0 ? OpKind::Copy : OpKind::Kernel,
                                      .flag = i > 200}));
  }
}

TEST(PackedList, KeepsAnyTwoNumbersInOneBlock) {
  std::vector<Nanos> edges{0, std::numeric_limits<Nanos>::min(), std::numeric_limits<Nanos>::max()};
  for (int bits = 0; bits < 64; bits += 8) {
    const Nanos power = Nanos{1} << bits;
    edges.insert(edges.end(), {power - 1, power, power + 1, -power});
  }
  for (const Nanos usual : edges) {
    for (const Nanos odd : edges) {
      std::vector<Nanos> rows(300, usual);
      rows[127] = odd;
      ASSERT_EQ(rowsOf(listOf(rows)), rows);
    }
  }
}

TEST(PackedList, AFieldTakesOnlyTheBytesThatItsSpreadNeeds) {
  constexpr Nanos kFar = Nanos{1} << 50U;
  PackedList<Sample> list;
  for (std::size_t i = 0; i < 1024; ++i) {
    list.add({.time = kFar + static_cast<Nanos>(i * 100),
              .op = i % 2 == 0 ? OpId() : OpId(1'000'000 + i)});
  }
  EXPECT_EQ(list.bytesPerRow(), 2 + 1);
}

TEST(PackedList, CanBeSearchedAndReadBackwards) {
  std::vector<Nanos> rows(1000);
  std::ranges::generate(rows, [next = Nanos{0}]() mutable { return next += 10; });
  const PackedList<Nanos> list = listOf(rows);
  EXPECT_EQ(std::ranges::lower_bound(list, 1285) - list.begin(), 128);

  std::vector<Nanos> backwards;
  for (const Nanos time : std::views::reverse(list.span(126, 130))) {
    backwards.push_back(time);
  }
  EXPECT_THAT(backwards, ElementsAre(1300, 1290, 1280, 1270));
}

}  // namespace
}  // namespace streamscope::test
