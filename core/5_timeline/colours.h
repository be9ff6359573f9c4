#pragma once

#include <array>
#include <cstdint>

#include "core/2_rules/cause.h"
#include "core/3_trace/category.h"

namespace streamscope {

/// 0xRRGGBB.
using Rgb = std::uint32_t;

/// The timeline's colours. Those of the work follow Okabe and Ito's palette, which stays distinct
/// under the common kinds of colour blindness.
struct Colours {
  Rgb background;
  Rgb hostBackground;  ///< Behind the host's lanes.
  Rgb rule;
  Rgb text;
  Rgb faintText;
  Rgb accent;
  Rgb critical;
  std::array<Rgb, kEnumNames<Category>.size()> fills;  ///< In the order of `Category`.

  [[nodiscard]] Rgb fill(Category category) const {
    return fills.at(static_cast<std::size_t>(category));
  }
  /// For a label on that fill.
  [[nodiscard]] Rgb ink(Category category) const;
  /// For the stripes of a wait. No two causes share one.
  [[nodiscard]] Rgb colourOf(Cause cause) const;
};

inline constexpr Colours kLightColours{
    .background = 0xFFFFFF,
    .hostBackground = 0xF6F7F9,
    .rule = 0xE3E6EB,
    .text = 0x1B2230,
    .faintText = 0x667085,
    .accent = 0x2563C9,
    .critical = 0xD11A45,
    .fills = {0x2F6DBF, 0xF0B04B, 0x5CC2A4, 0x9CCBEF, 0xE4D96F, 0xDA9AC3, 0x6B7587, 0xDDE1E8,
              0x96755A, 0xC8501E, 0xBEC5D0, 0x7566BE, 0x8FD0D8, 0xC9CFEE, 0x0B7A55}};

inline constexpr Colours kDarkColours{
    .background = 0x171B22,
    .hostBackground = 0x1D222B,
    .rule = 0x2D3440,
    .text = 0xE9ECF2,
    .faintText = 0x9AA4B5,
    .accent = 0x7DB0FF,
    .critical = 0xFF6B8A,
    .fills = {0x3A74C4, 0xE2A544, 0x52B89A, 0x8FC0E6, 0xD6CB66, 0xD08FB8, 0x9AA4B5, 0x363E4C,
              0x8C6D52, 0xC8501E, 0x566072, 0xA797F0, 0x2F7480, 0x4A5282, 0x1B8560}};

}  // namespace streamscope
