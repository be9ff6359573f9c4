#include "core/4_scenario/document/parse.h"

#include <random>

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "core/4_scenario/document/print.h"
#include "core/4_scenario/expand/expand.h"
#include "core/6_experiment/lessons/lessons.h"
#include "tests/support/support.h"

namespace streamscope::test {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

std::string parseError(const std::string& text) {
  return errorOf([&] { parseScenario(text, "s.yaml"); });
}

std::string reprinted(const std::string& text) {
  return printScenario(parseScenario(text, "s.yaml"));
}

TEST(Parse, ErrorsGiveFileLineColumnAndCause) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"steps:\n  - kernal: {}", "2:5: 'kernal' is not a step; did you mean 'kernel'?"},
      {"steps:\n  - kernel: {name: é, duraton: 1ms}",
       "2:23: 'duraton' is not a field of kernel; did you mean 'duration'?"},
      {"step: []", "1:1: 'step' is not a field of scenario; did you mean 'steps'?"},
      {"version:\u00A01\nsteps: []", "1:9: a no-break space"},
      {"title: x", "1:1: a scenario needs 'steps'"},
      {"", "1:1: a scenario needs 'steps'"},
      {"steps: []\nsteps: []", "2:1: 'steps' is given twice"},
      {"steps: [kernel: {name: a, Name: b}]", "1:27: 'name' is given twice"},
      {"steps:\n\t- kernel: {}", "2:1: a tab is used as indentation"},
      {"steps:\n  - kernel: {duration: 1,5ms}", "2:24: '1,5ms' has a comma"},
      {"steps:\n  - kernel: {blocks: $(min(1, 2))}", "2:22: the '$(' in '$(min(1' is never closed"},
      {"steps:\n  - kernel:\n    name: a", "3:5: 'name' has the same indentation as 'kernel'"},
      {"steps:\n  - kernel: {name: [a]}", "2:20: 'name' must be a single value"},
      {"steps: {kernel: {}}", "1:8: 'steps' must be a list"},
      {"steps: [kernel: {name: a]", "1:25: "},
      {"version: 2\nnovelty: 1", "1:10: this Streamscope reads scenarios of version 1"},
      {"params: {2x: 1}\nsteps: []", "1:10: '2x' cannot name a value"},
      {"steps: []\nvariants: {a: {expect: [overlap: a]}}", "2:34: 'overlap' takes two labels"},
      {"steps: &a [*a]", "1:12: an alias cannot stand inside"},
      {"steps: []\n---\nsteps: []", "3:1: a second YAML document"},
  };
  for (const auto& [text, expected] : cases) {
    EXPECT_THAT(parseError(text), StartsWith("s.yaml:" + expected)) << text;
  }
}

TEST(Parse, RefusesBombs) {
  EXPECT_THAT(parseError(std::string(1'000'000, '[')), HasSubstr("levels deep"));
  std::string aliases = "a0: &a0 [x, x, x, x, x, x, x, x, x, x]\n";
  for (int i = 1; i < 12; ++i) {
    aliases += fmt::format("a{0}: &a{0} [*a{1}, *a{1}, *a{1}, *a{1}, *a{1}]\n", i, i - 1);
  }
  EXPECT_THAT(parseError(aliases), HasSubstr("with aliases expanded"));
}

TEST(Parse, ReadsJsonAliasesAndAnyLetterCaseAlike) {
  const Program plain =
      expand({.text = "steps: [kernel: {duration: 1ms}, kernel: {duration: 1ms}]"});
  for (const char* text :
       {R"({"steps": [{"kernel": {"duration": "1ms"}}, {"kernel": {"duration": "1ms"}}]})",
        "steps: [kernel: &k {duration: 1ms}, kernel: *k]",
        "STEPS: [Kernel: {Duration: 1MS, stream: Default}, kernel: {duration: 1ms}]"}) {
    EXPECT_EQ(expand({.text = text}), plain) << text;
  }
}

TEST(Parse, ReadsJsonsEscapesOfCharactersBeyondTheFirstPlane) {
  const Scenario scenario =
      parseScenario(R"({"version": 1.0, "title": "\ud83d\ude80 \\ud83d", "steps": []})", "s");
  EXPECT_EQ(scenario.fields["title"].text, "\U0001F680 \\ud83d");
}

TEST(Print, KeepsAHandWrittenFileAsItIs) {
  const std::string text = R"yaml(# The file's own comment.
version: 1
title: "Costs: #1"
about: |
  Not a comment:

  # A heading
params:
  n: 2  # beside a parameter
streams:
  # above a stream
  A: {}
steps:
  # above a loop
  - repeat:
      times: $n
      steps:
        - kernel: {stream: A, blocks: "$(min(n, 1))"}  # beside a step
        - kernel:
            # above a field
            duration: 1ms
# at the end
)yaml";
  EXPECT_EQ(reprinted(text), text);
}

TEST(Print, LessonsMeanTheSameAfterwards) {
  ASSERT_FALSE(listLessons().empty());
  for (const Lesson& lesson : listLessons()) {
    const std::string text = readScenarioText(lesson.file);
    for (const std::string& variant : lesson.variants) {
      EXPECT_EQ(expand({"a", reprinted(text), {variant}}), expand({"a", text, {variant}}));
    }
    EXPECT_EQ(reprinted(reprinted(text)), reprinted(text));
  }
}

// Whatever is typed into a form must come back from the saved file.
TEST(Print, AnyTextSurvives) {
  const std::vector<std::string> pieces{" ", "\n",   "\t", "#",  ":",    ",",  "[", "]", "{",
                                        "}", "\"",   "'",  "\\", "-",    "?",  "|", ">", "&",
                                        "*", "!",    "%",  "~",  "$",    "(",  ")", "a", "1",
                                        "é", "null", "$(", "\r", "\x01", "---"};
  std::mt19937 random(1);
  for (int trial = 0; trial < 5000; ++trial) {
    std::string text;
    for (auto length = 1 + random() % 6; length > 0; --length) {
      text += pieces[random() % pieces.size()];
    }
    Scenario scenario = parseScenario("streams: {}\nsteps: [kernel: {}]", "s");
    scenario.fields.set("about", text);
    scenario.fields.find("streams")->set(text, Node::map());
    scenario.steps[0].fields.set("note", text);

    const std::string printed = printScenario(scenario);
    Scenario read;
    ASSERT_NO_THROW(read = parseScenario(printed, "s")) << printed;
    ASSERT_EQ(read.fields["about"].text, text) << printed;
    ASSERT_EQ(read.fields["streams"].children.at(0).key, text) << printed;
    ASSERT_EQ(read.steps.at(0).fields["note"].text, text) << printed;
    ASSERT_EQ(printScenario(read), printed);
  }
}

}  // namespace
}  // namespace streamscope::test
