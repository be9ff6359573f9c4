#include "cupti/runner/host_threads.h"

#include <chrono>
#include <utility>

#include <unistd.h>

namespace streamscope {
namespace {

constexpr std::chrono::microseconds kDoze(200);

}  // namespace

HostThreads::HostThreads(std::size_t count) : workers_(count - 1) {
  for (Worker& worker : workers_) {
    worker.thread = std::jthread([&](const std::stop_token& stop) { serve(worker, stop); });
    worker.systemId.wait(0);
  }
}

void HostThreads::serve(Worker& worker, const std::stop_token& stop) const {
  worker.systemId = ::gettid();
  worker.systemId.notify_one();
  const bool coreEach = workers_.size() < std::thread::hardware_concurrency();
  while (!stop.stop_requested()) {
    if (worker.busy) {
      try {
        worker.task();
      } catch (...) {
        worker.failure = std::current_exception();
      }
      worker.busy = false;
    } else if (!alert_) {
      std::this_thread::sleep_for(kDoze);
    } else if (!coreEach) {
      std::this_thread::yield();
    }
  }
}

/// Waking them is not part of a run, so this returns only once each has answered.
void HostThreads::setAlert(bool alert) {
  alert_ = alert;
  for (std::size_t i = 1; alert && i <= workers_.size(); ++i) {
    start(Index<program::Thread>(i), [] {});
    join(Index<program::Thread>(i));
  }
}

void HostThreads::start(Index<program::Thread> thread, std::function<void()> task) {
  Worker& worker = workers_[thread.value() - 1];
  worker.task = std::move(task);
  worker.busy = true;
}

std::exception_ptr HostThreads::join(Index<program::Thread> thread) {
  Worker& worker = workers_[thread.value() - 1];
  while (worker.busy) {
    std::this_thread::yield();
  }
  return std::exchange(worker.failure, nullptr);
}

std::uint32_t HostThreads::systemId(Index<program::Thread> thread) const {
  return thread == program::kMainThread ? ::gettid() : workers_[thread.value() - 1].systemId.load();
}

}  // namespace streamscope
