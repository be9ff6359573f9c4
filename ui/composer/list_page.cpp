#include "ui/composer/list_page.h"

#include <QHeaderView>
#include <QLabel>
#include <QScrollBar>
#include <QSplitter>
#include <QToolButton>
#include <QVBoxLayout>

#include "ui/icons.h"

namespace streamscope {

ListPage::ListPage(const QStringList& columns)
    : buttons_(new QToolBar), list_(new QTreeWidget), formArea_(new QScrollArea) {
  buttons_->setIconSize({16, 16});
  list_->setHeaderLabels(columns);
  list_->setAccessibleName(columns.front());
  list_->setFrameShape(QFrame::NoFrame);
  list_->setRootIsDecorated(false);
  list_->setUniformRowHeights(true);
  list_->setIndentation(16);
  list_->setItemsExpandable(false);
  list_->header()->setSectionsMovable(false);
  formArea_->setFrameShape(QFrame::NoFrame);
  formArea_->setWidgetResizable(true);

  auto* splitter = new QSplitter(Qt::Vertical);
  splitter->addWidget(list_);
  splitter->addWidget(formArea_);
  splitter->setChildrenCollapsible(false);
  splitter->setSizes({420, 580});
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins({});
  layout->setSpacing(0);
  layout->addWidget(buttons_);
  layout->addWidget(splitter);
}

QAction* ListPage::addButton(const QString& iconName, const QString& text,
                             const QKeySequence& shortcut, const std::function<void()>& act) {
  QAction* action = buttons_->addAction(icon(iconName), text, this, act);
  action->setObjectName(iconName);
  action->setShortcut(shortcut);
  action->setShortcutContext(Qt::WidgetShortcut);
  action->setToolTip(
      QStringLiteral("%1 (%2)").arg(text, shortcut.toString(QKeySequence::NativeText)));
  list_->addAction(action);
  return action;
}

void ListPage::showText(QAction* action) {
  auto* button = qobject_cast<QToolButton*>(buttons_->widgetForAction(action));
  button->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
  button->setPopupMode(QToolButton::InstantPopup);
}

void ListPage::setForm(const QString& help, const QList<QWidget*>& widgets) {
  auto* caption = new QLabel(help);
  caption->setWordWrap(true);
  caption->setForegroundRole(QPalette::PlaceholderText);
  auto* form = new QWidget;
  auto* layout = new QVBoxLayout(form);
  layout->addWidget(caption);
  for (QWidget* widget : widgets) {
    layout->addWidget(widget);
  }
  layout->addStretch();
  if (QWidget* old = formArea_->takeWidget()) {
    old->deleteLater();  // One of its editors may be what led here.
  }
  formArea_->setWidget(form);
}

void ListPage::refillList(const std::function<void()>& fill) {
  const QSignalBlocker quiet(list_);
  const int scrolled = list_->verticalScrollBar()->value();
  list_->clear();
  fill();
  list_->expandAll();
  list_->doItemsLayout();
  list_->verticalScrollBar()->setValue(scrolled);
  if (list_->currentItem() != nullptr) {
    list_->scrollToItem(list_->currentItem());
  }
}

}  // namespace streamscope
