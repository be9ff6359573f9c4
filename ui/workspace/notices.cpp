#include "ui/workspace/notices.h"

#include "core/1_base/error.h"
#include "ui/common/qt_text.h"

namespace streamscope {

bool Notices::attempt(const std::function<void()>& action) {
  try {
    action();
    return true;
  } catch (const Error& error) {
    emit failed(toQt(error.what()));
    return false;
  }
}

bool Notices::checkFree(const BackgroundJob& job) {
  if (job.isBusy()) {
    emit noticed(tr("Something else is under way. Wait for it, or cancel it."));
  }
  return !job.isBusy();
}

}  // namespace streamscope
