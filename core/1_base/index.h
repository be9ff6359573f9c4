#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <limits>

namespace streamscope {

/// The position of a `Target` in its table, or none (the default). Indices into different tables
/// are different types, so they cannot be mixed up.
template <class Target>
class Index {
 public:
  constexpr Index() = default;
  constexpr explicit Index(std::size_t position) : value_(static_cast<std::uint32_t>(position)) {}

  [[nodiscard]] constexpr std::uint32_t value() const { return value_; }
  constexpr explicit operator bool() const { return value_ != kNone; }
  constexpr auto operator<=>(const Index&) const = default;

 private:
  static constexpr std::uint32_t kNone = std::numeric_limits<std::uint32_t>::max();
  std::uint32_t value_ = kNone;
};

/// Consecutive indices, for a range-based `for`.
template <class Target>
class Indices {
 public:
  struct Iterator {
    std::size_t position;
    Index<Target> operator*() const { return Index<Target>(position); }
    void operator++() { ++position; }
    bool operator==(const Iterator&) const = default;
  };

  explicit Indices(std::size_t count) : end_(count) {}
  Indices(std::size_t first, std::size_t end) : first_(first), end_(end) {}
  [[nodiscard]] Iterator begin() const { return {first_}; }
  [[nodiscard]] Iterator end() const { return {end_}; }

 private:
  std::size_t first_ = 0;
  std::size_t end_;
};

}  // namespace streamscope
