#include <gmock/gmock.h>

#include "core/4_scenario/expand/expand.h"
#include "tests/support/simulation.h"
#include "tests/support/support.h"

namespace streamscope::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::Field;
using testing::HasSubstr;
using testing::IsEmpty;

std::string withCachedBuffers(std::string_view steps) {
  return fmt::format(
      R"(streams: {{A: {{non_blocking: true}}, B: {{non_blocking: true}}, C: {{non_blocking: true}}}}
buffers: {{x: {{memory: device, size: 2MiB, cached: true}}, y: {{memory: device, size: 1MiB, cached: true}}, big: {{memory: device, size: 4MiB, cached: true}}}}
steps: [alloc: {{buffer: x, stream: A}}, {}])",
      steps);
}

/// Whether the last allocation gets the block of the first.
bool reusesBlock(std::string_view steps) {
  std::vector<Index<program::Buffer>> blocks;
  for (const program::Call& call : expand({"", withCachedBuffers(steps)}).calls) {
    if (const auto* cache = call.as<program::CacheCall>();
        cache != nullptr && cache->kind == program::CacheCall::Kind::Alloc) {
      blocks.push_back(cache->block);
    }
  }
  return blocks.front() == blocks.back();
}

TEST(CachingAllocator, ReusesABlockThatIsLargeEnoughAndOfTheSameStream) {
  EXPECT_TRUE(reusesBlock("free: {buffer: x}, alloc: {buffer: y, stream: A}"));
  EXPECT_TRUE(
      reusesBlock("alloc: {buffer: big, stream: A}, free: {buffer: big}, free: {buffer: x}, alloc: "
                  "{buffer: y, stream: A}"));
  EXPECT_FALSE(reusesBlock("alloc: {buffer: y, stream: A}"));
  EXPECT_FALSE(reusesBlock("free: {buffer: x}, alloc: {buffer: big, stream: A}"));
  EXPECT_FALSE(reusesBlock("free: {buffer: x}, alloc: {buffer: y, stream: B}"));
}

TEST(CachingAllocator, HoldsABlockBackUntilTheHostHasWaitedForEachRecordedStream) {
  const auto after = [](std::string_view steps) {
    return reusesBlock(
        fmt::format("record: {{event: early, stream: B}}, record_stream: {{buffer: x, stream: B}}, "
                    "record_stream: {{buffer: x, stream: C}}, free: {{buffer: x}}, {}, alloc: "
                    "{{buffer: y, stream: A}}",
                    steps));
  };
  EXPECT_TRUE(after("sync"));
  EXPECT_TRUE(after("sync: {stream: C}, query: {stream: B, until_done: true}"));
  EXPECT_TRUE(after("sync: {stream: C}, record: {event: e, stream: B}, sync: {event: e}"));
  EXPECT_FALSE(after("sync: {stream: C}"));
  EXPECT_FALSE(after("sync: {stream: C}, query: {stream: B}"));
  EXPECT_FALSE(after("sync: {stream: C}, sync: {event: early}"));
}

TEST(CachingAllocator, ABlockThatAnotherStreamStillUsesRacesWithItsNextOwner) {
  const auto problems = [](std::string_view reader, std::string_view fix, std::string_view writer) {
    return problemsOf(withCachedBuffers(
        fmt::format("kernel: {{stream: {}, reads: [x]}}, {}free: {{buffer: x}}, "
                    "alloc: {{buffer: y, stream: A}}, kernel: {{stream: {}, writes: [y]}}",
                    reader, fix, writer)));
  };
  EXPECT_THAT(problems("A", "", "A"), IsEmpty());
  EXPECT_THAT(
      problems("B", "", "A"),
      ElementsAre(AllOf(Field(&Problem::message, HasSubstr("gave the block of 'x' to 'y'")),
                        Field(&Problem::fix, HasSubstr("record_stream: {buffer: x, stream: B}")))));
  EXPECT_THAT(problems("B", "record_stream: {buffer: x, stream: B}, ", "A"), IsEmpty());
  EXPECT_THAT(problems("A", "", "B"),
              ElementsAre(Field(&Problem::fix, HasSubstr("make stream B wait"))));
}

TEST(CachingAllocator, ARaceWithinOneLoanNamesTheBorrower) {
  EXPECT_THAT(
      problemsOf(withCachedBuffers("free: {buffer: x}, alloc: {buffer: y, stream: A}, kernel: "
                                   "{stream: A, writes: [y]}, kernel: {stream: B, reads: [y]}")),
      ElementsAre(Field(&Problem::message,
                        AllOf(HasSubstr("writes 'y'"), testing::Not(HasSubstr("allocator"))))));
}

}  // namespace
}  // namespace streamscope::test
