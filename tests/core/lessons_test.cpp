#include "core/6_experiment/lessons/lessons.h"

#include <regex>
#include <sstream>

#include <gmock/gmock.h>

#include "core/4_ingest/open_trace.h"
#include "core/4_scenario/check/check.h"
#include "core/4_scenario/document/parse.h"
#include "core/4_scenario/expand/expand.h"
#include "core/4_scenario/traces/labels.h"
#include "core/6_experiment/lessons/expectations.h"
#include "core/7_session/sweep/sweep.h"
#include "tests/support/course.h"
#include "tests/support/support.h"

namespace streamscope::test {
namespace {

using testing::Contains;
using testing::Each;
using testing::ElementsAre;
using testing::Field;
using testing::Ge;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::SizeIs;

bool needsTwoGpus(const ScenarioSource& source) {
  return expand(source).devices > 1;
}

/// Why a link of an explanation would lead nowhere; empty if it leads somewhere.
std::string faultOfLink(const std::string& scheme, const std::string& target, const Lesson& lesson,
                        const Trace& trace) {
  const ScenarioSource& source = trace.info.scenario;
  if (scheme == "op") {
    const bool found =
        !findOps(trace, target).empty() || !findCalls(trace, expand(source), target).empty();
    return found ? "" : "nothing has that label";
  }
  if (scheme == "variant") {
    return std::ranges::count(lesson.variants, target) > 0 ? "" : "there is no such variant";
  }
  std::vector<SweepAxis> axes;
  std::istringstream parts(target);
  for (std::string axis; std::getline(parts, axis, '&');) {
    axes.push_back(parseSweepAxis(axis));
  }
  const Sweep sweep = runSweep({source}, {Backend::Sim}, axes, {});
  return sweep.failure ? sweep.failure->what() : "";
}

TEST(Lessons, TheCourseIsWhole) {
  const Course course = readCourse(ownCourseFolder());
  EXPECT_THAT(course.complaints, IsEmpty());
  EXPECT_GE(course.lessons.size(), 25);
  EXPECT_EQ(std::ranges::count(course.lessons, "Puzzles", &Lesson::chapter), 5);
  EXPECT_THAT(course.lessons, Each(Field(&Lesson::variants, SizeIs(Ge(2)))));
}

TEST(Lessons, EveryExpectationHoldsInTheSimulator) {
  forEachVariant([](const Lesson& lesson, const ScenarioSource& source) {
    for (const char* profile : {"", "h100"}) {
      EXPECT_EQ(unmetExpectations(source, {Backend::Sim, needsTwoGpus(source) ? "" : profile}), "")
          << lesson.name << ' ' << source.choices.variant << ' ' << profile;
    }
  });
}

// If this fails after a lesson's steps were changed, tools/record-lessons.sh records them anew.
TEST(Lessons, EachVariantHasARecordingOfItsOwnCallsInWhichItsExpectationsHold) {
  forEachVariant([](const Lesson& lesson, const ScenarioSource& source) {
    SCOPED_TRACE(lesson.name + ' ' + source.choices.variant);
    if (needsTwoGpus(source)) {
      return;
    }
    Trace recording = openTrace(lesson.recording(source.choices.variant));
    const std::vector<Problem> problems = runScenario({source}, {Backend::Sim}).problems;
    EXPECT_EQ(recording.info.source, SourceKind::Measured);
    EXPECT_EQ(recording.info.warnings.size(), hasProblem(problems, ProblemKind::Deadlock) ? 1 : 0);
    EXPECT_EQ(expand(recording.info.scenario), expand(source));

    recording.info.scenario = source;
    const auto wallOf = [&](const std::string& variant) {
      return extentOf(openTrace(lesson.recording(variant))).duration();
    };
    for (const Verdict& verdict :
         checkExpectations(recording, analyse(recording), &problems, wallOf).checked) {
      EXPECT_TRUE(verdict.held) << verdict.expectation << ": " << verdict.reason;
    }
  });
}

TEST(Lessons, OnlyAVariantThatExpectsAProblemHasOne) {
  forEachVariant([](const Lesson& lesson, const ScenarioSource& source) {
    const Scenario scenario = parseScenario(source.text, source.name);
    const bool expects =
        std::ranges::any_of(scenario.fields["variants"][source.choices.variant]["expect"].children,
                            [](const Node& each) { return !each["problem"].empty(); });
    EXPECT_EQ(!runScenario({source}, {Backend::Sim}).problems.empty(), expects)
        << lesson.name << ' ' << source.choices.variant;
  });
}

TEST(Lessons, EveryLinkLeadsSomewhere) {
  const std::regex link(R"(\]\(<?(\w+):([^)>]*)>?\))");
  int links = 0;
  forEachVariant([&](const Lesson& lesson, const ScenarioSource& source) {
    const Trace trace = wholeTrace(runScenario({source}, {Backend::Sim}).outcome);
    const Scenario scenario = parseScenario(source.text, source.name);
    const std::string& text =
        scenario.fields["variants"][source.choices.variant]["explanation"].text;
    for (std::sregex_iterator each(text.begin(), text.end(), link), end; each != end;
         ++each, ++links) {
      EXPECT_EQ(faultOfLink(each->str(1), each->str(2), lesson, trace), "")
          << lesson.name << ' ' << source.choices.variant << ' ' << each->str();
    }
  });
  EXPECT_GT(links, 100);
}

TEST(Lessons, AFolderIsACourseInTheOrderOfItsFiles) {
  const Folder folder;
  (void)folder.with("2-second.yaml", "title: Two\nsteps: []");
  (void)folder.with("1-first.yaml", "about: \"One.\\n\\nMore.\"\nchapter: Start\nsteps: []");
  (void)folder.with("3-broken.yaml", "steps: [kernal]");
  (void)folder.with("notes.txt", "Not a lesson.");
  const Course course = readCourse(folder / "");
  EXPECT_THAT(course.lessons,
              ElementsAre(Field(&Lesson::summary, "One."), Field(&Lesson::name, "second")));
  EXPECT_THAT(course.complaints, ElementsAre(HasSubstr("3-broken.yaml:1:9")));
}

TEST(Lessons, EachAnswerIsOneOfTheChoices) {
  forEachVariant([](const Lesson& /*lesson*/, const ScenarioSource& source) {
    const Scenario scenario = parseScenario(source.text, source.name);
    const Node& variant = scenario.fields["variants"][source.choices.variant];
    EXPECT_THAT(variant["choices"].children, Contains(Field(&Node::text, variant["answer"].text)));
    EXPECT_FALSE(variant["explanation"].empty());
  });
}

TEST(Lessons, ARecordingStandsInOnlyForTheSameCalls) {
  const std::string text = readScenarioText(findScenarioFile("chunked-pipeline"));
  const std::string title = readLesson(findScenarioFile("chunked-pipeline")).title;
  const auto found = findRecording(expand({"", text, {"pipelined", {"lanes=1"}}}), title);
  ASSERT_TRUE(found);
  EXPECT_EQ(found->info.scenario.choices.variant, "one-stream");
  EXPECT_FALSE(findRecording(expand({"", text, {"pipelined", {"work=4.3ms"}}}), title));
}

}  // namespace
}  // namespace streamscope::test
