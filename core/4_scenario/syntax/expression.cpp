#include "core/4_scenario/syntax/expression.h"

#include <algorithm>
#include <array>
#include <charconv>

#include <fmt/core.h>

#include "core/1_base/text.h"
#include "core/4_scenario/program/limits.h"
#include "core/4_scenario/syntax/arithmetic.h"

namespace streamscope {
namespace {

constexpr char kLowerCaseBit = 0x20;
constexpr std::array<std::string_view, 7> kKeywords{"and", "or",   "not",  "min",
                                                    "max", "true", "false"};

bool isDigit(char c) {
  return c >= '0' && c <= '9';
}

bool isWordCharacter(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || isDigit(c) || c == '_' ||
         static_cast<unsigned char>(c) >= 0x80;
}

std::string_view leadingWord(std::string_view text) {
  return {text.begin(), std::ranges::find_if_not(text, isWordCharacter)};
}

Value lookUp(std::string_view name, const Names& names) {
  if (std::optional<Value> value = names.lookUp(name)) {
    return *value;
  }
  throw ValueError("no parameter is called '{}'{}", name, suggestion(name, names.all()));
}

/// Evaluates while it parses, by recursive descent: one method for each level of precedence.
class Evaluator {
 public:
  Evaluator(std::string_view expression, const Names& names) : rest_(expression), names_(names) {}

  Value whole() {
    Value value = disjunction();
    if (!trimmed(rest_).empty()) {
      throw ValueError("unexpected '{}'", trimmed(rest_));
    }
    return value;
  }

 private:
  Value disjunction() { return logic("or", true, &Evaluator::conjunction); }
  Value conjunction() { return logic("and", false, &Evaluator::negation); }

  /// Once an operand equals `decisive`, the later ones are parsed but not evaluated.
  Value logic(std::string_view keyword, bool decisive, Value (Evaluator::*operand)()) {
    Value value = (this->*operand)();
    const bool wasSkipping = skipping_;
    while (acceptKeyword(keyword)) {
      skipping_ = skipping_ || value.asTruth() == decisive;
      const Value next = (this->*operand)();
      if (!skipping_) {
        value = Value::truth(next.asTruth());
      }
    }
    skipping_ = wasSkipping;
    return value;
  }

  Value negation() {
    if (!acceptKeyword("not")) {
      return comparison();
    }
    const Value value = nested(&Evaluator::negation);
    return skipping_ ? value : Value::truth(!value.asTruth());
  }

  Value comparison() {
    Value left = sum();
    for (const std::string_view symbol : {"==", "!="}) {
      if (accept(symbol)) {
        const Value right = comparedWith(left);
        return skipping_ ? left : Value::truth(equal(left, right) == (symbol == "=="));
      }
    }
    for (const std::string_view symbol : {"<=", ">=", "<", ">"}) {
      if (accept(symbol)) {
        const Value right = sum();
        if (skipping_) {
          return left;
        }
        const std::partial_ordering result = order(left, right);
        return Value::truth(std::is_eq(result) ? symbol.ends_with('=')
                                               : std::is_lt(result) == symbol.starts_with('<'));
      }
    }
    return left;
  }

  /// Lets `memory == pinned` go without quotes, unless `pinned` is a parameter.
  Value comparedWith(const Value& left) {
    const std::string_view word = nextWord();
    if (left.type() == Value::Type::Text && isIdentifier(word) && !names_.lookUp(word)) {
      rest_.remove_prefix(word.size());
      return Value::text(word);
    }
    return sum();
  }

  Value sum() { return chain("+-", &Evaluator::product); }
  Value product() { return chain("*/%", &Evaluator::signedAtom); }

  Value chain(std::string_view operations, Value (Evaluator::*operand)()) {
    Value value = (this->*operand)();
    while (operations.find(peek()) != std::string_view::npos) {
      const char operation = rest_.front();
      rest_.remove_prefix(1);
      const Value right = (this->*operand)();
      if (!skipping_) {
        value = calculate(value, operation, right);
      }
    }
    return value;
  }

