#pragma once

#include <bit>
#include <cstdint>
#include <type_traits>

namespace streamscope {

/// An integer, enumerator, index or float as the number that is packed for it. A default is zero.
template <class T>
constexpr std::uint64_t toPacked(T value) {
  if constexpr (std::is_class_v<T>) {
    return static_cast<std::uint32_t>(value.value() + 1);  // None wraps round to zero.
  } else if constexpr (std::is_floating_point_v<T>) {
    return std::bit_cast<std::uint32_t>(value);
  } else if constexpr (std::is_same_v<T, bool>) {
    return value ? 1 : 0;
  } else {
    return static_cast<std::make_unsigned_t<T>>(value);
  }
}

template <class T>
[[gnu::always_inline]] constexpr T fromPacked(std::uint64_t number) {
  if constexpr (std::is_floating_point_v<T>) {
    return std::bit_cast<T>(static_cast<std::uint32_t>(number));
  } else {
    return static_cast<T>(std::is_class_v<T> ? number - 1 : number);
  }
}

}  // namespace streamscope
