#include <algorithm>
#include <random>
#include <span>

#include <fmt/core.h>

#include "core/4_scenario/expand/expand.h"
#include "cupti/runner/executor.h"
#include "tests/gpu/gpu_test.h"

namespace streamscope::test {
namespace {

constexpr std::size_t kSize = 1 << 20;

/// Runs steps in this process, between the host buffers `in`, which holds noise, and `out`.
class Transfer {
 public:
  Transfer(std::string_view hostMemory, std::string_view viaMemory, std::string_view steps,
           std::string_view defaultStream = "legacy")
      : program_(expand({.text = fmt::format(R"(
settings: {{default_stream: {3}}}
streams: {{A: {{}}}}
buffers: {{in: {{memory: {0}, size: 1MiB}}, out: {{memory: {0}, size: 1MiB}}, via: {{memory: {1}, size: 1MiB}}}}
steps: [{2}])",
                                             hostMemory, viaMemory, steps, defaultStream)})),
        resources_(program_) {
    std::ranges::generate(in(),
                          [random = std::mt19937(1)]() mutable { return std::byte(random()); });
    Executor(program_, resources_).run({.timeout = kDefaultTimeout});
  }

  [[nodiscard]] std::span<std::byte> in() const { return buffer(0); }
  [[nodiscard]] std::span<std::byte> out() const { return buffer(1); }

 private:
  [[nodiscard]] std::span<std::byte> buffer(std::size_t number) const {
    return {resources_.address({Index<program::Buffer>(number)}), kSize};
  }

  Program program_;
  Resources resources_;
};

TEST_F(Gpu, CopiedBytesArriveThroughEveryKindOfMemory) {
  for (const char* host : {"pageable", "pinned", "mapped", "managed"}) {
    for (const char* via : {"pageable", "pinned", "mapped", "managed", "device"}) {
      const Transfer transfer(
          host, via, "copy: {from: in, to: via, stream: A}, copy: {from: via, to: out, stream: A}");
      EXPECT_TRUE(std::ranges::equal(transfer.in(), transfer.out())) << host << " through " << via;
    }
  }
  const Transfer none("pinned", "device", "copy: {from: in, to: via}");
  EXPECT_FALSE(std::ranges::equal(none.in(), none.out()));
}

TEST_F(Gpu, RowsLandWhereTheyShouldAndNowhereElse) {
  std::vector<std::byte> expected(kSize);
  for (const char* defaultStream : {"legacy", "per_thread"}) {
    for (const char* plain : {"false", "true"}) {
      const Transfer transfer("pinned", "device",
                              fmt::format(R"(
        copy: {{from: {{buffer: in, offset: 3, width: 100, rows: 50, pitch: 4096}}, to: via, sync: {0}}},
        memset: {{to: {{buffer: via, offset: 10, width: 1, rows: 50, pitch: 100}}, value: 7, sync: {0}}},
        memset: {{to: {{buffer: via, size: 2}}, value: 9, sync: {0}}},
        copy: {{from: {{buffer: via, size: 5000}}, to: {{buffer: via, offset: 8192}}, sync: {0}}},
        copy: {{from: {{buffer: via, offset: 8192, size: 5000}}, sync: {0},
               to: {{buffer: out, offset: 64, width: 100, rows: 50, pitch: 256}}}})",
                                          plain),
                              defaultStream);
      for (std::size_t row = 0; row < 50; ++row) {
        std::copy_n(&transfer.in()[3 + row * 4096], 100, &expected[64 + row * 256]);
        expected[64 + row * 256 + 10] = std::byte{7};
      }
      expected[64] = expected[65] = std::byte{9};
      EXPECT_TRUE(std::ranges::equal(transfer.out(), expected)) << defaultStream << " " << plain;
    }
  }
}

TEST_F(Gpu, AHostStepWithNoDurationReallyCopies) {
  const Transfer transfer(
      "pageable", "pinned",
      "host: {reads: [{buffer: in, width: 3, rows: 2, pitch: 10}], writes: [out]}");
  const auto in = transfer.in();
  EXPECT_TRUE(std::ranges::equal(transfer.out().first(7), std::array{in[0], in[1], in[2], in[10],
                                                                     in[11], in[12], std::byte{}}));
}

}  // namespace
}  // namespace streamscope::test
