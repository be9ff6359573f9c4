#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <variant>

#include "core/4_scenario/profile/profile.h"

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

  // All these are in the terms in which it is written, with times in nanoseconds.
  [[nodiscard]] double get(const Profile& profile) const;
  void set(Profile& profile, double value) const;
  /// With its unit.
  [[nodiscard]] std::string spelt(double value) const;
  /// Wide enough for any machine, and narrow enough for the simulator's arithmetic.
  [[nodiscard]] std::pair<double, double> bounds() const;
};

std::span<const ProfileField> profileFields();

}  // namespace streamscope
