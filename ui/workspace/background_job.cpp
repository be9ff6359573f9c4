#include "ui/workspace/background_job.h"

#include "ui/common/qt_text.h"

namespace streamscope {

void BackgroundJob::start(const QString& activity, Work work) {
  if (isBusy()) {
    return;
  }
  const auto post = [this](const std::function<void()>& action) {
    QMetaObject::invokeMethod(this, action, Qt::QueuedConnection);
  };
  const ProgressSink report = [this, post](const Progress& progress) {
    post([this, progress] {
      emit progressed(static_cast<int>(progress.done), static_cast<int>(progress.total),
                      toQt(progress.activity));
    });
  };
  thread_ = std::jthread([this, post, report, work = std::move(work)](const std::stop_token& stop) {
    Finish finish;
    try {
      finish = work(stop, report);
    } catch (const std::bad_alloc&) {
      finish = [this] { emit failed(tr("out of memory")); };
    } catch (const std::exception& error) {
      finish = [this, message = toQt(error.what())] { emit failed(message); };
    }
    post([this, finish = std::move(finish)] {
      thread_.join();
      emit busyChanged(false);
      finish();
    });
  });
  emit busyChanged(true);
  emit progressed(0, 0, activity);
}

}  // namespace streamscope
