#include "ui/banner.h"

#include <utility>

#include <QHBoxLayout>
#include <QToolButton>

#include "ui/icons.h"
#include "ui/theme.h"

namespace streamscope {

Banner::Banner() : label_(new QLabel), button_(new QPushButton) {
  label_->setTextFormat(Qt::PlainText);
  label_->setWordWrap(true);
  label_->setTextInteractionFlags(Qt::TextSelectableByMouse);
  label_->setMinimumWidth(1);  // A long path must not widen the window.
  auto* dismiss = new QToolButton;
  dismiss->setIcon(icon("close"));
  dismiss->setToolTip(tr("Dismiss"));
  dismiss->setAutoRaise(true);
  connect(dismiss, &QToolButton::clicked, this, &QWidget::hide);

  button_->setObjectName("offer");
  connect(button_, &QPushButton::clicked, this, [this] { std::exchange(action_, {})(); });

  auto* layout = new QHBoxLayout(this);
  layout->setContentsMargins(16, 5, 6, 5);
  layout->addWidget(label_, 1);
  layout->addWidget(button_);
  layout->addWidget(dismiss);
  setAutoFillBackground(true);
  hide();
}

void Banner::say(Tone tone, const QString& text) {
  const Theme& theme = Theme::matching(parentWidget()->palette());
  QColor tint = tone == Tone::Problem ? theme.fill(Category::Overhead) : theme.accent;
  tint.setAlphaF(0.16F);
  QPalette colours;
  colours.setColor(QPalette::Window, tint);
  setPalette(colours);
  label_->setText(text);
  button_->hide();
  setVisible(!text.isEmpty());
}

void Banner::offer(const QString& label, const std::function<void()>& action) {
  action_ = action;
  button_->setText(label);
  button_->show();
}

}  // namespace streamscope
