#include "core/5_timeline/density.h"

#include <algorithm>

namespace streamscope {
namespace {

/// A crowd of any width gets about the ink of one solid line, in a few steps that can be batched.
float tintOfCrowd(double pixels) {
  if (pixels <= 2) {
    return 1;
  }
  return pixels <= 2 * kFoldBelow ? 0.4F : 0.14F;
}

}  // namespace

std::vector<Density> densitiesOf(std::span<const SliceRow::Run> runs, double nanosPerPixel) {
  constexpr double kApartFrom = 12;  // Pixels.
  const auto pixels = [&](Nanos time) { return static_cast<double>(time) / nanosPerPixel; };
  const auto isFolded = [&](std::size_t at) {
    return pixels(runs[at].longestDuration) < kFoldBelow;
  };
  std::vector<Density> densities(runs.size());
  for (std::size_t first = 0, end = 1; first < runs.size(); first = end++) {
    if (!isFolded(first)) {
      continue;
    }
    while (end < runs.size() && isFolded(end) &&
           pixels(runs[end].time.start - runs[end - 1].time.end) < kApartFrom) {
      ++end;
    }
    const float tint = tintOfCrowd(pixels(runs[end - 1].time.end - runs[first].time.start));
    for (std::size_t at = first; at < end; ++at) {
      densities[at] = {pixels(runs[at].busy) / std::max(pixels(runs[at].time.duration()), 1.0),
                       tint};
    }
  }
  return densities;
}

}  // namespace streamscope
