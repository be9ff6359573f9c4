#include "ui/common/banner.h"

#include <QHBoxLayout>

#include "ui/common/theme.h"
#include "ui/common/widgets.h"

namespace streamscope {

Banner::Banner(const QString& name) : label_(plainLabel({})), button_(new QPushButton) {
  setObjectName(name);
  label_->setTextInteractionFlags(Qt::TextSelectableByMouse);
  QToolButton* dismiss = iconButton("close", tr("Dismiss"), [this] { hide(); });

  button_->setObjectName("offer");
  connect(button_, &QPushButton::clicked, this, [this] {
    const std::function<void()> action = action_;  // It may make another offer.
    action();
  });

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
  const QColor tint = tone == Tone::Problem ? theme.fill(Category::Overhead) : theme.accent;
  QPalette colours;
  colours.setColor(QPalette::Window, translucent(tint, 0.16F));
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
