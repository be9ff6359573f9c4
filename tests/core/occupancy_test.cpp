#include "core/4_analysis/figures/occupancy.h"

#include <random>
#include <vector>

#include <gtest/gtest.h>

namespace streamscope::test {
namespace {

constexpr Nanos kLength = 100'000;

/// The stretches in which `running`, which has an entry for each nanosecond, is `least` or more.
std::vector<TimeRange> stretchesOf(const std::vector<int>& running, int least) {
  std::vector<TimeRange> stretches;
  for (Nanos time = 0; time < std::ssize(running); ++time) {
    if (running[time] >= least) {
      if (stretches.empty() || stretches.back().end < time) {
        stretches.push_back({time, time});
      }
      ++stretches.back().end;
    }
  }
  return stretches;
}

/// The parameter is how far from the order of issue an operation can start.
class OccupancyOfManyOperations : public testing::TestWithParam<Nanos> {};

TEST_P(OccupancyOfManyOperations, IsWhatCountingEachNanosecondGives) {
  Trace trace;
  for (int i = 0; i < 2; ++i) {
    trace.streams.add({.device = trace.devices.add({})});
  }
  std::vector running(2, std::vector<int>(3 * kLength));
  std::mt19937 random(1);
  for (Nanos issued = 0; issued < kLength; issued += 10) {
    const StreamId stream(random() % 2);
    const Nanos start = issued + static_cast<Nanos>(random() % GetParam());
    const Nanos end = start + static_cast<Nanos>(random() % 30);
    trace.ops.add({.start = start, .end = end, .kind = OpKind::Memset, .stream = stream});
    for (Nanos time = start; time < end; ++time) {
      ++running[stream.value()][time];
    }
  }

  const std::vector<Occupancy> found = occupancyByDevice(trace);
  ASSERT_EQ(found.size(), 2U);
  for (std::size_t device = 0; device < found.size(); ++device) {
    EXPECT_EQ(found[device].busy, stretchesOf(running[device], 1));
    EXPECT_EQ(found[device].overlap, stretchesOf(running[device], 2));
  }
}

INSTANTIATE_TEST_SUITE_P(InAndOutOfOrder, OccupancyOfManyOperations,
                         testing::Values(1, 100, 10'000, kLength));

}  // namespace
}  // namespace streamscope::test