  Value signedAtom() {
    if (!accept("-")) {
      return atom();
    }
    const Value value = nested(&Evaluator::signedAtom);
    return skipping_ ? value : calculate(value, '*', Value::number(Value::Type::Whole, -1));
  }

  Value atom() {
    accept("$");  // Needless inside an expression, but people write it.
    if (accept("(")) {
      Value value = nested(&Evaluator::disjunction);
      expect(")");
      return value;
    }
    if (peek() == '\'' || peek() == '"') {
      return quoted();
    }
    if (isDigit(peek()) || peek() == '.') {
      return quantity();
    }
    for (const std::string_view function : {"min", "max"}) {
      if (acceptKeyword(function)) {
        return extreme(function == "min");
      }
    }
    for (const std::string_view truth : {"true", "false"}) {
      if (acceptKeyword(truth)) {
        return Value::literal(truth);
      }
    }
    const std::string_view name = nextWord();
    if (name.empty()) {
      throw ValueError(rest_.empty() ? "a value is missing at the end"
                                     : fmt::format("expected a value at '{}'", rest_));
    }
    rest_.remove_prefix(name.size());
    return lookUp(name, names_);
  }

  Value quoted() {
    const std::size_t close = rest_.find(rest_.front(), 1);
    if (close == std::string_view::npos) {
      throw ValueError("a quotation mark is never closed");
    }
    Value value = Value::text(rest_.substr(1, close - 1));
    rest_.remove_prefix(close + 1);
    return value;
  }

  Value quantity() {
    // Most are plain whole numbers, which need no unit looked up.
    std::uint32_t whole = 0;
    const auto [end, status] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), whole);
    if (const std::string_view after = trimmed(rest_.substr(end - rest_.data()));
        status == std::errc() &&
        (after.empty() || (!isWordCharacter(after.front()) && after.front() != '.'))) {
      rest_ = after;
      return Value::number(Value::Type::Whole, whole);
    }
    std::string spelling;
    while (!rest_.empty() && (isWordCharacter(rest_.front()) || rest_.front() == '.')) {
      spelling += rest_.front();
      rest_.remove_prefix(1);
    }
    if (const std::string_view unit = nextWord(); isUnit(unit)) {
      spelling += unit;
      rest_.remove_prefix(unit.size());
    }
    const Value value = Value::literal(spelling);
    if (!value.isNumeric()) {
      throw ValueError("'{}' is not a number, a time or a size", spelling);
    }
    return Value::number(value.type(), value.magnitude());
  }

  Value extreme(bool least) {
    expect("(");
    Value best = nested(&Evaluator::disjunction);
    while (accept(",")) {
      const Value next = nested(&Evaluator::disjunction);
      if (!skipping_ && std::is_lt(order(next, best)) == least) {
        best = next;
      }
    }
    expect(")");
    return best;
  }

  Value nested(Value (Evaluator::*rule)()) {
    if (++depth_ > limits::kNesting) {
      throw ValueError("the expression is nested too deeply");
    }
    Value value = (this->*rule)();
    --depth_;
    return value;
  }

  /// Skips spaces, and returns the next character or 0.
  char peek() {
    if (!rest_.empty() && rest_.front() <= ' ') {
      rest_ = trimmed(rest_);
    }
    return rest_.empty() ? '\0' : rest_.front();
  }

  std::string_view nextWord() {
    peek();
    return leadingWord(rest_);
  }

  bool accept(std::string_view symbol) {
    const bool found = peek() == symbol.front() && rest_.starts_with(symbol);
    rest_.remove_prefix(found ? symbol.size() : 0);
    return found;
  }

  bool acceptKeyword(std::string_view keyword) {
    if ((peek() | kLowerCaseBit) != keyword.front()) {  // Nearly always, and at once.
      return false;
    }
    const std::string_view word = nextWord();
    const bool found = sameIgnoringCase(word, keyword);
    rest_.remove_prefix(found ? keyword.size() : 0);
    return found;
  }

  void expect(std::string_view symbol) {
    if (!accept(symbol)) {
      throw ValueError("expected '{}' at '{}'", symbol, rest_);
    }
  }

