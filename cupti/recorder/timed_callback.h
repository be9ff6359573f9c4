#pragma once

#include <list>
#include <mutex>

#include <cuda.h>

#include "core/3_trace/records/records.h"

// What stands between CUDA and a program's callbacks, to time them: most versions of CUPTI have no
// record of one.
namespace streamscope::recorder {

/// Each replaces a callback and its data, among the arguments of the call that issues it.
void timeOnce(CUhostFn& function, void*& data, const activity::Work& work);
void timeOnce(CUstreamCallback& function, void*& data, const activity::Work& work);

/// The callback of a node of one executable graph. None is ever destroyed, as nothing says when
/// CUDA has run one for the last time.
class TimedNode {
 public:
  /// Likewise replaces them.
  static TimedNode* wrap(CUhostFn& function, void*& data);
  /// What it replaced.
  [[nodiscard]] CUDA_HOST_NODE_PARAMS original() const { return original_; }

  /// Its graph is being launched. Launches run in turn, so each run is of the oldest that is due.
  /// Work with no correlation is not recorded.
  void expect(const activity::Work& work);
  /// The launch has failed.
  void takeBack();

 private:
  void run();

  CUDA_HOST_NODE_PARAMS original_{};
  std::mutex mutex_;
  std::list<activity::Work> due_;
};

}  // namespace streamscope::recorder
