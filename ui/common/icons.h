#pragma once

#include <QColor>
#include <QIcon>
#include <QString>

namespace streamscope {

/// A drawing from resources/icons, in the colour of the application's text unless one is given.
QIcon icon(const QString& name, QColor colour = {});

}  // namespace streamscope
