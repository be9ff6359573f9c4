#pragma once

#include <QStringList>
#include <QWidget>

#include "core/7_session/remote/remote.h"

// The other machines that the window offers to run on.
namespace streamscope {

/// The window has no terminal for ssh to ask on.
Remote remoteOf(const QString& host);

/// Those that were chosen before, the latest first.
QStringList rememberedHosts();
void rememberHost(const QString& host);

/// Empty if the user gives up.
QString askForHost(QWidget& parent);

}  // namespace streamscope
