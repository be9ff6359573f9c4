#pragma once

#include <vector>

#include "core/4_analysis/waits/waits.h"

// Much of what explains a wait can lie outside an excerpt, so an excerpt carries the explanations
// that it could not give by itself.
namespace streamscope {

/// `excerpt`, in which each operation and each call has the waits that it has in the whole trace.
Trace explainedExcerpt(const Trace& trace, TimeRange range);

/// Those that a trace carries.
class KeptWaits {
 public:
  explicit KeptWaits(const Trace& trace);

  /// Puts them in place of those that were found, if it has any.
  void replace(OpId op, std::vector<Wait>& found) const;
  /// Likewise, for all calls at once.
  [[nodiscard]] std::vector<Wait> ofCalls(std::vector<Wait> found) const;

 private:
  std::vector<Wait> ofOps_;
  std::vector<Wait> ofCalls_;
};

}  // namespace streamscope
