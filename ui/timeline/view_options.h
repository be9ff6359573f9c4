#pragma once

namespace streamscope {

/// What a picture of a timeline shows beside the work.
struct ViewOptions {
  bool waits = false;
  bool criticalPath = false;
  /// Gives the lanes' names a set width, so that two pictures' time axes line up.
  bool aligned = false;
};

}  // namespace streamscope
