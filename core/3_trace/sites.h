#pragma once

#include <string>
#include <vector>

#include "core/3_trace/trace.h"

namespace streamscope {

/// A stack's site is its innermost frame of the user's own code. Stacks that reach one line of one
/// function by different routes have the same site.
class Sites {
 public:
  /// O(n log n) in the frames.
  explicit Sites(const Trace& trace);

  /// The first frame of the trace that is at the stack's site. None if the stack has no site.
  [[nodiscard]] FrameId of(FrameId stack) const { return stack ? sites_[stack.value()] : stack; }

 private:
  std::vector<FrameId> sites_;
};

/// With the innermost first, and no more than a person would read.
std::vector<FrameId> framesOf(const Trace& trace, FrameId stack);

/// The stack's own frame at its site, if it has one.
FrameId siteFrameOf(const Trace& trace, FrameId stack);

/// "train.py:88", or only the file's name if the line is not known.
std::string placeOf(const Trace& trace, FrameId frame);

/// "train.py:88 in step".
std::string describeFrame(const Trace& trace, FrameId frame);

}  // namespace streamscope