  std::string_view rest_;
  const Names& names_;
  std::size_t depth_ = 0;
  bool skipping_ = false;
};

/// The length of the `$$`, `$name` or `$(…)` with which `text` starts; 1 for a lone `$`.
std::size_t substitutionLength(std::string_view text) {
  if (text.starts_with("$$")) {
    return 2;
  }
  if (!text.starts_with("$(")) {
    return 1 + leadingWord(text.substr(1)).size();
  }
  int depth = 0;
  char quote = 0;
  for (std::size_t i = 1; i < text.size(); ++i) {
    const char c = text[i];
    if (quote != 0) {
      quote = c == quote ? '\0' : quote;
    } else if (c == '\'' || c == '"') {
      quote = c;
    } else if (c == '(') {
      ++depth;
    } else if (c == ')' && --depth == 0) {
      return i + 1;
    }
  }
  throw ValueError(
      "the '$(' in '{}' is never closed; if the expression has a comma, put the whole "
      "value in quotes, as in \"$(min(a, b))\"",
      elided(text, 60));
}

Value substitute(std::string_view substitution, const Names& names) {
  if (substitution == "$" || substitution == "$$") {
    return Value::text("$");
  }
  if (!substitution.starts_with("$(")) {
    return lookUp(substitution.substr(1), names);
  }
  try {
    return Evaluator(substitution.substr(2, substitution.size() - 3), names).whole();
  } catch (const ValueError& error) {
    throw ValueError("in {}, {}", elided(substitution, 60), error.what());
  }
}

}  // namespace

Value evaluate(std::string_view scalar, const Names& names) {
  if (scalar.starts_with('$') && substitutionLength(scalar) == scalar.size()) {
    return substitute(scalar, names);
  }
  std::string text;
  for (std::size_t at = scalar.find('$'); at != std::string_view::npos; at = scalar.find('$')) {
    const std::size_t length = substitutionLength(scalar.substr(at));
    text += scalar.substr(0, at);
    text += substitute(scalar.substr(at, length), names).asText();
    scalar.remove_prefix(at + length);
    if (text.size() > limits::kValueBytes) {
      break;
    }
  }
  text += scalar;
  if (text.size() > limits::kValueBytes) {
    throw ValueError("the value is longer than {} bytes", limits::kValueBytes);
  }
  return Value::literal(text);
}

void checkExpressionsClosed(std::string_view scalar) {
  for (std::size_t at = scalar.find('$'); at != std::string_view::npos; at = scalar.find('$', at)) {
    at += substitutionLength(scalar.substr(at));
  }
}

std::string withNameReplaced(std::string_view scalar, std::string_view from, std::string_view to) {
  std::string result;
  int depth = 0;  // Of parentheses, inside an expression.
  bool afterDollar = false;
  while (!scalar.empty()) {
    std::string_view token = leadingWord(scalar);
    const bool isName = !token.empty() && (afterDollar || depth > 0);
    if (depth > 0 && (scalar.front() == '\'' || scalar.front() == '"')) {
      token = scalar.substr(0, std::min(scalar.find(scalar.front(), 1), scalar.size()) + 1);
    } else if (token.empty()) {
      token = scalar.substr(0, scalar.starts_with("$$") ? 2 : 1);
    }
    depth += token == "(" && (afterDollar || depth > 0) ? 1 : 0;
    depth -= token == ")" && depth > 0 ? 1 : 0;
    afterDollar = token == "$";
    result += isName && token == from ? to : token;
    scalar.remove_prefix(token.size());
  }
  return result;
}

bool isIdentifier(std::string_view name) {
  return !name.empty() && !isDigit(name.front()) && leadingWord(name) == name &&
         std::ranges::find(kKeywords, lowerCase(name)) == kKeywords.end();
}

std::string notAnIdentifier(std::string_view name) {
  return fmt::format(
      "'{}' cannot name a value: use letters, digits and '_', start with a letter, and avoid {}",
      name, listOfChoices(kKeywords));
}

}  // namespace streamscope
