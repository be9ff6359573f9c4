#pragma once

#include <string>
#include <thread>

#include "core/1_base/progress.h"

namespace streamscope::cli {

/// Shows what is being done on one line, if messages go to a terminal, and clears it when
/// destroyed. Of several, the latest shows.
class ProgressLine {
 public:
  /// With an `activity`, it shows nothing for a moment, and then counts the seconds. With none, it
  /// writes only when told to, as ssh may be asking something on the terminal. With `alsoInLogs`,
  /// it writes a line for each step where there is no terminal.
  explicit ProgressLine(std::string activity = {}, bool alsoInLogs = false);
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine();

  void show(const Progress& progress);
  /// A function that calls `show`. It must not outlive this line.
  ProgressSink sink() { return std::bind_front(&ProgressLine::show, this); }

  /// Runs `write` with the line out of its way.
  static void clearFor(const std::function<void()>& write);

 private:
  void tick(const std::stop_token& stop);

  std::string activity_;
  bool alsoInLogs_;
  ProgressLine* outer_ = nullptr;
  std::jthread ticker_;
};

}  // namespace streamscope::cli
