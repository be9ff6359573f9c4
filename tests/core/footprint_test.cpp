#include "core/3_trace/races/footprint.h"

#include <random>
#include <set>

#include <gmock/gmock.h>

#include "core/3_trace/races/forecast.h"
#include "core/3_trace/races/machine_code.h"
#include "tests/support/support.h"

namespace streamscope::races {
namespace {

using testing::ElementsAre;
using testing::FieldsAre;
using testing::IsEmpty;
using testing::IsNull;
using testing::SizeIs;

constexpr Address kArena = 0x7f00'0000'0000;

auto isRange(Touch touch, Address start, Address end, bool isExact = true) {
  return FieldsAre(touch, kArena + start, kArena + end, isExact, IsNull());
}

Access rangeIn(Touch touch, Address start, Bytes size) {
  return Access::to(touch, {kArena + start, size});
}

Arguments argumentsWith(const Words& words) {
  Allocations allocations;
  allocations.set(kArena, kArena + (Bytes{1} << 30), Memory::Device);
  return {words, allocations};
}

/// Two pointers and a number.
Words launchWith(std::uint32_t to, std::uint32_t from, std::uint32_t number) {
  return {to, kArena >> 32U, from, kArena >> 32U, number};
}

TEST(Footprint, SharesExactlyTheBytesThatItsPiecesDo) {
  std::mt19937 random(1);  // NOLINT(cert-msc32-c,cert-msc51-cpp): the same cases every time.
  const auto draw = [&](std::set<Address>& bytes) {
    std::vector<Piece> pieces(1 + random() % 12);
    for (Piece& piece : pieces) {
      const Bytes width = 1 + random() % 9;
      piece.bytes = {random() % 900, width, 1 + random() % 6, width + random() % 20};
      for (Bytes each = 0; each < width * piece.bytes.rows; ++each) {
        bytes.insert(piece.bytes.offset + each / width * piece.bytes.pitch + each % width);
      }
    }
    return footprintOf(pieces, std::vector<Address>{random() % 500, 500 + random() % 500});
  };
  for (int round = 0; round < 2000; ++round) {
    std::array<std::set<Address>, 2> bytes;
    const Footprint first = draw(bytes[0]);
    const Footprint second = draw(bytes[1]);
    Bytes shared = 0;
    for (const Access& a : first) {
      for (const Access& b : second) {
        shared += sharedBytes(a, b);
        ASSERT_EQ(overlap(a, b), sharedBytes(a, b) > 0);
      }
    }
    ASSERT_EQ(shared, std::ranges::count_if(bytes[0],
                                            [&](Address byte) { return bytes[1].contains(byte); }));
  }
}

TEST(Footprint, LeavesOutOnlyTheHeapInWhichItsKernelAllocated) {
  std::vector<Piece> pieces{{Touch::Read, {kArena, 64}}, {Touch::Write, {kArena + 4096, 8}}};
  dropOwnHeap(pieces);
  ASSERT_THAT(pieces, SizeIs(2));
  pieces.insert(pieces.end(),
                {{Touch::Free, {kArena + 1024, 1, 2, 256}}, {Touch::Write, {kArena + 1024, 256}}});
  dropOwnHeap(pieces);
  EXPECT_THAT(footprintOf(pieces, {}),
              ElementsAre(isRange(Touch::Read, 0, 64), isRange(Touch::Write, 4096, 4104)));
}

TEST(Footprint, NeighbouringTensorsStayApartAndAWorkspaceIsOnlyWritten) {
  const std::vector<Piece> pieces{{Touch::Write, {kArena + 512, 512}},
                                  {Touch::Write, {kArena, 512}},
                                  {Touch::Read, {kArena + 8, 16}}};
  EXPECT_THAT(footprintOf(pieces, std::vector{kArena + 256}),
              ElementsAre(isRange(Touch::Write, 0, 256), isRange(Touch::Write, 256, 1024)));
}

TEST(Arguments, GiveTheAllocationsThatTheyPointInto) {
  EXPECT_THAT(argumentsWith(launchWith(64, 4096, 7)).allocations(),
              ElementsAre(isRange(Touch::Write, 0, 1 << 30, false)));
  EXPECT_THAT(argumentsWith({1, 2, 3}).allocations(), IsEmpty());
}

/// The maps are those of a bfloat16 product and a convolution on an H100, at other addresses.
TEST(Arguments, GiveTheTensorsOfTheirMapsAndTheLastNewOneIsWritten) {
  const Words matrix{0,     kArena >> 32U, 0x46522, 0xc0, 0, 0x10000000, 0,    0,
                     0x5ff, 0x2ff,         0,       0,    0, 0x3f000000, 0x3f, 0};
  const Words images{1 << 24, kArena >> 32U, 0x46543, 0x10, 0x1e0, 0x3480,     0x3480,    0,
                     0x7f,    0x1d,          0x1b,    0,    0xf,   0x3f000000, 0x3ff03ff, 0x3f};
  Words words = matrix;
  words.insert(words.end(), images.begin(), images.end());
  words.insert(words.end(), matrix.begin(), matrix.end());
  const auto isMatrix = isRange(Touch::Read, 0, Bytes{768} * 1536 * 2, false);
  const Address imagesEnd = (1 << 24) + 16 * 128 * 28 * 30 * 2;
  EXPECT_THAT(argumentsWith(words).mappedTensors(true),
              ElementsAre(isMatrix, isRange(Touch::Write, 1 << 24, imagesEnd, false), isMatrix));
  EXPECT_EQ(argumentsWith(words).mappedTensors(false).at(1).touch, Touch::Read);
  words.assign(32, 0);
  words[1] = kArena >> 32U;
  EXPECT_THAT(argumentsWith(words).mappedTensors(true), IsEmpty());
}

void teachCopy(Forecast& forecast, std::uint32_t to, std::uint32_t from, std::uint32_t number,
               Bytes size) {
  forecast.learn(argumentsWith(launchWith(to, from, number)),
                 {rangeIn(Touch::Read, from, size), rangeIn(Touch::Write, to, size)});
}

TEST(Forecast, FollowsOnlyTheArgumentsThatItHasSeenVary) {
  Forecast forecast;
  teachCopy(forecast, 1000, 5000, 1, 100);
  teachCopy(forecast, 9000, 5000, 2, 100);
  EXPECT_FALSE(forecast.of(launchWith(1000, 5000, 1)));
  teachCopy(forecast, 2000, 5000, 3, 100);
  EXPECT_THAT(forecast.of(launchWith(7000, 5000, 9)).value(),
              ElementsAre(isRange(Touch::Read, 5000, 5100), isRange(Touch::Write, 7000, 7100)));
  EXPECT_FALSE(forecast.of(launchWith(7000, 6000, 9)));
  EXPECT_FALSE(forecast.of({0, 0, 5000, kArena >> 32U, 9}));
}

TEST(Forecast, KeepsASizeThatMatters) {
  Forecast forecast;
  for (std::uint32_t round = 0; round < 8; ++round) {
    teachCopy(forecast, 1000, 5000, 100 + round % 2, 100 + round % 2);
  }
  EXPECT_EQ(forecast.of(launchWith(1000, 5000, 101)).value().at(0).end, kArena + 5101);
  EXPECT_FALSE(forecast.of(launchWith(1000, 5000, 102)));
}

TEST(Forecast, DoesNotTakeWorkInPlaceForWorkBetweenTwoTensors) {
  Forecast forecast;
  for (const std::uint32_t place : {1000U, 2000U, 3000U}) {
    teachCopy(forecast, place, place, 1, 100);
  }
  EXPECT_TRUE(forecast.of(launchWith(4000, 4000, 1)));
  EXPECT_FALSE(forecast.of(launchWith(4000, 5000, 1)));
}

TEST(Forecast, NeverForeseesAGatherButWidensAMask) {
  for (const Bytes gap : {Bytes{64}, Bytes{1} << 16}) {
    Forecast forecast;
    std::mt19937 random(1);  // NOLINT(cert-msc32-c,cert-msc51-cpp): the same cases every time.
    for (int round = 0; round < 20; ++round) {
      std::vector<Piece> pieces;
      pieces.reserve(1000);
      for (Bytes row = 0; row < 1000; ++row) {
        pieces.push_back({Touch::Read, {kArena + row * gap + random() % 32, 1 + random() % 8}});
      }
      forecast.learn(argumentsWith(launchWith(0, 0, 0)), footprintOf(pieces, {}));
    }
    const std::optional<Footprint> foreseen = forecast.of(launchWith(0, 0, 0));
    ASSERT_EQ(foreseen.has_value(), gap == 64);
    EXPECT_TRUE(!foreseen ||
                (!foreseen->at(0).isExact && foreseen->at(0).end > kArena + 999 * gap));
  }
}

TEST(MachineCode, RefusesWhatIsNoCubin) {
  EXPECT_FALSE(readMachineCode(""));
  EXPECT_FALSE(readMachineCode(test::contentsOf("/proc/self/exe").substr(0, 4096)));
}

#ifdef NVCC
TEST(MachineCode, KnowsTheInstructionsOfEachGeneration) {
  const test::Folder folder;
  for (const std::string gpu : {"sm_75", "sm_86", "sm_90"}) {
    SCOPED_TRACE(gpu);
    ASSERT_EQ(test::runProgram(NVCC, {"-cubin", "-arch=" + gpu, test::dataFile("instructions.cu"),
                                      "-o", folder / gpu})
                  .code,
              0);
    const std::string cubin = test::contentsOf(folder / gpu);
    FactsByKernel facts = readMachineCode(cubin).value();
    for (const char* name : {"polls", "signals", "swaps", "addsZero", "exchanges"}) {
      EXPECT_THAT(facts[name].flagInstructions, testing::Contains(testing::Ne(0U))) << name;
      facts.erase(name);
    }
    EXPECT_THAT(facts, SizeIs(gpu == "sm_90" ? 3 : 0));
    EXPECT_EQ(facts["waits"], CodeFacts{.waitsForPrimary = gpu == "sm_90"});
    EXPECT_EQ(facts["loadsTensor"], CodeFacts{.loadsTensors = gpu == "sm_90"});
    EXPECT_EQ(facts["storesTensor"], CodeFacts{.storesTensors = gpu == "sm_90"});
    EXPECT_THAT(readMachineCode(cubin.substr(0, 100)).value(), IsEmpty());
  }
}
#endif

}  // namespace
}  // namespace streamscope::races
