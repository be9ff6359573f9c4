#include "core/1_base/units.h"

#include <array>
#include <cmath>
#include <ctime>
#include <string_view>

#include <fmt/chrono.h>
#include <fmt/core.h>

namespace streamscope {
namespace {

constexpr std::array<std::string_view, 4> kTimeUnits{"ns", "µs", "ms", "s"};
constexpr std::array<std::string_view, 6> kDecimalUnits{"B", "kB", "MB", "GB", "TB", "PB"};
constexpr std::array<std::string_view, 6> kBinaryUnits{"B", "KiB", "MiB", "GiB", "TiB", "PiB"};

template <std::size_t N>
std::string threeFigures(double value, const std::array<std::string_view, N>& units) {
  std::size_t unit = 0;
  for (; unit + 1 < N && std::abs(value) >= 999.5; ++unit) {
    value /= 1000;
  }
  return std::abs(value) >= 999.5 ? fmt::format("{:.0f} {}", value, units[unit])
                                  : fmt::format("{:.3g} {}", value, units[unit]);
}

}  // namespace

std::string formatDuration(Nanos time) {
  return threeFigures(static_cast<double>(time), kTimeUnits);
}

std::string formatInstant(Nanos time, Nanos resolution, Nanos scale) {
  std::size_t unit = 0;
  Nanos perUnit = 1;
  for (; unit + 1 < kTimeUnits.size() && std::abs(scale) >= perUnit * 1000; ++unit) {
    perUnit *= 1000;
  }
  int decimals = 0;
  for (Nanos step = perUnit; step > 1 && step > resolution; step /= 10) {
    ++decimals;
  }
  return fmt::format("{:.{}f} {}", static_cast<double>(time) / static_cast<double>(perUnit),
                     decimals, kTimeUnits[unit]);
}

std::string formatBytes(Bytes bytes) {
  Bytes whole = bytes;
  std::size_t unit = 0;
  for (; unit + 1 < kBinaryUnits.size() && whole != 0 && whole % 1024 == 0; ++unit) {
    whole /= 1024;
  }
  if (unit > 0 && whole < 10'000 && bytes % 1'000'000 != 0) {
    return fmt::format("{} {}", whole, kBinaryUnits[unit]);
  }
  return threeFigures(static_cast<double>(bytes), kDecimalUnits);
}

std::string formatUtc(Nanos time) {
  return fmt::format("{:%FT%TZ}", fmt::gmtime(std::time_t{time / kSecond}));
}

std::string formatRate(double gbPerSecond) {
  return gbPerSecond >= 100 ? fmt::format("{:.0f} GB/s", gbPerSecond)
                            : fmt::format("{:.3g} GB/s", gbPerSecond);
}

}  // namespace streamscope
