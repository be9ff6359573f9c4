#include "ui/theme.h"

namespace streamscope {

// Fills are in the order of Category.

const Theme& Theme::light() {
  static const Theme kTheme{.background = 0xFFFFFF,
                            .hostBackground = 0xF6F7F9,
                            .rule = 0xE3E6EB,
                            .text = 0x1B2230,
                            .faintText = 0x667085,
                            .accent = 0x2563C9,
                            .fills = {0x2F6DBF, 0xF0B04B, 0x5CC2A4, 0x9CCBEF, 0xE4D96F, 0xDA9AC3,
                                      0x6B7587, 0xDDE1E8, 0x96755A, 0xC8501E, 0xBEC5D0, 0x7566BE}};
  return kTheme;
}

const Theme& Theme::dark() {
  static const Theme kTheme{.background = 0x171B22,
                            .hostBackground = 0x1D222B,
                            .rule = 0x2D3440,
                            .text = 0xE9ECF2,
                            .faintText = 0x9AA4B5,
                            .accent = 0x7DB0FF,
                            .fills = {0x3A74C4, 0xE2A544, 0x52B89A, 0x8FC0E6, 0xD6CB66, 0xD08FB8,
                                      0x9AA4B5, 0x363E4C, 0x8C6D52, 0xC8501E, 0x566072, 0xA797F0}};
  return kTheme;
}

const Theme& Theme::matching(const QPalette& palette) {
  return palette.window().color().lightnessF() < 0.5F ? dark() : light();
}

QColor Theme::ink(Category category) const {
  constexpr int kBrightEnoughForDarkInk = 140;
  return qGray(fill(category).rgb()) > kBrightEnoughForDarkInk ? light().text : light().background;
}

QFont timelineFont(int pixels, QFont::Weight weight) {
  QFont font(QStringLiteral("Inter"));
  font.setStyleHint(QFont::SansSerif);
  font.setPixelSize(pixels);
  font.setWeight(weight);
  return font;
}

}  // namespace streamscope
