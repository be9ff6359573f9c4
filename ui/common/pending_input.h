#pragma once

#include <QApplication>
#include <QWidget>

namespace streamscope {

/// A name takes effect when its field loses the focus, which a shortcut or a toolbar button does
/// not take. Call this before acting on the document.
inline void finishPendingInput() {
  if (QWidget* focused = QApplication::focusWidget()) {
    focused->clearFocus();
    focused->setFocus();
  }
}

}  // namespace streamscope
