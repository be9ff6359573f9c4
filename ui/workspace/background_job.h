#pragma once

#include <functional>
#include <stop_token>
#include <thread>

#include <QObject>

#include "core/7_session/run/job.h"

namespace streamscope {

/// Does one piece of slow work at a time off the window's thread, so that the window never freezes.
class BackgroundJob : public QObject {
  Q_OBJECT

 public:
  /// Runs on the window's thread with the work's result.
  using Finish = std::function<void()>;
  /// Runs on another thread, so it must own all that it uses. What it throws goes to `failed`.
  using Work = std::function<Finish(const std::stop_token&, const ProgressSink&)>;

  /// Does nothing while it is busy.
  void start(const QString& activity, Work work);
  void cancel() { thread_.request_stop(); }
  [[nodiscard]] bool isBusy() const { return thread_.joinable(); }

 signals:
  void busyChanged(bool busy);
  /// `total` is 0 while it is not known.
  void progressed(int done, int total, const QString& activity);
  void failed(const QString& message);

 private:
  std::jthread thread_;
};

}  // namespace streamscope
