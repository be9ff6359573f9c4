// A value with expressions in it, among names of every type.

#include "core/4_scenario/syntax/expression.h"

#include <map>

#include "tests/fuzz/exercise.h"

void streamscope::fuzz::tryInput(std::string_view bytes) {
  static const std::map<std::string_view, std::string_view> kValues{
      {"i", "3"},     {"zero", "0"},  {"f", "-0.5"},  {"big", "9000000000000000"},
      {"t", "1.5ms"}, {"b", "32MiB"}, {"on", "true"}, {"word", "pinned"}};
  const Names names{[](std::string_view name) {
                      const auto found = kValues.find(name);
                      return found == kValues.end() ? std::nullopt
                                                    : std::optional(Value::literal(found->second));
                    },
                    [] {
                      return std::vector<std::string_view>{"zero", "word"};
                    }};
  const auto attempt = [](const auto& action) {
    try {
      action();
    } catch (const ValueError& /*refusal*/) {
      return;
    }
  };
  attempt([&] { checkExpressionsClosed(bytes); });
  attempt([&] { withNameReplaced(bytes, "i", "round"); });
  attempt([&] {
    const Value value = evaluate(bytes, names);
    require(!value.isNumeric() || Value::literal(value.asText()).magnitude() == value.magnitude(),
            "a number reads back as another");
    attempt([&] { std::ignore = value.asWhole(); });
    attempt([&] { std::ignore = value.asTime(); });
    attempt([&] { std::ignore = value.asSize(); });
  });
}
