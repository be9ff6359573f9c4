#include "ui/remote/machines.h"

#include <QInputDialog>

#include "ui/common/preferences.h"

namespace streamscope {

Remote remoteOf(const QString& host) {
  return {.host = host.toStdString(), .usesTerminal = false};
}

QStringList rememberedHosts() {
  return preferences::kHosts.get();
}

void rememberHost(const QString& host) {
  constexpr int kMostRemembered = 6;
  QStringList hosts = QStringList(host) << rememberedHosts();
  hosts.removeDuplicates();
  preferences::kHosts.set(hosts.mid(0, kMostRemembered));
}

QString askForHost(QWidget& parent) {
  QInputDialog dialog(&parent);
  dialog.setWindowTitle(QObject::tr("Run on another machine"));
  dialog.setLabelText(
      QObject::tr("&Host, as ssh takes it: NAME, USER@NAME or ssh://NAME:PORT.\n"
                  "Your own ssh configuration, keys and known hosts apply."));
  dialog.setComboBoxItems(rememberedHosts() << QString());
  dialog.setComboBoxEditable(true);
  dialog.setTextValue(rememberedHosts().value(0));
  return dialog.exec() == QDialog::Accepted ? dialog.textValue().trimmed() : QString();
}

}  // namespace streamscope
