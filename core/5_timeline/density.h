#pragma once

#include <span>
#include <vector>

#include "core/5_timeline/slice_row.h"

namespace streamscope {

/// How to draw a run of slices so that a lane looks as busy as it is, however far it is zoomed out.
/// The run is a column of its colour, in front of a tint that shows that anything ran at all.
struct Density {
  /// The column's share of the row's height: that of the run's pixels which its slices fill.
  double height = 1;
  /// The tint's opacity. It is faint where runs crowd, and strong for one that stands alone.
  float tint = 1;
};

/// Slices narrower than this many pixels are folded together.
inline constexpr double kFoldBelow = 3;

/// One for each of the `runs`, which are a row's. A slice too wide to be folded is solid.
std::vector<Density> densitiesOf(std::span<const SliceRow::Run> runs, double nanosPerPixel);

}  // namespace streamscope
