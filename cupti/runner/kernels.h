#pragma once

#include <cstddef>
#include <cstdint>

#include "core/4_scenario/program/limits.h"

// The runner's kernels, as addresses for cudaLaunchKernel. Only kernels.cu needs nvcc.
namespace streamscope::kernels {

/// What the kernels tell the host, through mapped memory.
struct Mailbox {
  std::uint32_t gaveUp;  ///< Set by a spin that its deadline cut short.
};

/// In mapped memory. Its value is the sum of the two: not every link can add atomically for both
/// the host and a GPU.
struct Flag {
  alignas(64) std::uint32_t byHost;
  alignas(64) std::uint32_t byDevice;
};

/// What holds for all kernels of one run. It is kept on the GPU, since a graph's arguments are
/// fixed when it is captured.
struct RunLimits {
  std::uint64_t timeout;
  std::uint64_t longestSpin;
  bool ignoreFlags;
  Mailbox* mailbox;
};

struct Range {
  std::byte* address;
  std::uint64_t width;
  std::uint64_t rows;
  std::uint64_t pitch;
};

struct WorkArguments {
  std::uint64_t duration;
  std::uint64_t prologue;
  std::int64_t trigger;  ///< Negative for none.
  bool waitsForPrimary;
  std::uint32_t rounds;
  std::uint16_t reads;  ///< The first regions; those written follow.
  std::uint16_t writes;
  Flag* awaits;
  Flag* signals;
  std::uint32_t* blocksDone;  ///< A counter for each round, if it signals; zero between launches.
  /// If it relays: the latest round, and how many blocks have seen the last. Zeros between
  /// launches.
  std::uint32_t* relay;
  Range loads;
  Range regions[limits::kStreamedRegions];  // NOLINT(modernize-avoid-c-arrays): for device code.
};

/// Takes `RunLimits`, and starts the time-out on the GPU's clock.
const void* startRun();

/// Takes a `std::uint64_t` duration, for which each block holds its threads and shared memory, but
/// never past the time-out. It touches no memory meanwhile, so it slows nothing else down.
const void* spin();

/// Takes `WorkArguments`, and does whatever a scenario's kernel can.
const void* work();

/// The same again, `limits::kColdKernels` times over, so that each can be used for the first time.
const void* unusedWork(std::size_t which);

}  // namespace streamscope::kernels
