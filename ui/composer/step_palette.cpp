#include "ui/composer/step_palette.h"

#include <QGridLayout>

#include "ui/common/icons.h"
#include "ui/common/qt_text.h"
#include "ui/common/widgets.h"
#include "ui/composer/step_look.h"

namespace streamscope {

StepPalette::StepPalette(StepDrag& drag) {
  using enum StepKind;
  constexpr int kColumns = 4;
  std::vector<StepKind> kinds{Kernel, Copy, Callback, Host, Record, Wait, Sync, Repeat};
  const std::size_t common = kinds.size();
  for (std::size_t i = 0; i < kEnumNames<StepKind>.size(); ++i) {
    if (std::ranges::count(kinds, static_cast<StepKind>(i)) == 0) {
      kinds.push_back(static_cast<StepKind>(i));
    }
  }

  auto* grid = tightLayout<QGridLayout>(this, 2);
  grid->setContentsMargins(4, 4, 4, 2);
  QToolButton* more = iconButton("down", tr("More kinds of step"), [] {});
  more->setObjectName("more-kinds");
  more->setCheckable(true);
  connect(more, &QToolButton::toggled, more,
          [more](bool open) { more->setIcon(icon(open ? "up" : "down")); });
  for (std::size_t i = 0; i < kinds.size(); ++i) {
    const StepKind kind = kinds[i];
    const QString name = toQt(nameOf(kind));
    QToolButton* button = flatButton("new-" + name, name, [this, kind] { emit clicked(kind); });
    button->setAutoRaise(false);
    button->setIcon(iconOf(kind));
    button->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    button->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    button->setCursor(Qt::OpenHandCursor);
    button->setToolTip(toQt(stepForm(kind).help) +
                       tr("\nClick to add one, or drag it to a stream or the list."));
    drag.addSource(*button, [kind](const QMouseEvent& /*press*/) { return Cargo{.fresh = kind}; });
    grid->addWidget(button, static_cast<int>(i) / kColumns, static_cast<int>(i) % kColumns);
    grid->setColumnStretch(static_cast<int>(i) % kColumns, 1);
    if (i >= common) {
      button->hide();
      connect(more, &QToolButton::toggled, button, &QWidget::setVisible);
    }
  }
  grid->addWidget(more, 1, kColumns);
}

}  // namespace streamscope
