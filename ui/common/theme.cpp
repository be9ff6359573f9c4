#include "ui/common/theme.h"

namespace streamscope {

// Fills are in the order of Category.

const Theme& Theme::light() {
  static const Theme kTheme{
      .background = 0xFFFFFF,
      .hostBackground = 0xF6F7F9,
      .rule = 0xE3E6EB,
      .text = 0x1B2230,
      .faintText = 0x667085,
      .accent = 0x2563C9,
      .critical = 0xD11A45,
      .fills = {0x2F6DBF, 0xF0B04B, 0x5CC2A4, 0x9CCBEF, 0xE4D96F, 0xDA9AC3, 0x6B7587, 0xDDE1E8,
                0x96755A, 0xC8501E, 0xBEC5D0, 0x7566BE, 0x8FD0D8, 0xC9CFEE}};
  return kTheme;
}

const Theme& Theme::dark() {
  static const Theme kTheme{
      .background = 0x171B22,
      .hostBackground = 0x1D222B,
      .rule = 0x2D3440,
      .text = 0xE9ECF2,
      .faintText = 0x9AA4B5,
      .accent = 0x7DB0FF,
      .critical = 0xFF6B8A,
      .fills = {0x3A74C4, 0xE2A544, 0x52B89A, 0x8FC0E6, 0xD6CB66, 0xD08FB8, 0x9AA4B5, 0x363E4C,
                0x8C6D52, 0xC8501E, 0x566072, 0xA797F0, 0x2F7480, 0x4A5282}};
  return kTheme;
}

const Theme& Theme::matching(const QPalette& palette) {
  return palette.window().color().lightnessF() < 0.5F ? dark() : light();
}

QColor Theme::ink(Category category) const {
  constexpr int kBrightEnoughForDarkInk = 140;
  return qGray(fill(category).rgb()) > kBrightEnoughForDarkInk ? light().text : light().background;
}

QColor Theme::colourOf(Cause cause) const {
  switch (cause) {
    case Cause::EventWait:
    case Cause::Flag:
      return 0x2E9BD6;
    case Cause::DefaultStream:
    case Cause::LaunchQueueFull:
      return 0xA35FD9;
    case Cause::CopyEngine:
    case Cause::BlockingCopy:
      return 0xD98A00;
    case Cause::SmResources:
    case Cause::OtherThread:
      return 0x0E9F74;
    case Cause::HardwareQueue:
    case Cause::ImplicitSync:
      return 0xE0382F;
    case Cause::CallbackThread:
    case Cause::PageableCopy:
      return 0xDB5CA6;
    case Cause::OtherProcess:
    case Cause::KernelLimit:
    case Cause::ModuleLoad:
      return 0xA5703F;
    case Cause::PageFault:
    case Cause::ValueWait:
    case Cause::LaunchBlocking:
      return 0x94A017;
    case Cause::Unknown:
      return text;
    default:
      return faintText;
  }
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
