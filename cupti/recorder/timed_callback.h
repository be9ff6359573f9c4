#pragma once

#include <cstdint>
#include <functional>

#include <cuda.h>

#include "core/activity/records.h"

namespace streamscope::recorder {

/// Stands between CUDA and a program's callback, to time it: CUPTI 13.0 has no record of one.
class TimedCallback {
 public:
  /// Each replaces a callback and its data, among the arguments of the call that issues it.
  static void wrap(CUhostFn& function, void*& data, const activity::Work& work);
  static void wrap(CUstreamCallback& function, void*& data, const activity::Work& work);
  /// That call has returned.
  static void endWrapping();

  /// A node that is made within that call is the callback's, which is then being captured. It runs
  /// in each launch of the graph's latest copy.
  static void nodeMade(std::uint64_t node);
  static void nodeCopied(std::uint64_t original, std::uint64_t copy);

 private:
  TimedCallback(void* data, const activity::Work& work) : data_(data), work_(work) {}
  void run(const std::function<void()>& function);

  CUhostFn hostFunction_ = nullptr;
  CUstreamCallback streamCallback_ = nullptr;
  void* data_;
  activity::Work work_;
};

}  // namespace streamscope::recorder
