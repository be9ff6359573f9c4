#pragma once

#include <array>
#include <atomic>
#include <csignal>
#include <optional>

#include "cupti/guest/stacks/stack_log.h"

namespace streamscope::recorder {

/// Samples the native stack of one thread, without cutting short a system call of that thread.
///
/// While the thread runs, a timer on its own CPU time makes it copy its stack. Such a timer fires
/// only on the way back from the kernel. While it is blocked, the kernel says where its stack
/// pointer is, and the sampling thread makes the copy.
class NativeSampler {
 public:
  /// For the calling thread.
  NativeSampler();
  NativeSampler(const NativeSampler&) = delete;
  NativeSampler& operator=(const NativeSampler&) = delete;
  /// The thread must have ended, so that no signal is on its way.
  ~NativeSampler();

  // Only the sampling thread calls these.
  void sample(TimeRange period, StackLog& log);
  void pause();

  /// The program is told that the signal has its default action, and not this one.
  static void onTimer(int signal, siginfo_t* info, void* context);

 private:
  using Registers = spool::RawStacks::Registers;
  using Words = std::array<std::uint64_t, 4096>;

  [[nodiscard]] std::size_t wordsAbove(Address stackPointer) const;
  [[nodiscard]] std::optional<Registers> registersIfBlocked() const;
  void runTimer(bool on);

  std::uint32_t thread_;
  Address stackStart_ = 0;
  Address stackEnd_ = 0;
  clockid_t cpuClock_{};
  std::optional<timer_t> timer_;
  bool isTimerRunning_ = false;
  /// The thread's CPU time, if it was blocked when it was last sampled.
  std::optional<Nanos> blockedAt_;

  /// The signal handler fills these in, and then leaves them alone until `isFilled_` is cleared.
  std::atomic<bool> isFilled_ = false;
  spool::RawStacks::Copy copy_;
  Words words_{};
};

}  // namespace streamscope::recorder
