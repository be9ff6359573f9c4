#include "ui/remote/target_menu.h"

#include <QAbstractItemView>
#include <QInputDialog>

#include "core/4_scenario/profile/profile_file.h"
#include "core/7_session/remote/ssh.h"
#include "ui/common/preferences.h"
#include "ui/common/qt_text.h"

namespace streamscope {
namespace {

/// Empty if the user gives up.
QString askForHost(QWidget& parent) {
  QInputDialog dialog(&parent);
  dialog.setWindowTitle(QObject::tr("Run on another machine"));
  dialog.setLabelText(
      QObject::tr("&Host, as ssh takes it: NAME, USER@NAME or ssh://NAME:PORT.\n"
                  "Your own ssh configuration, keys and known hosts apply."));
  dialog.setComboBoxItems(preferences::kHosts.get() << QString());
  dialog.setComboBoxEditable(true);
  dialog.setTextValue(preferences::kHosts.get().value(0));
  return dialog.exec() == QDialog::Accepted ? dialog.textValue().trimmed() : QString();
}

}  // namespace

TargetMenu::TargetMenu(Workspace& workspace) : workspace_(workspace) {
  setToolTip(tr("Automatic uses this GPU, unless there is none or the scenario would deadlock"));
  setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
  setMinimumContentsLength(10);
  setMaxVisibleItems(20);
  list();
  connect(this, &QComboBox::currentIndexChanged, this, &TargetMenu::follow);
}

void TargetMenu::list() {
  const QSignalBlocker unchanged(this);
  clear();
  targets_.clear();
  const auto add = [this](const QString& text, RunTarget target) {
    addItem(text);
    targets_.push_back(std::move(target));
  };
  add(tr("Automatic"), {Backend::Auto});
  add(tr("This GPU"), {Backend::Gpu});
  add(tr("Simulator"), {Backend::Sim});
  for (const std::string& name : listProfiles()) {
    add(tr("Simulated %1").arg(toQt(name)), {Backend::Sim, name});
  }
  insertSeparator(count());
  targets_.emplace_back();
  for (const QString& host : preferences::kHosts.get()) {
    // The window has no terminal for ssh to ask on.
    const Remote remote{.host = host.toStdString(), .usesTerminal = false};
    add(host, {.backend = Backend::Gpu, .remote = remote});
  }
  addItem(tr("Another Machine…"));
  view()->setMinimumWidth(view()->sizeHintForColumn(0) + 24);
}

void TargetMenu::follow() {
  if (currentIndex() == count() - 1) {
    // Later, when the list has closed.
    QMetaObject::invokeMethod(this, &TargetMenu::addMachine, Qt::QueuedConnection);
  } else {
    chosen_ = currentIndex();
    workspace_.runs.setTarget(targets_.at(chosen_));
  }
}

void TargetMenu::addMachine() {
  const QString host = askForHost(*this);
  if (host.isEmpty() || !workspace_.notices.attempt([&] { checkHost(host.toStdString()); })) {
    return setCurrentIndex(chosen_);
  }
  preferences::kHosts.remember(host);
  list();
  setCurrentIndex(count() - 1 - static_cast<int>(preferences::kHosts.get().size()));
}

}  // namespace streamscope
