#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <exception>
#include <functional>
#include <thread>

#include "core/4_scenario/program/program.h"

namespace streamscope {

/// A program's threads but the main one. They last from run to run, so that the warm-up has made
/// their default streams, and spin during a run, so that they start together.
class HostThreads {
 public:
  explicit HostThreads(std::size_t count);

  void setAlert(bool alert);
  void start(Index<program::Thread> thread, std::function<void()> task);
  /// Waits for the thread's task, and returns what that threw, if anything.
  std::exception_ptr join(Index<program::Thread> thread);

  /// As the system numbers it. Call this on the main thread.
  [[nodiscard]] std::uint32_t systemId(Index<program::Thread> thread) const;

 private:
  struct Worker {
    std::function<void()> task;
    std::exception_ptr failure;
    std::atomic<bool> busy = false;
    std::atomic<std::uint32_t> systemId = 0;
    std::jthread thread;
  };

  void serve(Worker& worker, const std::stop_token& stop) const;

  std::atomic<bool> alert_ = false;
  std::deque<Worker> workers_;
};

}  // namespace streamscope
