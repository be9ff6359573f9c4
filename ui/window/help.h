#pragma once

#include <QWidget>

namespace streamscope {

/// The mouse and the keys.
void showKeys(QWidget& window);

void showAbout(QWidget& window);

}  // namespace streamscope
