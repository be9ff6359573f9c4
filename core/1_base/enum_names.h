#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <string_view>

namespace streamscope {

/// An enum counted from zero gets names by declaring, beside it,
///
///     constexpr auto enumNames(Colour) { return makeNames("red", "green"); }
template <class... Names>
constexpr auto makeNames(const Names&... names) {
  return std::array<std::string_view, sizeof...(Names)>{names...};
}

template <class Enum>
concept NamedEnum = requires(Enum value) { enumNames(value); };

template <NamedEnum Enum>
inline constexpr auto kEnumNames = enumNames(Enum{});

template <NamedEnum Enum>
constexpr std::string_view nameOf(Enum value) {
  return kEnumNames<Enum>.at(static_cast<std::size_t>(value));
}

template <NamedEnum Enum>
constexpr std::optional<Enum> enumFromName(std::string_view name) {
  for (std::size_t i = 0; i < kEnumNames<Enum>.size(); ++i) {
    if (kEnumNames<Enum>[i] == name) {
      return static_cast<Enum>(i);
    }
  }
  return std::nullopt;
}

}  // namespace streamscope
