#include "ui/remote/bundle_offer.h"

#include <QFileDialog>

#include "core/7_session/remote/bundle.h"
#include "ui/common/qt_text.h"

namespace streamscope {

std::filesystem::path chooseBundle(QWidget& parent) {
  if (std::filesystem::path own = findBundle(); !own.empty()) {
    return own;
  }
  return QFileDialog::getOpenFileName(
             &parent, QObject::tr("Choose a bundle: %1").arg(toQt(kNoBundleAdvice)), {},
             QObject::tr("Bundles (streamscope-*.tar.*);;All files (*)"))
      .toStdString();
}

void offerBundle(Workspace& workspace, QWidget& parent, const Remote& remote,
                 const std::function<void()>& afterwards) {
  emit workspace.notices.offered(
      QObject::tr("Copy Streamscope There"), [&workspace, &parent, remote, afterwards] {
        const std::filesystem::path bundle =
            workspace.notices.checkFree(workspace.job) ? chooseBundle(parent) : "";
        if (bundle.empty()) {
          return;
        }
        emit workspace.notices.noticed({});
        workspace.job.start(QObject::tr("copying to %1").arg(toQt(remote.host)),
                            [=](const std::stop_token& stop, const ProgressSink& progress) {
                              copyBundle(bundle, remote, progress, stop);
                              return afterwards;
                            });
      });
}

}  // namespace streamscope
