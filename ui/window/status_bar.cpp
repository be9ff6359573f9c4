#include "ui/window/status_bar.h"

#include <QLabel>
#include <QProgressBar>

#include "core/7_session/run/worker_client.h"
#include "ui/common/qt_text.h"
#include "ui/common/widgets.h"

namespace streamscope {

StatusBar::StatusBar(Workspace& workspace, const Runner& runner) : hint_(new QLabel) {
  hint_->setForegroundRole(QPalette::PlaceholderText);
  hint_->setIndent(6);
  addWidget(hint_);

  auto* progress = new QProgressBar;
  progress->setObjectName("progress");
  progress->setFixedSize(200, 14);
  progress->setTextVisible(false);
  addPermanentWidget(progress);
  progress->hide();
  QToolButton* cancel =
      flatButton("cancel-job", tr("Cancel"), [&workspace] { workspace.job.cancel(); });
  addPermanentWidget(cancel);
  cancel->hide();
  auto* gpu = new QLabel(tr("Looking for a GPU…"));
  gpu->setObjectName("gpu");
  gpu->setTextFormat(Qt::PlainText);
  addPermanentWidget(gpu);
  auto* held = new QLabel(tr("(kept ready)"));
  held->setObjectName("held");
  held->setToolTip(
      tr("The last run's buffers stay on the GPU for a minute, so that the next starts at once."));
  addPermanentWidget(held);
  held->hide();
  connect(&runner, &Runner::holdsGpuChanged, held, &QWidget::setVisible);

  const BackgroundJob& job = workspace.job;
  connect(&job, &BackgroundJob::busyChanged, progress, &QWidget::setVisible);
  connect(&job, &BackgroundJob::busyChanged, cancel, &QWidget::setVisible);
  connect(&job, &BackgroundJob::busyChanged, this, &QStatusBar::clearMessage);
  connect(&job, &BackgroundJob::progressed, this,
          [this, progress](int done, int total, const QString& activity) {
            progress->setRange(0, total);
            progress->setValue(done);
            showMessage(asSentence(activity) + "…");
          });
  connect(&workspace.notices, &Notices::wrote, this, [this](const QString& file) {
    constexpr int kShownForMs = 8000;
    showMessage(tr("Wrote %1").arg(file), kShownForMs);
  });

  probe_.start({}, [gpu](const std::stop_token& stop, const ProgressSink& /*progress*/) {
    const auto [trace, failure] = runOnGpu({}, {.stop = stop});
    const QString text =
        trace ? tr("GPU: %1").arg(toQt(deviceNames(*trace)))
              : tr("No GPU, so runs are simulated: %1").arg(failure ? failure->what() : "");
    return BackgroundJob::Finish([gpu, text] { gpu->setText(text); });
  });
}

void StatusBar::showHint(bool shown) {
  hint_->setText(
      shown
          ? tr("Wheel: zoom  ·  Drag: pan, or move a step  ·  Shift+drag: measure  ·  F1: all keys")
          : "");
}

}  // namespace streamscope
