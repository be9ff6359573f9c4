#pragma once

#include <atomic>
#include <memory>
#include <mutex>

#include "cupti/guest/stacks/native.h"
#include "cupti/guest/stacks/stack_log.h"

namespace streamscope::recorder {

/// Takes the stacks of a process's CUDA calls, and samples the threads that make them.
///
/// Python's stacks are cheap, so every call gets one. A native stack costs as much as a launch, so
/// calls that do not block get one only while a small share of the time lasts.
class Stacks {
 public:
  static constexpr Nanos kPeriod = kMillisecond;

  enum class CallKind : std::uint8_t {
    Quick,
    MayBlock,  ///< It gets a stack as it ends, if it had none and was slow.
    Slow,
  };

  explicit Stacks(StackChoice choice);

  // The thread that makes a call calls these.
  void callBegins(std::uint32_t correlation, CallKind kind);
  void callEnds(std::uint32_t correlation);

  // One thread calls these: the first in every period of the recording, and the second after it.
  void sample();
  void pause();

  /// Whether quick calls are to be reported, for the time being.
  [[nodiscard]] bool wantsQuickCalls() const { return wantsQuickCalls_; }

  spool::Batch take() { return log_.take(); }

 private:
  struct Thread;

  Thread& thisThread();
  void takeStack(Thread& thread, std::uint32_t correlation);
  /// Those that have not ended.
  std::vector<std::shared_ptr<Thread>> liveThreads();

  const Python* python_ = Python::ofThisProcess();
  bool takesNative_;
  bool isThrifty_;
  LoadedModule interpreter_;
  StackLog log_;
  /// The time that native stacks of quick calls may still take.
  std::atomic<Nanos> allowance_;
  std::atomic<bool> wantsQuickCalls_ = true;

  std::mutex mutex_;
  std::vector<std::shared_ptr<Thread>> threads_;
};

}  // namespace streamscope::recorder
