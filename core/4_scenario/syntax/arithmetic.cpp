#include "core/4_scenario/syntax/arithmetic.h"

#include <cmath>

#include "core/1_base/text.h"

namespace streamscope {
namespace {

using Type = Value::Type;

bool isBare(const Value& value) {
  return value.type() == Type::Whole || value.type() == Type::Fraction;
}

[[noreturn]] void mismatch(std::string_view verb, const Value& left, const Value& right) {
  throw ValueError("cannot {} '{}' ({}) and '{}' ({})", verb, left.asText(), nameOf(left.type()),
                   right.asText(), nameOf(right.type()));
}

/// The type in which two values can be added or compared.
Type sharedType(std::string_view verb, const Value& left, const Value& right) {
  const auto standsFor = [](const Value& bare, const Value& quantity) {
    return (bare.type() == Type::Whole && quantity.type() == Type::Size) ||
           (isBare(bare) && bare.magnitude() == 0 && quantity.isNumeric());
  };
  if (left.isNumeric() && left.type() == right.type()) {
    return left.type();
  }
  if (isBare(left) && isBare(right)) {
    return Type::Fraction;
  }
  if (standsFor(left, right)) {
    return right.type();
  }
  if (standsFor(right, left)) {
    return left.type();
  }
  mismatch(verb, left, right);
}

/// The type of `quantity` multiplied or divided by the bare number `factor`.
Type scaledType(std::string_view verb, const Value& quantity, const Value& factor) {
  if (!quantity.isNumeric() || !isBare(factor)) {
    mismatch(verb, quantity, factor);
  }
  return quantity.type() == Type::Whole ? factor.type() : quantity.type();
}

double remainderOf(double dividend, double divisor) {
  if (divisor == 0) {
    throw ValueError("division by zero");
  }
  // Values are below 2^53, and fmod is many times slower than the integer operation.
  const auto whole = [](double number) { return static_cast<std::int64_t>(number); };
  const bool bothWhole = std::trunc(dividend) == dividend && std::trunc(divisor) == divisor;
  const double remainder = bothWhole ? static_cast<double>(whole(dividend) % whole(divisor))
                                     : std::fmod(dividend, divisor);
  return remainder != 0 && (remainder < 0) != (divisor < 0) ? remainder + divisor : remainder;
}

Value divide(const Value& left, const Value& right) {
  const bool ratio = left.isNumeric() && !isBare(left) && left.type() == right.type();
  const Type type = ratio ? Type::Whole : scaledType("divide", left, right);
  const double remainder = remainderOf(left.magnitude(), right.magnitude());
  const bool exact = type == Type::Fraction || right.type() == Type::Fraction;
  return Value::number(type, (left.magnitude() - (exact ? 0 : remainder)) / right.magnitude());
}

}  // namespace

Value calculate(const Value& left, char operation, const Value& right) {
  const double a = left.magnitude();
  const double b = right.magnitude();
  switch (operation) {
    case '+':
      return Value::number(sharedType("add", left, right), a + b);
    case '-':
      return Value::number(sharedType("subtract", left, right), a - b);
    case '*': {
      const bool factorFirst = isBare(left);
      return Value::number(
          scaledType("multiply", factorFirst ? right : left, factorFirst ? left : right), a * b);
    }
    case '/':
      return divide(left, right);
    default: {
      const Type type = sharedType("divide", left, right);
      return Value::number(type, remainderOf(a, b));
    }
  }
}

std::partial_ordering order(const Value& left, const Value& right) {
  sharedType("compare", left, right);
  return left.magnitude() <=> right.magnitude();
}

bool equal(const Value& left, const Value& right) {
  if (!left.isNumeric() && left.type() == right.type()) {
    return sameIgnoringCase(trimmed(left.asText()), trimmed(right.asText()));
  }
  return std::is_eq(order(left, right));
}

}  // namespace streamscope
