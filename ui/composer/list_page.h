#pragma once

#include <functional>

#include <QAction>
#include <QScrollArea>
#include <QToolBar>
#include <QTreeWidget>

namespace streamscope {

/// The shape that the composer's pages share: buttons, a list, and a form for the current entry.
class ListPage : public QWidget {
  Q_OBJECT

 protected:
  explicit ListPage(const QStringList& columns);

  /// A button whose shortcut works while the list has the focus. Its object name is its icon's.
  QAction* addButton(const QString& iconName, const QString& text, const QKeySequence& shortcut,
                     const std::function<void()>& act);
  /// Makes a button show its text beside its icon.
  void showText(QAction* action);

  /// Replaces what is under the list with `help` and `widgets`, which it takes over.
  void setForm(const QString& help, const QList<QWidget*>& widgets);

  /// Empties the list, has `fill` fill it, and scrolls it back, all without signals.
  void refillList(const std::function<void()>& fill);

  [[nodiscard]] QTreeWidget& list() const { return *list_; }

 private:
  QToolBar* buttons_;
  QTreeWidget* list_;
  QScrollArea* formArea_;
};

}  // namespace streamscope
