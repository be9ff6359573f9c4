#pragma once

#include <cstddef>
#include <cstdint>

/// What a scenario may hold. docs/limits.md lists these for users.
namespace streamscope::limits {

inline constexpr std::uint64_t kScenarioBytes = std::uint64_t{16} << 20;
inline constexpr std::size_t kNesting = 64;       ///< Of YAML, and of an expression.
inline constexpr std::size_t kNodes = 500'000;    ///< YAML values, with aliases expanded.
inline constexpr std::size_t kParameters = 256;   ///< In `params`, and in one `let`.
inline constexpr std::size_t kValueBytes = 4096;  ///< Of a value with its expressions filled in.
inline constexpr std::size_t kStreams = 4096;
inline constexpr std::size_t kBuffers = 65'536;
inline constexpr std::size_t kDevices = 16;
inline constexpr std::size_t kThreads = 64;
inline constexpr std::size_t kGreenContextSms = 1024;
inline constexpr std::size_t kCommunicators = 1024;
inline constexpr std::size_t kCollectiveBlocks = 64;  ///< As many as NCCL has channels.
inline constexpr std::size_t kColdKernels = 32;       ///< The runner keeps this many unloaded.
inline constexpr std::size_t kStreamedRegions = 8;    ///< They are passed as a kernel's arguments.
inline constexpr std::uint64_t kSharedMemory = (std::uint64_t{1} << 31) - 1;
inline constexpr std::size_t kExpandedSteps = 4'000'000;  ///< Steps and loop rounds together.
inline constexpr std::size_t kExpandedNameBytes = std::size_t{256} << 20;

}  // namespace streamscope::limits
