#include "core/5_timeline/colours.h"

namespace streamscope {

Rgb Colours::ink(Category category) const {
  constexpr Rgb kBrightEnoughForDarkInk = 140;
  const Rgb rgb = fill(category);
  const Rgb brightness = (11 * (rgb >> 16U) + 16 * (rgb >> 8U & 0xFFU) + 5 * (rgb & 0xFFU)) / 32;
  return brightness > kBrightEnoughForDarkInk ? kLightColours.text : kLightColours.background;
}

Rgb Colours::colourOf(Cause cause) const {
  // Middle tones, which show on both backgrounds. The causes that are no fault are the greyest.
  switch (cause) {
    case Cause::Launch:
      return 0x6B7587;
    case Cause::StreamOrder:
      return 0x6F94C4;
    case Cause::EventWait:
      return 0x2E9BD6;
    case Cause::DefaultStream:
      return 0xA35FD9;
    case Cause::GraphEdge:
      return 0x7FB0A6;
    case Cause::CopyEngine:
      return 0xD98A00;
    case Cause::SmResources:
      return 0x0E9F74;
    case Cause::KernelLimit:
      return 0x4FB52B;
    case Cause::HardwareQueue:
      return 0xE0382F;
    case Cause::CallbackThread:
      return 0xDB5CA6;
    case Cause::ModuleLoad:
      return 0xA5703F;
    case Cause::PageFault:
      return 0x94A017;
    case Cause::OtherProcess:
      return 0x5A5FE0;
    case Cause::ValueWait:
      return 0x12BCC4;
    case Cause::Unknown:
      return text;
    case Cause::Sync:
      return 0x9A8FA8;
    case Cause::BlockingCopy:
      return 0xD4B400;
    case Cause::PageableCopy:
      return 0xD62BC8;
    case Cause::ImplicitSync:
      return 0xF5713D;
    case Cause::LaunchBlocking:
      return 0xB52D5C;
    case Cause::LaunchQueueFull:
      return 0x8436B8;
    case Cause::OtherThread:
      return 0x4E8040;
    case Cause::Flag:
      return 0x177C94;
    case Cause::OtherRank:
      return 0xFF4070;
    case Cause::Finish:
      return 0xB8AE94;
  }
  return text;
}

}  // namespace streamscope
