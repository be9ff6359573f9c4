#pragma once

#include <QTimer>

#include "ui/workspace/background_job.h"

namespace streamscope {

/// Background work of which only the newest matters, such as a simulation after each keystroke.
/// Work that has begun gets a moment to finish, so that a stream of requests still shows results.
class LatestJob : public QObject {
  Q_OBJECT

 public:
  /// As in `BackgroundJob`.
  using Work = std::function<BackgroundJob::Finish(const std::stop_token&)>;

  LatestJob();

  void submit(Work work);
  /// Nothing comes of what has been submitted so far.
  void cancel();
  /// Whether a result is still to come.
  [[nodiscard]] bool isBusy() const { return next_ || (job_.isBusy() && wanted_); }

 signals:
  void failed(const QString& message);

 private:
  void abandonRunning();
  void startNext();

  Work next_;
  bool wanted_ = false;  ///< Whether the running work's result is still needed.
  QTimer patience_;
  BackgroundJob job_;
};

}  // namespace streamscope
