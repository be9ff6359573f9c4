#include "core/6_experiment/lessons/lessons.h"

#include <gmock/gmock.h>

#include "core/4_ingest/open_trace.h"
#include "core/4_scenario/check/check.h"
#include "core/4_scenario/document/parse.h"
#include "core/4_scenario/expand/expand.h"
#include "core/6_experiment/lessons/expectations.h"
#include "core/6_experiment/lessons/manual.h"
#include "core/7_session/course/course_check.h"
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

bool needsSeveralGpus(const ScenarioSource& source) {
  return expand(source).devices > 1;
}

/// The faults of a teacher's lesson that has these variants.
std::vector<std::string> faultsWith(const std::string& variants, const std::string& more = "") {
  const Folder folder;
  return faultsOf(readLesson(folder.with("1-mine.yaml", R"(params: {second: B}
streams: {A: {}, B: {}}
steps:
  - kernel: {name: a, stream: A, duration: 1ms}
  - kernel: {name: my kernel, stream: $second, duration: 1ms}
variants:
)" + variants + '\n' + more)));
}

std::string answerOn(const char* profile, const ScenarioSource& source) {
  const RunTarget target{Backend::Sim, profile};
  const RunResult result = runScenario({source}, target);
  const auto wallOf = [&](const std::string& variant) {
    const RunRequest other{{source.name, source.text, {variant}}};
    return extentOf(wholeTrace(runScenario(other, target).outcome)).duration();
  };
  const Trace& trace = result.outcome.trace.value();
  return answerOf(parseScenario(source.text, source.name), source.choices,
                  {trace, analyse(trace), &result.problems, wallOf})
      .choice;
}

TEST(Lessons, TheCourseIsWhole) {
  const Course course = readCourse(ownCourseFolder());
  EXPECT_THAT(course.complaints, IsEmpty());
  EXPECT_GE(course.lessons.size(), 25);
  EXPECT_EQ(std::ranges::count(course.lessons, "Puzzles", &Lesson::chapter), 5);
  EXPECT_THAT(course.lessons, Each(Field(&Lesson::variants, SizeIs(Ge(2)))));
  // The manual's gallery shows the summaries, and cannot follow a lesson's links.
  EXPECT_THAT(course.lessons, Each(Field(&Lesson::summary, testing::Not(HasSubstr("](")))));
}

TEST(Lessons, EveryExpectationHoldsInTheSimulator) {
  forEachVariant([](const Lesson& lesson, const ScenarioSource& source) {
    for (const char* profile : {"", "h100"}) {
      EXPECT_EQ(unmetExpectations(source, {Backend::Sim, needsSeveralGpus(source) ? "" : profile}),
                "")
          << lesson.name << ' ' << source.choices.variant << ' ' << profile;
    }
  });
}

// If this fails after a lesson's steps were changed, tools/record-lessons.sh records them anew.
TEST(Lessons, EachVariantHasARecordingOfItsOwnCallsInWhichItsExpectationsHold) {
  forEachVariant([](const Lesson& lesson, const ScenarioSource& source) {
    SCOPED_TRACE(lesson.name + ' ' + source.choices.variant);
    if (needsSeveralGpus(source)) {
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

TEST(Lessons, NoLessonOrExerciseHasAFault) {
  for (const std::vector<Lesson>& all : {listLessons(), listExercises()}) {
    ASSERT_GE(all.size(), 12);
    for (const Lesson& lesson : all) {
      EXPECT_THAT(faultsOf(lesson), IsEmpty());
    }
  }
}

TEST(Lessons, TheTopFindingIsOneThatTheVariantTeaches) {
  int teaching = 0;
  forEachVariant([&](const Lesson& lesson, const ScenarioSource& source) {
    const Scenario scenario = parseScenario(source.text, source.name);
    std::vector<std::string> taught;
    for (const Node& each :
         scenario.fields["variants"][source.choices.variant]["expect"].children) {
      taught.push_back(each["finding"].text);
    }
    std::erase(taught, "");
    if (taught.empty()) {
      return;
    }
    ++teaching;
    std::vector<Trace> runs;
    runs.push_back(wholeTrace(runScenario({source}, {Backend::Sim}).outcome));
    if (!needsSeveralGpus(source)) {
      runs.push_back(openTrace(lesson.recording(source.choices.variant)));
    }
    for (const Trace& run : runs) {
      EXPECT_THAT(taught, Contains(std::string(nameOf(analyse(run).findings.at(0).kind))))
          << lesson.name << ' ' << source.choices.variant << ' ' << provenance(run);
    }
  });
  EXPECT_GT(teaching, 30);
}

TEST(Lessons, EveryQuestionHasAnAnswerOnTheGpusThatStudentsHave) {
  forEachVariant([](const Lesson& lesson, const ScenarioSource& source) {
    for (const char* profile : {"t4", "a100", "l4", "rtx4090", "one-copy-engine"}) {
      if (lesson.name == "dependent-launch" || lesson.name == "green-contexts" ||
          lesson.name == "placed-together") {
        EXPECT_THAT(parseScenario(source.text, "").fields["about"].text,
                    HasSubstr("needs an H100"));
        continue;
      }
      EXPECT_NE(answerOn(profile, source), "")
          << lesson.name << ' ' << source.choices.variant << ' ' << profile;
    }
  });
}

TEST(Lessons, TheAnswerIsThatOfTheGpuThatRanIt) {
  const auto variant = [](const std::string& lesson, const std::string& name) {
    return ScenarioSource{lesson, readScenarioText(findScenarioFile(lesson)), {name}};
  };
  EXPECT_EQ(answerOn("h200", variant("copy-engines", "opposite")), "During the large upload");
  EXPECT_EQ(answerOn("one-copy-engine", variant("copy-engines", "opposite")),
            "After the large upload");
  EXPECT_EQ(answerOn("t4", variant("full-gpu", "narrow-blocks")), "In the last wave of big");
  EXPECT_EQ(answerOn("t4", variant("strided-copy", "narrow-rows")),
            "About as fast as a copy without gaps");
  // It takes 18 ms there, which is none of the choices.
  EXPECT_EQ(answerOn("one-queue", variant("hardware-queues", "eight-streams")), "");
}

TEST(Lessons, TheCallbackPuzzleUsesTheCallOfItsQuestion) {
  const std::string text = readScenarioText(findScenarioFile("callback-puzzle"));
  const Trace trace = wholeTrace(runScenario({{"", text}}, {Backend::Sim}).outcome);
  EXPECT_EQ(trace.strings[trace.calls[op(trace, "callback").call].name], "cudaStreamAddCallback");
  EXPECT_THAT(parseScenario(text, {}).fields["about"].text, HasSubstr("cudaStreamAddCallback"));
}

TEST(Lessons, TheGlossaryHasEveryTermThatAFindingLinksTo) {
  const std::vector<std::string> anchors = glossaryAnchors();
  const auto checkAll = [&]<class Kind>(Kind /*tag*/) {
    for (std::size_t kind = 0; kind < kEnumNames<Kind>.size(); ++kind) {
      for (const std::string_view term : termsFor(static_cast<Kind>(kind))) {
        EXPECT_THAT(anchors, Contains(anchorOf(term)));
      }
    }
  };
  checkAll(FindingKind());
  checkAll(ProblemKind());
}

TEST(CourseCheck, ASoundLessonHasNoFault) {
  EXPECT_THAT(faultsWith(R"yaml(  v:
    expect: [overlap: [a, my kernel]]
    choices: [x, y]
    answer: y
    explanation: "[1](op:a#0) [2](op:my%20kernel) [3](<op:my kernel>) [4](variant:v) `f[i](op:no)`
      [5](term:pinned-memory) [6](sweep:second=A,B) [7](https://example.com)")yaml"),
              IsEmpty());
}

TEST(CourseCheck, NamesEachFaultAndItsLine) {
  const auto link = [](const std::string& target) {
    return "  v: {explanation: '[see](" + target + ")'}";
  };
  for (const auto& [variants, fault] : std::vector<std::pair<std::string, std::string>>{
           {"  v: {choices: [Both, One], answer: both}", ":7: the answer 'both' of 'v' is not one"},
           {"  v: {choices: [x, y]}", "has choices, but no answer"},
           {"  v: {set: {second: A}, expect: [overlap: [a, my kernel]]}", "they never overlap"},
           {"  v: {expect: [slower_than: {variant: w}]}", "no variant is called 'w'"},
           {"  v: {choices: [x], answer: x, otherwise: {z: {expect: []}}}", "the answer 'z'"},
           {"  v: {choices: [x], answer: x, otherwise: {x: {expect: [serial: [a, b]]}}}",
            "no operation is labelled 'b'"},
           {"  v: {set: {secnd: A}}", "did you mean 'second'"},
           {link("op:a#1"), ":7: the link to op:a#1 is dead"},
           {link("variant:w"), "no variant is called 'w'"},
           {link("term:pined-memory"), "did you mean 'pinned-memory'"},
           {link("sweep:n=1,2"), "cannot set 'n'"},
           {link("sweep:second=A,Z"), "'Z'"},
           {link("notes.md"), "a link starts with"}}) {
    EXPECT_THAT(faultsWith(variants), ElementsAre(HasSubstr(fault))) << variants;
  }
  EXPECT_THAT(faultsWith("", "about: '[a](variant:v)'"), ElementsAre(HasSubstr(":8: the link")));
  EXPECT_THAT(faultsWith("", "goal: {faster_than: 5us}"), ElementsAre(HasSubstr("nobody can")));
  EXPECT_THAT(faultsWith("", "goal: {faster_than: 5ms}"), ElementsAre(HasSubstr("nothing to do")));
}

TEST(CourseCheck, FindsRecordingsThatWouldNotBeUsed) {
  const Folder folder;
  const Lesson lesson = readLesson(folder.with("mine.yaml", "steps: [sync]\nvariants: {v: {}}"));
  std::filesystem::create_directories(lesson.recording("v").parent_path());
  for (const char* variant : {"v", "w"}) {
    std::filesystem::copy_file(dataFile("every-step.sstrace"), lesson.recording(variant));
  }
  EXPECT_THAT(faultsOf(lesson), ElementsAre(HasSubstr("the steps have changed"),
                                            HasSubstr("no variant is called 'w'")));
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

TEST(Lessons, EachVariantAsksAndExplains) {
  forEachVariant([](const Lesson& /*lesson*/, const ScenarioSource& source) {
    const Scenario scenario = parseScenario(source.text, source.name);
    const Node& variant = scenario.fields["variants"][source.choices.variant];
    EXPECT_THAT(variant["choices"].children, SizeIs(Ge(2)));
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
