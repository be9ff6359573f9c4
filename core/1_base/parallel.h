#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <exception>
#include <future>
#include <thread>
#include <vector>

#include <sched.h>

namespace streamscope {

/// Those that this process may use, which under a batch system can be few of the machine's.
inline std::size_t usableCores() {
  cpu_set_t cores{};
  return ::sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

/// Starts `work` on another thread if that is worth it. Otherwise it runs when it is waited for.
auto meanwhile(bool isWorthAThread, auto work) {
  return std::async(isWorthAThread ? std::launch::async : std::launch::deferred, std::move(work));
}

/// Calls `work` with each number below `count`, on up to `threads` threads. Once a call has thrown,
/// no more are begun, and the exception of the lowest number is passed on.
void inParallel(std::size_t count, std::size_t threads, const auto& work) {
  std::atomic<std::size_t> next = 0;
  std::vector<std::exception_ptr> errors(count);
  const auto takeTurns = [&] {
    for (std::size_t number = next++; number < count; number = next++) {
      try {
        work(number);
      } catch (...) {
        errors[number] = std::current_exception();
        next = count;
      }
    }
  };
  {
    std::vector<std::jthread> others;
    while (others.size() + 1 < std::min(threads, count)) {
      others.emplace_back(takeTurns);
    }
    takeTurns();
  }
  for (const std::exception_ptr& error : errors) {
    if (error) {
      std::rethrow_exception(error);
    }
  }
}

}  // namespace streamscope
