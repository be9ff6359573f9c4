#include "ui/common/theme.h"

namespace streamscope {

const Theme& Theme::light() {
  static const Theme kTheme{kLightColours};
  return kTheme;
}

const Theme& Theme::dark() {
  static const Theme kTheme{kDarkColours};
  return kTheme;
}

const Theme& Theme::matching(const QPalette& palette) {
  return palette.window().color().lightnessF() < 0.5F ? dark() : light();
}

QColor Theme::faded(const QColor& colour, float opacity) const {
  const auto mix = [opacity](float a, float b) { return b + (a - b) * opacity; };
  return QColor::fromRgbF(mix(colour.redF(), background.redF()),
                          mix(colour.greenF(), background.greenF()),
                          mix(colour.blueF(), background.blueF()));
}

QFont timelineFont(int pixels, QFont::Weight weight) {
  QFont font(QStringLiteral("Inter"));
  font.setStyleHint(QFont::SansSerif, kLiteralText);
  font.setPixelSize(pixels);
  font.setWeight(weight);
  return font;
}

}  // namespace streamscope
