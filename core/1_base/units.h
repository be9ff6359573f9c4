#pragma once

#include <algorithm>
#include <cstdint>
#include <string>

namespace streamscope {

/// A time or a duration in nanoseconds.
using Nanos = std::int64_t;
using Bytes = std::uint64_t;

inline constexpr Nanos kMicrosecond = 1'000;
inline constexpr Nanos kMillisecond = 1'000'000;
inline constexpr Nanos kSecond = 1'000'000'000;

struct TimeRange {
  Nanos start = 0;
  Nanos end = 0;

  [[nodiscard]] constexpr Nanos duration() const { return end - start; }
  /// Whether they share any instant, their ends included.
  [[nodiscard]] constexpr bool touches(TimeRange other) const {
    return start <= other.end && other.start <= end;
  }
  [[nodiscard]] constexpr Nanos timeWithin(TimeRange other) const {
    return std::max<Nanos>(std::min(end, other.end) - std::max(start, other.start), 0);
  }
  bool operator==(const TimeRange&) const = default;
};

/// An empty `whole` counts as 1 ns.
constexpr double percentOf(Nanos part, Nanos whole) {
  return 100 * static_cast<double>(part) / static_cast<double>(whole > 0 ? whole : 1);
}

/// To three figures: "1.45 ms".
std::string formatDuration(Nanos time);

/// With the decimals needed to tell apart instants `resolution` apart, in the unit that suits
/// `scale`: "1.2345 ms". An axis passes one scale for all its ticks, so that they share a unit.
std::string formatInstant(Nanos time, Nanos resolution, Nanos scale);

/// "32 MiB" for a whole number of binary units; otherwise decimal, to three figures: "80 MB".
std::string formatBytes(Bytes bytes);

/// For nanoseconds since 1970: "2026-01-31T12:00:00Z".
std::string formatUtc(Nanos time);

/// To three figures: "52.1 GB/s".
std::string formatRate(double gbPerSecond);

}  // namespace streamscope
