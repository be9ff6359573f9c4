#pragma once

#include <cstdint>

// The runner's kernels, as addresses for cudaLaunchKernel. Only kernels.cu needs nvcc.
namespace streamscope::kernels {

/// What the kernels tell the host, through mapped memory.
struct Mailbox {
  std::uint64_t clock;   ///< The GPU's time in nanoseconds, when `readClock` last ran.
  std::uint32_t gaveUp;  ///< Set by a spin that its deadline cut short.
};

struct SpinArguments {
  std::uint64_t duration;
  std::uint64_t deadline;  ///< On the GPU's clock.
  Mailbox* mailbox;
};

/// Takes `SpinArguments`. Each block holds its threads and shared memory for the duration, but
/// never past the deadline. It touches no memory meanwhile, so it slows nothing else down.
const void* spin();

/// Takes a `Mailbox*`.
const void* readClock();

}  // namespace streamscope::kernels
