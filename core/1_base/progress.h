#pragma once

#include <cstdint>
#include <functional>
#include <stop_token>
#include <string>

#include "core/1_base/error.h"

namespace streamscope {

struct Progress {
  std::uint32_t done = 0;
  std::uint32_t total = 0;
  std::string activity;  ///< "run 2 of 5".
};
using ProgressSink = std::function<void(const Progress&)>;

inline void throwIfStopped(const std::stop_token& stop) {
  if (stop.stop_requested()) {
    throw Error(Fault::Cancelled, "it was cancelled");
  }
}

/// How the reading of a file is followed, and stopped.
class ReadMonitor {
 public:
  ReadMonitor() = default;
  explicit ReadMonitor(ProgressSink onProgress, std::stop_token stop = {})
      : onProgress_(std::move(onProgress)), stop_(std::move(stop)) {}

  /// Passes on each whole percent once. Throws `Error` if the reading is to stop.
  void reached(std::uint64_t done, std::uint64_t total) {
    throwIfStopped(stop_);
    const auto percent = static_cast<std::uint32_t>(done >= total ? 100 : 100 * done / total);
    if (onProgress_ && percent != percent_) {
      percent_ = percent;
      onProgress_({percent, 100, "reading the trace: " + std::to_string(percent) + "%"});
    }
  }

  /// For a file whose size is not known. Passes on each megabyte once.
  void received(std::uint64_t bytes) {
    throwIfStopped(stop_);
    const auto megabytes = static_cast<std::uint32_t>(bytes / 1'000'000);
    if (onProgress_ && megabytes != megabytes_) {
      megabytes_ = megabytes;
      onProgress_({.activity = "reading the trace: " + std::to_string(megabytes) + " MB"});
    }
  }

 private:
  ProgressSink onProgress_;
  std::stop_token stop_;
  std::uint32_t percent_ = 0;
  std::uint32_t megabytes_ = 0;
};

}  // namespace streamscope
