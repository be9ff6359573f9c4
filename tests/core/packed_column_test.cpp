#include "core/1_base/packed_column.h"

#include <array>
#include <limits>
#include <vector>

#include <gmock/gmock.h>

#include "core/3_trace/rows.h"

namespace streamscope::test {
namespace {

using testing::ElementsAre;

template <class T>
std::vector<T> valuesOf(const PackedColumn<T>& column) {
  std::vector<T> values(column.size());
  for (std::size_t at = 0; at < values.size(); ++at) {
    values[at] = column[at];
  }
  return values;
}

template <class T>
PackedColumn<T> columnOf(const std::vector<T>& values) {
  PackedColumn<T> column;
  for (const T value : values) {
    column.add(value);
  }
  return column;
}

TEST(PackedColumn, NumbersTakeOnlyTheBytesThatTheLargestNeeds) {
  PackedNumbers numbers;
  std::vector<std::uint64_t> bounds;
  for (const std::uint64_t number : {0ULL, 255ULL, 256ULL, 1ULL, 1ULL << 32U, 1ULL << 56U}) {
    numbers.add(number);
    bounds.push_back(numbers.bound());
  }
  EXPECT_THAT(bounds, ElementsAre(0, 0xFF, 0xFFFF, 0xFFFF, 0xFF'FFFF'FFFF, ~0ULL));
}

TEST(PackedColumn, EveryWideningKeepsWhatCameBefore) {
  PackedColumn<std::uint64_t> column;
  std::vector<std::uint64_t> expected;
  for (unsigned bit = 0; bit < 64; ++bit) {
    for (const std::uint64_t number : {(1ULL << bit) - 1, 1ULL << bit}) {
      column.add(number);
      expected.push_back(number);
    }
    ASSERT_EQ(valuesOf(column), expected) << "at bit " << bit;
  }
  EXPECT_EQ(column.back(), 1ULL << 63U);
}

TEST(PackedColumn, SettingOneLeavesItsNeighbours) {
  PackedColumn<std::uint32_t> column = columnOf<std::uint32_t>({255, 255, 255});
  column.set(1, 0);
  EXPECT_THAT(valuesOf(column), ElementsAre(255, 0, 255));
  column.set(0, 70'000);
  EXPECT_THAT(valuesOf(column), ElementsAre(70'000, 0, 255));
}

TEST(PackedColumn, NegativeNumbersEnumeratorsAndIndicesComeBack) {
  const std::vector<Nanos> times{1, -1, std::numeric_limits<Nanos>::min(),
                                 std::numeric_limits<Nanos>::max()};
  EXPECT_EQ(valuesOf(columnOf(times)), times);
  const std::vector<std::int32_t> priorities{0, -5};
  EXPECT_EQ(valuesOf(columnOf(priorities)), priorities);
  const std::vector kinds{OpKind::Kernel, OpKind::Callback};
  EXPECT_EQ(valuesOf(columnOf(kinds)), kinds);
  const std::vector calls{CallId(), CallId(0), CallId(255), CallId(0xFFFF'FFFE)};
  EXPECT_EQ(valuesOf(columnOf(calls)), calls);
}

TEST(PackedColumn, IsBlankUntilItHoldsMoreThanDefaults) {
  PackedColumn<CallId> column = columnOf<CallId>({{}, {}});
  column.reserve(1000);
  EXPECT_TRUE(column.isBlank());
  column.set(1, CallId(0));
  EXPECT_FALSE(column.isBlank());
  EXPECT_THAT(valuesOf(column), ElementsAre(CallId(), CallId(0)));
}

TEST(PackedColumn, ManyAreAddedFromAnyAlignmentOrAsDefaults) {
  const std::array<std::uint32_t, 3> values{1, 70'000, 3};
  alignas(std::uint32_t) std::array<std::byte, sizeof values + 1> bytes{};
  std::memcpy(&bytes[1], values.data(), sizeof values);
  PackedColumn<std::uint32_t> column = columnOf<std::uint32_t>({9});
  column.addMany(&bytes[1], values.size());
  column.addMany(nullptr, 2);
  EXPECT_THAT(valuesOf(column), ElementsAre(9, 1, 70'000, 3, 0, 0));
}

TEST(PackedColumn, ACopyIsItsOwn) {
  const PackedColumn<std::uint32_t> original = columnOf<std::uint32_t>({1, 300});
  PackedColumn<std::uint32_t> copy = original;
  copy.set(0, 2);
  copy.add(70'000);
  EXPECT_THAT(valuesOf(original), ElementsAre(1, 300));
  EXPECT_THAT(valuesOf(copy), ElementsAre(2, 300, 70'000));
  copy = original;
  EXPECT_THAT(valuesOf(copy), ElementsAre(1, 300));
}

}  // namespace
}  // namespace streamscope::test
