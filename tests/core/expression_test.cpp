#include "core/4_scenario/syntax/expression.h"

#include <gmock/gmock.h>

#include "core/4_scenario/expand/scope.h"
#include "core/4_scenario/syntax/yaml_reader.h"
#include "tests/support/support.h"

namespace streamscope::test {
namespace {

using testing::HasSubstr;

Value valueOf(const std::string& scalar) {
  Scope scope(
      readYaml("{whole: $(chunk * n), n: 4, chunk: 32MiB, memory: pinned, no: false, zero: 0}")
          .root);
  return scope.valueOf(Node::scalar(scalar));
}

TEST(Expression, Evaluates) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"$(1 + 2 * 3)", "7"},
      {"$((1 + 2) * 3)", "9"},
      {"$(10 - 3 - 2)", "5"},
      {"$(7 / 2)", "3"},
      {"$(-7 / 2)", "-4"},
      {"$(-7 % 3)", "2"},
      {"$(7.0 / 2)", "3.5"},
      {"$whole", "128MiB"},
      {"$(chunk / 3)", "11184810B"},
      {"$(chunk / 5MiB)", "6"},
      {"$(chunk + 1024)", "32769KiB"},
      {"$(1.5 * 2 ms + 500µs)", "3500us"},
      {"$(1ms / 0.5)", "2ms"},
      {"$(min(3ms, 1ms, 2ms))", "1ms"},
      {"$(MAX(n, 9))", "9"},
      {"$(n >= 4 and not no)", "true"},
      {"$(n > 4 or n <= 3 or n != 4)", "false"},
      {"$(1KB < 1KiB)", "true"},
      {"$(memory == pinned)", "true"},
      {"$(memory != 'Pinned')", "false"},
      {"$(zero > 0 and n / zero > 1)", "false"},
      {"s$(n % 3)", "s1"},
      {"d$n-$memory", "d4-pinned"},
      {"$($n + 1)", "5"},
      {"$$5", "$5"},
      {"007", "007"},
  };
  for (const auto& [scalar, expected] : cases) {
    EXPECT_EQ(valueOf(scalar).asText(), expected) << scalar;
  }
}

TEST(Expression, ReadsUnitsInAnyCaseAndSpacing) {
  for (const char* time :
       {"2ms", "2 MS", "2000us", "2000 \u00B5s", "2000\u03BCs", "0.002s", "$(n / 2)ms"}) {
    EXPECT_EQ(valueOf(time).asTime(), 2 * kMillisecond) << time;
  }
  EXPECT_EQ(valueOf("80 mb").asSize(), 80'000'000);
  EXPECT_EQ(valueOf("1.5KiB").asSize(), 1536);
  EXPECT_EQ(valueOf("4096").asSize(), 4096);
}

TEST(Expression, NamesTheCauseOfAMistake) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"$chunks", "no parameter is called 'chunks'; did you mean 'chunk'?"},
      {"$(chunk + 1ms)", "cannot add '32MiB' (a size) and '1ms' (a time)"},
      {"$(1ms + 1)", "cannot add"},
      {"$(chunk * chunk)", "cannot multiply"},
      {"$(n / zero)", "division by zero"},
      {"$(n +)", "a value is missing"},
      {"$(n n)", "unexpected 'n'"},
      {"$(n and true)", "'4' is not true or false"},
      {"$(3parsecs)", "not a number, a time or a size"},
      {"$(1TB * 100000)", "too large"},
      {"$(min(1", "put the whole value in quotes"},
      {"$(" + std::string(100, '(') + "1" + std::string(101, ')'), "nested too deeply"},
  };
  for (const auto& each : cases) {
    EXPECT_THAT(errorOf([&] { valueOf(each.first); }), HasSubstr(each.second));
  }
}

TEST(Expression, RefusesParametersThatDependOnEachOther) {
  EXPECT_THAT(errorOf([] { const Scope scope(readYaml("{a: $b, b: $a}").root); }),
              HasSubstr("depends on itself"));
}

TEST(Expression, RenamesOnlyUsesOfTheName) {
  EXPECT_EQ(withNameReplaced("n $n $nn $(n + nn * (n) == 'n') $$n", "n", "m"),
            "n $m $nn $(m + nn * (m) == 'n') $$n");
}

}  // namespace
}  // namespace streamscope::test
