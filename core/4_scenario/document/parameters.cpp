#include "core/4_scenario/document/parameters.h"

#include <algorithm>
#include <cmath>
#include <map>

#include <fmt/core.h>

#include "core/1_base/value.h"
#include "core/4_scenario/document/edit.h"
#include "core/4_scenario/document/scalars.h"
#include "core/4_scenario/document/variants.h"

namespace streamscope {
namespace {

using Type = Value::Type;
using Fields = std::vector<const FieldSpec*>;

/// In the largest unit that it has one of. Sizes are in binary units if `binary`.
std::string spelt(Type type, double magnitude, bool binary) {
  constexpr auto kTimes = makeNames("ns", "us", "ms", "s");
  constexpr auto kDecimal = makeNames("B", "KB", "MB", "GB");
  constexpr auto kBinary = makeNames("B", "KiB", "MiB", "GiB");
  if (type != Type::Time && type != Type::Size) {
    return fmt::format("{:.15g}", magnitude);
  }
  const double base = binary ? 1024 : 1000;
  std::size_t unit = 0;
  for (; magnitude >= base && unit + 1 < kTimes.size(); ++unit) {
    magnitude /= base;
  }
  const auto& sizes = binary ? kBinary : kDecimal;
  return fmt::format("{:.15g}{}", magnitude, (type == Type::Time ? kTimes : sizes).at(unit));
}

/// Round numbers, each about a quarter more than the last.
std::vector<double> roundNumbers(double least, double most, bool binary) {
  const std::vector<double> steps = binary
                                        ? std::vector<double>{1, 1.25, 1.5, 1.75}
                                        : std::vector<double>{1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 8};
  const double base = binary ? 2 : 10;
  std::vector<double> numbers;
  for (int power = static_cast<int>(std::floor(std::log(least) / std::log(base)));
       std::pow(base, power) <= most; ++power) {
    for (const double step : steps) {
      if (const double number = step * std::pow(base, power); number >= least && number <= most) {
        numbers.push_back(number);
      }
    }
  }
  return numbers;
}

std::vector<double> stopsAround(double least, double most, Type type, bool binary) {
  constexpr double kReach = 8;
  constexpr double kMostCounted = 16;
  if (type != Type::Whole || least < -kMostCounted || most > kMostCounted) {
    return most > 0 ? roundNumbers((least > 0 ? least : most) / kReach, most * kReach, binary)
                    : std::vector<double>();
  }
  constexpr int kMostUrgent = -5;  // Stream priorities are the numbers that are negative.
  const int first = least < 0 ? kMostUrgent : static_cast<int>(std::min(least, 1.0));
  const int last = static_cast<int>(least < 0 ? std::max(most, 0.0) : std::max(4 * most, kReach));
  std::vector<double> stops;
  for (int stop = first; stop <= last; ++stop) {
    stops.push_back(stop);
  }
  return stops;
}

/// `given` are all numeric, and the first is the value that the parameter has.
std::vector<std::string> numbersFor(const std::vector<std::string>& given, const Fields& fields) {
  constexpr double kLargest = 0x1p46;  // So that every stop can be held exactly.
  const Value current = Value::literal(given.front());
  std::map<double, std::string> stops;
  for (const std::string& text : given) {
    stops.try_emplace(Value::literal(text).magnitude(), text);
  }
  const Type type = current.type();
  const auto whole = static_cast<std::uint64_t>(std::abs(current.magnitude()));
  const bool binary = type != Type::Time && type != Type::Fraction &&
                      (std::has_single_bit(whole) || (whole > 0 && whole % (1U << 20) == 0));
  for (const double stop : stopsAround(stops.begin()->first, stops.rbegin()->first, type, binary)) {
    const bool fits = std::ranges::all_of(fields, [&](const FieldSpec* field) {
      return stop >= static_cast<double>(field->least) && stop <= static_cast<double>(field->most);
    });
    if (fits && stop < kLargest && (type == Type::Fraction || stop == std::floor(stop))) {
      stops.try_emplace(stop, spelt(type, stop, binary));
    }
  }
  std::vector<std::string> values;
  std::ranges::transform(stops, std::back_inserter(values), [](auto& stop) { return stop.second; });
  return values;
}

std::vector<std::string> wordsFor(const std::vector<std::string>& given, const Fields& fields) {
  std::vector<std::string> words;
  const auto add = [&](std::string_view word) {
    if (std::ranges::find(words, word) == words.end()) {
      words.emplace_back(word);
    }
  };
  if (Value::literal(given.front()).type() == Type::Truth) {
    add("false");
    add("true");
  }
  for (const FieldSpec* field : fields) {
    std::ranges::for_each(field->choices, add);
  }
  std::ranges::for_each(given, add);
  return words;
}

bool isPlain(const std::string& text) {
  return !text.empty() && text.find('$') == std::string::npos;
}

bool isNumber(const std::string& text) {
  return Value::literal(text).isNumeric();
}

}  // namespace

std::vector<ParameterRange> parameterRanges(const Scenario& scenario, const Choices& choices) {
  std::map<std::string, Fields, std::less<>> filled;  // By the text that fills them.
  Scenario visited = scenario;
  forEachScalar(visited, [&](const std::string& text, const FieldSpec& field) {
    if (text.starts_with('$') && field.type != FieldType::Bindings) {
      filled[text].push_back(&field);
    }
  });

  std::vector<ParameterRange> ranges;
  const Node parameters = chosenParameters(scenario, choices);
  for (const Node& parameter : parameters.children) {
    std::vector<std::string> given{parameter.text, scenario.fields["params"][parameter.key].text};
    for (const Node& variant : scenario.fields["variants"].children) {
      given.push_back(variant["set"][parameter.key].text);
    }
    std::erase_if(given, std::not_fn(isPlain));
    try {
      const bool numeric = std::ranges::all_of(given, isNumber);
      ParameterRange range{.name = parameter.key, .isNumeric = numeric};
      if (isPlain(parameter.text)) {
        range.values = (numeric ? numbersFor : wordsFor)(given, filled["$" + parameter.key]);
      }
      if (range.values.size() > 1) {
        ranges.push_back(std::move(range));
      }
    } catch (const ValueError& /*tooLarge*/) {
      continue;  // Expansion says so.
    }
  }
  return ranges;
}

void setParameter(Scenario& scenario, const Choices& choices, const std::string& name,
                  const std::string& value) {
  const Node& variant = chosenVariant(scenario, choices);
  Node& holder = variant["set"].find(name) != nullptr
                     ? *section(scenario, "variants").find(variant.key)->find("set")
                     : section(scenario, "params");
  holder.set(name, value);
}

}  // namespace streamscope
