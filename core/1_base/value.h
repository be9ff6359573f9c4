#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "core/1_base/enum_names.h"
#include "core/1_base/error.h"
#include "core/1_base/units.h"

namespace streamscope {

/// A value or an expression that makes no sense. Whoever knows its place in the file adds that.
class ValueError : public Exception {
 public:
  using Exception::Exception;
};

/// What a scenario's scalar evaluates to.
class Value {
 public:
  enum class Type : std::uint8_t { Text, Truth, Whole, Fraction, Time, Size };

  /// Reads "4", "1.5", "2 ms", "32MiB" or "true" as such, and anything else as text.
  static Value literal(std::string_view spelling);
  static Value text(std::string_view text) { return {Type::Text, 0, text}; }
  static Value truth(bool truth) { return {Type::Truth, truth ? 1.0 : 0.0, {}}; }
  /// Rounds all but a fraction to a whole number, and refuses what cannot be held exactly.
  static Value number(Type type, double magnitude);

  [[nodiscard]] Type type() const { return type_; }
  [[nodiscard]] bool isNumeric() const { return type_ != Type::Text && type_ != Type::Truth; }
  /// In nanoseconds for a time and bytes for a size.
  [[nodiscard]] double magnitude() const { return magnitude_; }

  // Each of these throws a ValueError that says how to write what is needed.
  [[nodiscard]] bool asTruth() const;
  [[nodiscard]] std::int64_t asWhole() const;
  [[nodiscard]] Nanos asTime() const;
  [[nodiscard]] std::int64_t asSize() const;

  /// A literal as it was spelt; a computed value in a form that `literal` reads back.
  [[nodiscard]] std::string asText() const;

 private:
  Value(Type type, double magnitude, std::string_view spelling)
      : type_(type), magnitude_(magnitude), spelling_(spelling) {}

  [[noreturn]] void reject(std::string_view wanted) const;

  Type type_;
  double magnitude_;
  std::string spelling_;
};

constexpr auto enumNames(Value::Type /*tag*/) {
  return makeNames("text", "true or false", "a whole number", "a fraction", "a time", "a size");
}

/// Whether `word` is a unit of time or size, in any letter case.
bool isUnit(std::string_view word);

}  // namespace streamscope
