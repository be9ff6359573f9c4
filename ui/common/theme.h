#pragma once

#include <QColor>
#include <QFont>
#include <QPalette>

#include "core/5_timeline/colours.h"

namespace streamscope {

/// `Colours`, as Qt needs them.
struct Theme {
  Colours colours;
  QColor background = colours.background;
  QColor hostBackground = colours.hostBackground;
  QColor rule = colours.rule;
  QColor text = colours.text;
  QColor faintText = colours.faintText;
  QColor accent = colours.accent;
  QColor critical = colours.critical;

  static const Theme& light();
  static const Theme& dark();
  static const Theme& matching(const QPalette& palette);

  [[nodiscard]] QColor fill(Category category) const { return colours.fill(category); }
  [[nodiscard]] QColor ink(Category category) const { return colours.ink(category); }
  [[nodiscard]] QColor colourOf(Cause cause) const { return colours.colourOf(cause); }
  /// As if drawn on the background with that opacity, but opaque.
  [[nodiscard]] QColor faded(const QColor& colour, float opacity) const;
};

inline QColor translucent(QColor colour, float opacity) {
  colour.setAlphaF(opacity);
  return colour;
}

/// Inter would otherwise draw the x of a kernel's "64x64" as a times sign.
inline constexpr QFont::StyleStrategy kLiteralText = QFont::PreferNoShaping;

/// Sized in pixels, so that the window and every kind of export lay text out alike.
QFont timelineFont(int pixels, QFont::Weight weight = QFont::Normal);

}  // namespace streamscope
