#pragma once

#include <cstddef>
#include <cstdint>

/// What a trace that is read from a file may hold. docs/limits.md lists these for users.
namespace streamscope::limits {

inline constexpr std::uint64_t kTraceBytes = std::uint64_t{256} << 30;  ///< Packed or unpacked.
/// A file may unpack to this much, and beyond that to so many times what has been read of it.
inline constexpr std::uint64_t kFreelyUnpacked = std::uint64_t{64} << 20;
inline constexpr std::uint64_t kGzipRatio = 200;
inline constexpr std::uint64_t kSstraceRatio = 1000;
inline constexpr std::size_t kTraceValueBytes = std::size_t{64} << 20;  ///< One event, or one name.
inline constexpr std::size_t kTraceDevices = 16'384;
inline constexpr std::size_t kTraceProcesses = 16'384;
inline constexpr std::size_t kTraceStreams = 1'000'000;
inline constexpr std::size_t kTraceThreads = 1'000'000;

}  // namespace streamscope::limits
