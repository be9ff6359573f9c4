#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "core/3_trace/step_id.h"

// Source code whose numbers are kept apart from its text, so that loops can be found in it.
namespace streamscope::codegen {

/// A constant, plus what the counters of the loops around it add.
struct Number {
  enum class Style : std::uint8_t { Plain, Bytes, Time, Offset };

  /// `factor * ((counter + phase) % modulus)`, or with no modulus just `factor * counter`.
  struct Term {
    int loopHeight = 0;
    std::int64_t factor = 0;
    std::int64_t modulus = 0;
    std::int64_t phase = 0;
    bool operator==(const Term&) const = default;
  };

  std::int64_t constant = 0;
  Style style = Style::Plain;  ///< An offset is in bytes, and is written as " + N" or not at all.
  std::vector<Term> terms;
};

/// Lines that a step led to, counted from 0.
struct Origin {
  StepId step;
  int line = 0;
  int count = 0;
  bool operator==(const Origin&) const = default;
};

/// Lines of code, with as many braces closed as opened if it is a statement.
class Code {
 public:
  Code() = default;
  Code(std::string_view text);
  Code(const char* text) : Code(std::string_view(text)) {}
  Code(const std::string& text) : Code(std::string_view(text)) {}
  Code(const Number& number) : text_(1, kHole), numbers_{number} {}

  Code& operator+=(const Code& more);
  /// `pattern` with each "$" replaced by the next part.
  static Code fill(std::string_view pattern, const std::vector<Code>& parts);

  [[nodiscard]] bool empty() const { return text_.empty(); }
  /// Whether they differ in no more than their constants.
  [[nodiscard]] bool hasShapeOf(const Code& other) const;
  std::vector<Number>& numbers() { return numbers_; }
  [[nodiscard]] const std::vector<Number>& numbers() const { return numbers_; }

  /// Says that all of it comes from that step.
  Code& from(StepId step);
  /// Says that it stands for `other` too, which has its shape.
  void standFor(const Code& other);
  [[nodiscard]] const std::vector<Origin>& origins() const { return origins_; }

  /// With its numbers filled in, and indented by its braces.
  [[nodiscard]] std::string render() const;

  int loopHeight = 0;  ///< How deeply the loops inside it nest.

 private:
  static constexpr char kHole = '\x01';

  std::string text_;
  std::vector<Number> numbers_;
  std::vector<Origin> origins_;
  int lines_ = 0;
};

template <class... Parts>
Code code(std::string_view pattern, const Parts&... parts) {
  return Code::fill(pattern, {Code(parts)...});
}

/// A statement that makes a CUDA call and checks its result.
template <class... Parts>
Code checked(std::string_view pattern, const Parts&... parts) {
  return code("CHECK($);\n", code(pattern, parts...));
}

inline Number plain(auto value) {
  return {static_cast<std::int64_t>(value)};
}
inline Number size(auto bytes) {
  return {static_cast<std::int64_t>(bytes), Number::Style::Bytes};
}
inline Number duration(std::int64_t nanos) {
  return {nanos, Number::Style::Time};
}

/// "i" for a loop with none inside it, then "j" and so on.
std::string counterName(int loopHeight);

}  // namespace streamscope::codegen
