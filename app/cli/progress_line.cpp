#include "app/cli/progress_line.h"

#include <chrono>
#include <condition_variable>
#include <cstdio>
#include <mutex>
#include <utility>

#include <fmt/core.h>
#include <unistd.h>

#include "app/cli/terminal.h"
#include "core/1_base/text.h"

namespace streamscope::cli {
namespace {

constexpr const char* kClearLine = "\r\x1B[K";

std::mutex mutex;  ///< Guards these, and each line's activity.
ProgressLine* latest = nullptr;
bool isShown = false;

void draw(const std::string& text) {
  std::fputs((kClearLine + printable(text)).c_str(), stderr);
  isShown = true;
}

void clear() {
  if (std::exchange(isShown, false)) {
    std::fputs(kClearLine, stderr);
  }
}

}  // namespace

ProgressLine::ProgressLine(std::string activity, bool alsoInLogs)
    : activity_(std::move(activity)), alsoInLogs_(alsoInLogs) {
  const std::scoped_lock lock(mutex);
  clear();
  outer_ = std::exchange(latest, this);
  if (!activity_.empty() && isCapableTerminal(STDERR_FILENO)) {
    ticker_ = std::jthread([this](const std::stop_token& stop) { tick(stop); });
  }
}

ProgressLine::~ProgressLine() {
  const std::scoped_lock lock(mutex);
  latest = outer_;
  clear();
}

void ProgressLine::tick(const std::stop_token& stop) {
  using Clock = std::chrono::steady_clock;
  constexpr std::chrono::milliseconds kPause(300);
  const Clock::time_point start = Clock::now();
  std::condition_variable_any never;
  std::unique_lock lock(mutex);
  while (!never.wait_for(lock, stop, kPause, [&] { return stop.stop_requested(); })) {
    const auto seconds = (Clock::now() - start) / std::chrono::seconds(1);
    if (latest == this) {
      draw(seconds == 0 ? activity_ + "…" : fmt::format("{}… {} s", activity_, seconds));
    }
  }
}

void ProgressLine::show(const Progress& progress) {
  if (isCapableTerminal(STDERR_FILENO)) {
    const std::scoped_lock lock(mutex);
    activity_ = progress.activity;
    if (!ticker_.joinable()) {
      draw(activity_ + "…");
    }
  } else if (alsoInLogs_) {
    tell(progress.activity);
  }
}

void ProgressLine::clearFor(const std::function<void()>& write) {
  const std::scoped_lock lock(mutex);
  clear();
  write();
}

}  // namespace streamscope::cli
