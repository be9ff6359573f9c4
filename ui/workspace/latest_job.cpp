#include "ui/workspace/latest_job.h"

#include <utility>

namespace streamscope {

LatestJob::LatestJob() {
  constexpr int kPatienceMs = 100;
  patience_.setSingleShot(true);
  patience_.setInterval(kPatienceMs);
  connect(&patience_, &QTimer::timeout, this, &LatestJob::abandonRunning);
  connect(&job_, &BackgroundJob::failed, this, [this](const QString& message) {
    const bool isNews = wanted_ && !next_;
    startNext();
    if (isNews) {
      emit failed(message);
    }
  });
}

void LatestJob::submit(Work work) {
  next_ = std::move(work);
  if (!job_.isBusy()) {
    startNext();
  } else if (!patience_.isActive()) {
    patience_.start();
  }
}

void LatestJob::cancel() {
  next_ = {};
  abandonRunning();
}

void LatestJob::abandonRunning() {
  wanted_ = false;
  job_.cancel();
}

void LatestJob::startNext() {
  patience_.stop();
  wanted_ = next_ != nullptr;
  if (!wanted_) {
    return;
  }
  job_.start({}, [this, work = std::exchange(next_, {})](const std::stop_token& stop,
                                                         const ProgressSink& /*progress*/) {
    return BackgroundJob::Finish([this, finish = work(stop)] {
      const bool wanted = wanted_;
      startNext();
      if (wanted) {
        finish();
      }
    });
  });
}

}  // namespace streamscope
