#include "ui/composer/list_page.h"

#include <QHeaderView>
#include <QScrollBar>
#include <QSplitter>

#include "ui/common/icons.h"
#include "ui/common/widgets.h"

namespace streamscope {

ListPage::ListPage(const QString& title, QTreeWidget* list, int share)
    : buttons_(new QToolBar), list_(list), formArea_(scrollArea()) {
  buttons_->setIconSize({16, 16});
  list_->setAccessibleName(title);
  list_->setContextMenuPolicy(Qt::ActionsContextMenu);
  list_->setFrameShape(QFrame::NoFrame);
  list_->setRootIsDecorated(false);
  list_->setUniformRowHeights(true);
  list_->setIndentation(16);
  list_->setItemsExpandable(false);
  list_->header()->setSectionsMovable(false);

  auto* splitter = new QSplitter(Qt::Vertical);
  splitter->addWidget(list_);
  splitter->addWidget(formArea_);
  splitter->setChildrenCollapsible(false);
  splitter->setSizes({10 * share, 10 * (100 - share)});
  auto* layout = tightLayout<QVBoxLayout>(this, 0);
  layout->addWidget(buttons_);
  layout->addWidget(splitter);
}

QAction* ListPage::addButton(const QString& iconName, const QString& text,
                             const QKeySequence& shortcut, const std::function<void()>& act) {
  QAction* action = addCommand(text, shortcut, act);
  action->setObjectName(iconName);
  action->setIcon(icon(iconName));
  action->setToolTip(
      QStringLiteral("%1 (%2)").arg(text, shortcut.toString(QKeySequence::NativeText)));
  buttons_->addAction(action);
  return action;
}

QAction* ListPage::addCommand(const QString& text, const QKeySequence& shortcut,
                              const std::function<void()>& act) {
  QAction* action = list_->addAction(text, shortcut, this, act);
  action->setShortcutContext(Qt::WidgetShortcut);
  return action;
}

void ListPage::showText(QAction* action) {
  auto* button = qobject_cast<QToolButton*>(buttons_->widgetForAction(action));
  button->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
  button->setPopupMode(QToolButton::InstantPopup);
}

void ListPage::setForm(const QString& help, const QList<QWidget*>& widgets) {
  auto* form = new QWidget;
  auto* layout = new QVBoxLayout(form);
  layout->addWidget(faintLabel(help));
  for (QWidget* widget : widgets) {
    layout->addWidget(widget);
  }
  layout->addStretch();
  replaceContent(*formArea_, form);
}

void refillList(QTreeWidget& list, const std::function<void()>& fill) {
  const QSignalBlocker quiet(list);
  const int scrolled = list.verticalScrollBar()->value();
  list.clear();
  fill();
  list.expandAll();
  list.doItemsLayout();
  list.verticalScrollBar()->setValue(scrolled);
  if (list.currentItem() != nullptr) {
    list.scrollToItem(list.currentItem());
  }
}

}  // namespace streamscope
