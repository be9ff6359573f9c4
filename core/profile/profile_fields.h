#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <variant>

#include "core/profile/profile.h"

namespace streamscope {

/// One figure of a profile file. The reader and the writer both follow from the list of these.
struct ProfileField {
  enum class Unit : std::uint8_t { Count, Size, Time, GbPerSecond, PerMicrosecond, Share };

  std::string_view name;
  std::variant<std::int64_t Profile::*, double Profile::*> member;
  Unit unit;
  std::string_view help;
  double least = 0;  ///< As it is written; 0 for the least that makes sense for its unit.
  double most = 0;
};

std::span<const ProfileField> profileFields();

}  // namespace streamscope
