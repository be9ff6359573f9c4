#include "ui/common/style.h"

#include <QApplication>
#include <QPainter>
#include <QProxyStyle>
#include <QStyleOption>

#include "ui/common/theme.h"

namespace streamscope {
namespace {

class OwnStyle final : public QProxyStyle {
 public:
  OwnStyle() : QProxyStyle(QStringLiteral("fusion")) {}

  /// The stock icons of a dialog's buttons are black in any theme.
  int styleHint(StyleHint hint, const QStyleOption* option, const QWidget* widget,
                QStyleHintReturn* result) const override {
    return hint == SH_DialogButtonBox_ButtonsHaveIcons
               ? 0
               : QProxyStyle::styleHint(hint, option, widget, result);
  }

  /// Fusion outlines a check box in a colour darker than the window's.
  void drawPrimitive(PrimitiveElement element, const QStyleOption* option, QPainter* painter,
                     const QWidget* widget) const override {
    QProxyStyle::drawPrimitive(element, option, painter, widget);
    if (element == PE_IndicatorCheckBox && &Theme::matching(option->palette) == &Theme::dark()) {
      const Theme& theme = Theme::dark();
      const bool hasFocus = option->state.testFlags(State_HasFocus | State_KeyboardFocusChange);
      painter->save();
      painter->setPen(hasFocus ? theme.accent
                               : theme.faded(theme.faintText,
                                             option->state.testFlag(State_Enabled) ? 1.0F : 0.4F));
      painter->setBrush(Qt::NoBrush);
      painter->drawRect(option->rect.adjusted(0, 0, -1, -1));
      painter->restore();
    }
  }
};

}  // namespace

void useOwnStyle() {
  if (dynamic_cast<OwnStyle*>(QApplication::style()) == nullptr) {
    QApplication::setStyle(new OwnStyle);
  }
}

}  // namespace streamscope
