#include "core/1_base/value.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include <fmt/format.h>

#include "core/1_base/text.h"

namespace streamscope {
namespace {

using Type = Value::Type;

/// The largest whole number below which a double holds every one.
constexpr double kLargestExact = 0x1p53;

struct Unit {
  std::string_view name;
  Type type;
  double factor;
};

// Largest first within a type, which is the order in which `asText` tries them. It never gets to
// minutes and hours.
constexpr std::array kUnits{
    Unit{"s", Type::Time, 1e9},       Unit{"ms", Type::Time, 1e6},
    Unit{"us", Type::Time, 1e3},      Unit{"\u00B5s", Type::Time, 1e3},
    Unit{"\u03BCs", Type::Time, 1e3}, Unit{"ns", Type::Time, 1},
    Unit{"min", Type::Time, 60e9},    Unit{"h", Type::Time, 3600e9},
    Unit{"TiB", Type::Size, 0x1p40},  Unit{"TB", Type::Size, 1e12},
    Unit{"GiB", Type::Size, 0x1p30},  Unit{"GB", Type::Size, 1e9},
    Unit{"MiB", Type::Size, 0x1p20},  Unit{"MB", Type::Size, 1e6},
    Unit{"KiB", Type::Size, 0x1p10},  Unit{"KB", Type::Size, 1e3},
    Unit{"B", Type::Size, 1},
};

const Unit* findUnit(std::string_view word) {
  const auto* unit = std::ranges::find_if(
      kUnits, [&](const Unit& known) { return sameIgnoringCase(known.name, word); });
  return unit == kUnits.end() ? nullptr : unit;
}

/// Drops the spaces, no-break ones too, that people put between a number and its unit.
std::string_view skipSpaces(std::string_view text) {
  text = trimmed(text);
  for (const std::string_view space : {"\u00A0", "\u202F"}) {
    if (text.starts_with(space)) {
      text.remove_prefix(space.size());
    }
  }
  return text;
}

}  // namespace

bool isUnit(std::string_view word) {
  return !word.empty() && findUnit(word) != nullptr;
}

Value Value::literal(std::string_view spelling) {
  const std::string_view body = trimmed(spelling);
  if (const bool yes = sameIgnoringCase(body, "true"); yes || sameIgnoringCase(body, "false")) {
    return {Type::Truth, yes ? 1.0 : 0.0, spelling};
  }
  if (body.empty() || body.front() > '9') {  // Most names, and at once.
    return text(spelling);
  }
  double magnitude = 0;
  const char* const last = body.data() + body.size();
  const auto [end, status] =
      std::from_chars(body.data() + (body.starts_with('+') ? 1 : 0), last, magnitude);
  if (status != std::errc() || !std::isfinite(magnitude)) {
    return text(spelling);
  }
  const std::string_view digits(body.data(), end);
  Type type = digits.find('.') == std::string_view::npos && magnitude == std::floor(magnitude)
                  ? Type::Whole
                  : Type::Fraction;
  if (end != last) {
    const Unit* unit = findUnit(skipSpaces({end, last}));
    if (unit == nullptr) {
      return text(spelling);
    }
    type = unit->type;
    magnitude *= unit->factor;
  }
  Value value = number(type, magnitude);
  value.spelling_ = spelling;
  return value;
}

Value Value::number(Type type, double magnitude) {
  if (std::abs(magnitude) >= kLargestExact) {
    throw ValueError("the number is too large");
  }
  return {type, type == Type::Fraction ? magnitude : std::round(magnitude), {}};
}

void Value::reject(std::string_view wanted) const {
  const std::string spelling = asText();
  const bool decimalComma = type_ == Type::Text && spelling.find(',') != std::string::npos;
  throw ValueError("'{}' is not {}{}", elided(spelling, 60), wanted,
                   decimalComma ? "; write decimals with a point, and no commas" : "");
}

bool Value::asTruth() const {
  if (type_ != Type::Truth) {
    reject("true or false");
  }
  return magnitude_ != 0;
}

std::int64_t Value::asWhole() const {
  if ((type_ != Type::Whole && type_ != Type::Fraction) || magnitude_ != std::floor(magnitude_)) {
    reject("a whole number");
  }
  return static_cast<std::int64_t>(magnitude_);
}

Nanos Value::asTime() const {
  const bool bareNumber = type_ == Type::Whole || type_ == Type::Fraction;
  if (bareNumber && magnitude_ != 0) {
    throw ValueError("the time {0} has no unit; write {0}us, {0}ms or {0}s", asText());
  }
  if (!bareNumber && type_ != Type::Time) {
    reject("a time, such as 250us or 1.5ms (units: ns, us, ms, s, min, h)");
  }
  return static_cast<Nanos>(magnitude_);
}

std::int64_t Value::asSize() const {
  if (!isNumeric() || type_ == Type::Time || magnitude_ != std::floor(magnitude_)) {
    reject("a size, such as 4096 or 32MiB (units: B, KB, MB, GB, KiB, MiB, GiB)");
  }
  return static_cast<std::int64_t>(magnitude_);
}

std::string Value::asText() const {
  if (type_ == Type::Text || !spelling_.empty()) {
    return spelling_;
  }
  if (type_ == Type::Truth) {
    return magnitude_ != 0 ? "true" : "false";
  }
  if (type_ == Type::Fraction) {
    return fmt::format("{}", magnitude_);
  }
  if (type_ == Type::Whole) {
    return fmt::format_int(static_cast<std::int64_t>(magnitude_)).str();
  }
  const auto fits = [&](const Unit& unit) {
    return unit.type == type_ &&
           (unit.factor == 1 || (magnitude_ != 0 && std::fmod(magnitude_, unit.factor) == 0));
  };
  const Unit& unit = *std::ranges::find_if(kUnits, fits);
  return fmt::format("{}{}", static_cast<std::int64_t>(magnitude_ / unit.factor), unit.name);
}

}  // namespace streamscope
