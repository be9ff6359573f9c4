#include "core/5_timeline/colours.h"

namespace streamscope {

Rgb Colours::ink(Category category) const {
  constexpr Rgb kBrightEnoughForDarkInk = 140;
  const Rgb rgb = fill(category);
  const Rgb brightness = (11 * (rgb >> 16U) + 16 * (rgb >> 8U & 0xFFU) + 5 * (rgb & 0xFFU)) / 32;
  return brightness > kBrightEnoughForDarkInk ? kLightColours.text : kLightColours.background;
}

Rgb Colours::colourOf(Cause cause) const {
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

}  // namespace streamscope
