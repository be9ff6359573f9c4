#pragma once

#include <array>

#include <QColor>
#include <QFont>
#include <QPalette>

#include "core/2_rules/cause.h"
#include "core/3_trace/category.h"

namespace streamscope {

/// The timeline's colours. Those of the work follow Okabe and Ito's palette, which stays distinct
/// under the common kinds of colour blindness.
struct Theme {
  QColor background;
  QColor hostBackground;  ///< Behind the host's lanes.
  QColor rule;
  QColor text;
  QColor faintText;
  QColor accent;
  QColor critical;
  std::array<QColor, kEnumNames<Category>.size()> fills;

  static const Theme& light();
  static const Theme& dark();
  static const Theme& matching(const QPalette& palette);

  [[nodiscard]] QColor fill(Category category) const {
    return fills.at(static_cast<std::size_t>(category));
  }
  /// For a label on that fill.
  [[nodiscard]] QColor ink(Category category) const;
  /// For the stripes of a wait. A host call's cause may share one with an operation's.
  [[nodiscard]] QColor colourOf(Cause cause) const;
  /// As if drawn on the background with that opacity, but opaque.
  [[nodiscard]] QColor faded(const QColor& colour, float opacity) const;
};

/// Inter would otherwise draw the x of a kernel's "64x64" as a times sign.
inline constexpr QFont::StyleStrategy kLiteralText = QFont::PreferNoShaping;

/// Sized in pixels, so that the window and every kind of export lay text out alike.
QFont timelineFont(int pixels, QFont::Weight weight = QFont::Normal);

}  // namespace streamscope
