#include "core/4_scenario/codegen/listing.h"

#include <algorithm>

#include <fmt/core.h>

#include "core/1_base/text.h"

namespace streamscope::codegen {
namespace {

using Style = Number::Style;

/// `value` is not negative.
std::string quantity(std::int64_t value, Style style) {
  using Unit = std::pair<std::int64_t, std::string_view>;
  const bool isTime = style == Style::Time;
  for (const auto& [unit, name] : {isTime ? Unit{1'000'000, "ms"} : Unit{1 << 20, "MiB"},
                                   isTime ? Unit{1000, "us"} : Unit{1024, "KiB"}}) {
    if (style != Style::Plain && value != 0 && value % unit == 0) {
      return value == unit ? std::string(name) : fmt::format("{} * {}", value / unit, name);
    }
  }
  return std::to_string(value);
}

std::string spelt(const Number::Term& term, Style style) {
  const std::int64_t factor = std::abs(term.factor);
  std::string text = counterName(term.loopHeight);
  if (term.modulus != 0) {
    text =
        fmt::format("{} % {}", term.phase == 0 ? text : fmt::format("({} + {})", text, term.phase),
                    term.modulus);
    text = factor == 1 ? text : "(" + text + ")";
  }
  return factor == 1 ? text : text + " * " + quantity(factor, style);
}

std::string spelt(const Number& number) {
  std::string sum;
  const auto add = [&](bool negative, const std::string& part) {
    sum += (negative ? " - " : " + ") + part;
  };
  if (number.constant != 0) {
    add(number.constant < 0, quantity(std::abs(number.constant), number.style));
  }
  for (auto term = number.terms.rbegin(); term != number.terms.rend(); ++term) {
    add(term->factor < 0, spelt(*term, number.style));
  }
  if (number.style == Style::Offset) {
    return sum;
  }
  return sum.empty() ? "0" : (sum.starts_with(" -") ? "-" : "") + sum.substr(3);
}

}  // namespace

std::string counterName(int loopHeight) {
  constexpr int kLetters = 3;
  return loopHeight <= kLetters ? std::string(1, static_cast<char>('h' + loopHeight))
                                : fmt::format("i{}", loopHeight);
}

Code::Code(std::string_view text)
    : text_(text), lines_(static_cast<int>(std::ranges::count(text, '\n'))) {}

Code& Code::from(StepId step) {
  origins_.push_back({step, 0, lines_});
  return *this;
}

void Code::standFor(const Code& other) {
  std::ranges::copy_if(other.origins_, std::back_inserter(origins_), [&](const Origin& origin) {
    return std::ranges::find(origins_, origin) == origins_.end();
  });
}

Code& Code::operator+=(const Code& more) {
  for (const Origin& origin : more.origins_) {
    origins_.push_back({origin.step, lines_ + origin.line, origin.count});
  }
  lines_ += more.lines_;
  text_ += more.text_;
  numbers_.insert(numbers_.end(), more.numbers_.begin(), more.numbers_.end());
  loopHeight = std::max(loopHeight, more.loopHeight);
  return *this;
}

Code Code::fill(std::string_view pattern, const std::vector<Code>& parts) {
  Code result;
  for (const Code& part : parts) {
    const std::size_t hole = pattern.find('$');
    (result += pattern.substr(0, hole)) += part;
    pattern.remove_prefix(hole + 1);
  }
  return result += pattern;
}

bool Code::hasShapeOf(const Code& other) const {
  return text_ == other.text_ &&
         std::ranges::equal(numbers_, other.numbers_, {}, &Number::terms, &Number::terms);
}

std::string Code::render() const {
  std::string out;
  auto number = numbers_.begin();
  std::size_t depth = 0;
  for (std::string_view rest = text_; !rest.empty();) {
    const std::string_view line = rest.substr(0, rest.find('\n'));
    rest.remove_prefix(std::min(line.size() + 1, rest.size()));
    const std::string_view statement = trimmed(line.substr(0, line.find("//")));
    depth -= statement.starts_with('}') ? 1 : 0;
    out.append(line.empty() ? 0 : 2 * depth, ' ');
    for (const char c : line) {
      out += c == kHole ? spelt(*number++) : std::string(1, c);
    }
    out += '\n';
    depth += statement.ends_with('{') ? 1 : 0;
  }
  return out;
}

}  // namespace streamscope::codegen
