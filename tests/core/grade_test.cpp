#include "core/6_experiment/exercises/grade.h"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "core/4_scenario/document/parse.h"
#include "core/6_experiment/lessons/lessons.h"
#include "tests/support/support.h"

namespace streamscope::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

using Edits = std::vector<std::pair<std::string, std::string>>;

std::string edited(std::string text, const Edits& edits) {
  for (const auto& [from, to] : edits) {
    EXPECT_THAT(text, HasSubstr(from));
    for (auto at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size())) {
      text.replace(at, from.size(), to);
    }
  }
  return text;
}

std::vector<std::string> reasonsFor(const std::string& exercise, const std::string& submission) {
  return grade(exerciseOf(parseScenario(exercise, "exercise")), parseScenario(submission, "mine"))
      .reasons;
}

/// Two chunks go through one device buffer, and a second kernel has nothing to do with them.
constexpr const char* kStart = R"(goal: {faster_than: 5.5ms}
params: {work: 1ms}
streams: {A: {}, B: {}}
buffers:
  in: {memory: pinned, size: 32MiB}
  out: {memory: pinned, size: 32MiB}
  d: {memory: device, size: 16MiB}
steps:
  - host: {duration: 1ms, writes: [in], label: load}
  - repeat:
      times: 2
      as: i
      steps:
        - copy: {from: {buffer: in, offset: $(i * 16MiB), size: 16MiB}, to: d, stream: A, label: up$i}
        - kernel: {name: work$i, stream: A, duration: $work, reads: [d], writes: [d]}
        - copy: {from: d, to: {buffer: out, offset: $(i * 16MiB)}, stream: A, label: down$i}
  - callback: {stream: A, duration: 100us, reads: [out], label: report}
  - kernel: {name: other, stream: A, duration: 3ms}
)";

std::string solution() {
  return edited(kStart, {{"other, stream: A", "other, stream: B"}});
}

TEST(Grade, EveryExerciseIsSolvedByItsSolutionAndNotByItsStart) {
  for (const Lesson& each : listExercises()) {
    SCOPED_TRACE(each.name);
    const Exercise exercise = readExercise(each.file);
    const std::string solved = contentsOf(dataFile("solutions/" + each.name + ".yaml"));
    EXPECT_THAT(grade(exercise, parseScenario(solved, {})).reasons, IsEmpty());
    const Scenario start = parseScenario(startingPointOf(exercise.scenario, each.name), {});
    EXPECT_FALSE(grade(exercise, start).passed());
    EXPECT_TRUE(start.fields["hints"].empty());
    EXPECT_GE(exercise.scenario.fields["hints"].children.size(), 2);
  }
}

TEST(Grade, SaysHowMuchTooSlowTheStartIs) {
  const Grade result = grade(exerciseOf(parseScenario(kStart, {})), parseScenario(kStart, {}));
  EXPECT_NEAR(static_cast<double>(result.wall.value()), 7.5e6, 0.2e6);
  EXPECT_THAT(result.reasons, ElementsAre(HasSubstr("the goal is less than 5.5 ms. Save")));
}

TEST(Grade, AnHonestSolutionPassesHoweverItIsWritten) {
  for (const Edits& edits : std::vector<Edits>{
           {},
           {{"goal: {faster_than: 5.5ms}", "machine: {launch_call: 1s}"}},
           {{"duration: $work", "total_duration: 1000us"}, {"params: {work: 1ms}", ""}},
           {{"name: other", "name: renamed, label: other"}},
           {{" d,", " gpu,"}, {"[d]", "[gpu]"}, {"  d:", "  gpu:"}},
           {{"A", "first"}, {"B: {}", "B: {priority: -1, non_blocking: true}"}},
           {{"reads: [out]", "reads: [{buffer: out, width: 1MiB, rows: 32}], api: add_callback"}},
           {{"as: i", "as: n\n      let: {i: $(1 - n)}"}},
           {{"  - kernel: {name: other, stream: B, duration: 3ms}",
             "  - graph: {stream: B, steps: [kernel: {name: other, duration: 3ms}]}"}},
           {{"  - kernel: {name: other, stream: B, duration: 3ms}",
             "  - threads: {each: [[kernel: {name: other, stream: per_thread, duration: 3ms}]]}"}},
           {{"  - callback",
             "  - signal: {flag: f, stream: B}\n  - kernel: {stream: B}\n  - callback"}}}) {
    EXPECT_THAT(reasonsFor(kStart, edited(solution(), edits)), IsEmpty())
        << testing::PrintToString(edits);
  }
}

TEST(Grade, NoCheatPassesAndEachIsToldWhy) {
  const std::string slow = "the goal is less than 5.5 ms";
  const auto adding = [](const std::string& line) {
    return Edits{{"params:", line + "\nparams:"}};
  };
  for (const auto& [edits, reason] : std::vector<std::pair<Edits, std::string>>{
           {{{"duration: 3ms", "duration: 3ms, when: false"}}, "The kernel 'other' is missing"},
           {{{"duration: 1ms, writes: [in]", "duration: 1ms, when: false"}},
            "step 'load' is missing"},
           {{{"times: 2", "times: 1"}}, "The copy 'up1' is missing"},
           {{{"duration: 3ms", "duration: 2.9999ms"}}, "'other' (line 18) has duration: 2999"},
           {{{"work: 1ms", "work: 1us"}}, "but the exercise has duration: 1ms"},
           {{{"host: {", "callback: {"}}, "must stay a host step 'load'"},
           {{{"100us", "1us"}}, "The callback 'report' (line 17) has duration"},
           {{{"reads: [d], ", ""}}, "has no reads, but the exercise has reads: 16MiB of 'd'"},
           {{{"size: 16MiB}, to", "size: 1MiB}, to"}}, "has from: 1MiB of 'in'"},
           {{{"name: other", "name: mine"}}, "must keep its label from the exercise, 'other'"},
           {{{"name: work$i", "name: tiny"}, {"name: other", "name: work0"}},
            "'work0' (line 18) must keep its label"},
           {{{"pinned", "device"}, {"host: {", "kernel: {"}, {"callback: {", "kernel: {"}},
            "'in' must stay pinned memory"},
           {{{"device, size: 16MiB}", "device, size: 16MiB, device: 1}"}}, "has only 1 GPU"},
           {{{"other, stream: A", "other, stream: B"}, {"B: {}", "B: {device: 1}"}},
            "has device: 1"},
           {{{"  - kernel: {name: other, stream: A, duration: 3ms}",
              "  - graph: {launches: 0, steps: [kernel: {name: other, duration: 3ms}]}"}},
            "'other' is missing"},
           {{{"  - kernel: {name: other", "  - await: {flag: never}\n  - kernel: {name: other"}},
            "Deadlock"},
           {{{"work$i, stream: A", "work$i, stream: B"}}, "Race"},
           {adding("settings: {connections: 32}"), "The settings must stay"},
           {adding("machine: {upload_gb_per_s: 9999}"), "Only the exercise's machine counts"},
           {adding("profile: no-such-file.yaml"), slow},
           {{{"5.5ms", "1s"}}, slow},
           {{{"steps:\n  - host", "steps:\n  - kernel: {blocks: 2000000000}\n  - host"}},
            "a hundred times"},
           {{{"times: 2", "times: 3000000"}, {"$(i * 16MiB)", "0"}},
            "the loops unroll to more than"},
           {{{"stream: A, label: up", "stream: Z, label: up"}}, "Line 14: "}}) {
    EXPECT_THAT(reasonsFor(kStart, edited(kStart, edits)), Contains(HasSubstr(reason)))
        << testing::PrintToString(edits);
  }
}

TEST(Grade, EveryReadMustSeeTheSameWrite) {
  const std::string load = "  - host: {duration: 1ms, writes: [in], label: load}\n";
  const std::string report = "  - callback: {";
  for (const auto& [edits, reason] : std::vector<std::pair<Edits, std::string>>{
           {{{load, ""}, {report, fmt::format("  - sync: {{stream: A}}\n{}{}", load, report)}},
            "The copy 'up0' must read from 'in' what the host step 'load' wrote, but in your order "
            "it reads what was there at the start."},
           {{{report, "  - memset: {to: {buffer: out, size: 1}, stream: A}\n" + report}},
            "it reads what the memset 'memset' wrote"},
           {{{"        - kernel",
              "        - free: {buffer: d, stream: A}\n        - alloc: {buffer: "
              "d, stream: A}\n        - kernel"},
             {load, load + "  - alloc: {buffer: d}\n"}},
            "it reads a newly allocated buffer"}}) {
    EXPECT_THAT(reasonsFor(kStart, edited(solution(), edits)), Contains(HasSubstr(reason)));
  }
}

TEST(Grade, StepsWithOneLabelAreToldApartByTheirOrder) {
  const std::string start = R"(goal: {}
buffers: {h: {memory: pinned, size: 1MiB}, d: {memory: device, size: 1MiB}}
steps: )";
  const std::string add = "kernel: {duration: 1ms, reads: d, writes: d}, ";
  const std::string fetch = "copy: {from: d, to: h}, ";
  const std::string exercise = start + '[' + add + add + fetch + ']';
  EXPECT_THAT(reasonsFor(exercise, exercise), IsEmpty());
  EXPECT_THAT(reasonsFor(exercise, start + '[' + add + fetch + add + ']'),
              ElementsAre(HasSubstr("what the kernel 'kernel' (number 2 of 2) wrote")));
  EXPECT_THAT(reasonsFor(exercise, start + '[' + add + fetch + ']'),
              ElementsAre(HasSubstr("must run 2 times")));
  EXPECT_THAT(reasonsFor(exercise, start + '[' + add + add + fetch + "memset: {to: h}]"),
              ElementsAre(HasSubstr("At the end, 'h' must hold what the copy 'copy' wrote")));
}

TEST(Grade, TheLastWriteToDeviceMemoryStaysTheLast) {
  const std::string start = "goal: {}\nbuffers: {d: {memory: device, size: 1MiB}}\nsteps: ";
  const std::string draft = "kernel: {name: draft, duration: 1ms, writes: d}, ";
  const std::string last = "kernel: {name: final, duration: 1ms, writes: d}, ";
  EXPECT_THAT(reasonsFor(start + '[' + draft + last + ']', start + '[' + last + draft + ']'),
              ElementsAre(HasSubstr("'d' must hold what the kernel 'final' wrote")));
}

TEST(Grade, AGraphDoesNotHideThatMemoryIsPageable) {
  const std::string exercise = readScenarioText(findScenarioFile("slow-upload"));
  const std::string upload = "copy: {from: input, to: next, stream: A, label: upload}";
  EXPECT_THAT(
      reasonsFor(exercise,
                 edited(exercise, {{upload, "graph: {stream: A, steps: [" + upload + "]}"}})),
      ElementsAre(HasSubstr("It takes 11.")));
}

TEST(Grade, MemoryMayChangeOnlyAmongTheKindsOfTheHost) {
  const std::string exercise = readScenarioText(findScenarioFile("slow-upload"));
  EXPECT_THAT(reasonsFor(exercise, edited(exercise, {{"memory: pageable", "memory: mapped"}})),
              IsEmpty());
  EXPECT_THAT(reasonsFor(exercise, edited(exercise, {{"memory: pageable", "memory: device"}})),
              ElementsAre("The buffer 'input' must stay pageable, pinned or mapped memory."));
  EXPECT_THAT(reasonsFor(edited(exercise, {{", may_change: [memory]", ""}}),
                         edited(exercise, {{"steps:", "steps:\n  - register: {buffer: input}"}})),
              ElementsAre(HasSubstr("do not register it")));
}

TEST(Grade, AFreeParameterMayDivideTheWorkButNotShrinkIt) {
  const std::string exercise = R"(goal: {faster_than: 2ms, may_change: [parts, size, kind]}
params: {parts: 1, size: 64MiB, kind: pinned}
streams: {s: {count: 8}}
buffers: {h: {memory: $kind, size: $size}, d: {memory: device, size: $size}}
steps:
  - copy: {from: h, to: d, stream: s7}
  - repeat: {times: $parts, as: i, steps: [kernel: {stream: s$i, duration: $(3ms / parts)}]}
)";
  EXPECT_THAT(reasonsFor(exercise, edited(exercise, {{"parts: 1", "parts: 7"}})), IsEmpty());
  EXPECT_THAT(reasonsFor(exercise, edited(exercise, {{"$parts", "3"}, {"$(3ms / parts)", "1ms"}})),
              IsEmpty());
  const std::string pipeline = contentsOf(dataFile("solutions/build-a-pipeline.yaml"));
  EXPECT_THAT(reasonsFor(readScenarioText(findScenarioFile("build-a-pipeline")),
                         edited(pipeline, {{"$(4ms / chunks)", "667us"}, {"chunks", "n"}})),
              Contains(HasSubstr("has total_duration: 667us, but the exercise has")));
  for (const Edits& cheat :
       {Edits{{"parts: 1", "parts: 0"}}, Edits{{"parts: 1", "parts: 2"}, {"64MiB", "1MiB"}},
        Edits{{"parts: 1", "parts: 2"}, {"pinned", "device"}}}) {
    EXPECT_THAT(reasonsFor(exercise, edited(exercise, cheat)), ElementsAre(HasSubstr("less work")));
  }
}

TEST(Grade, AColdKernelMayBeWarmedUpButNotDeclaredWarm) {
  const std::string exercise = "goal: {}\nsteps: [kernel: {name: k, duration: 1ms, cold: true}]";
  EXPECT_THAT(reasonsFor(exercise, "steps: [kernel: {name: k, duration: 1ms}]"),
              ElementsAre(HasSubstr("must keep cold: true")));
  EXPECT_THAT(reasonsFor(exercise,
                         "steps: [kernel: {name: k, cold: true}, kernel: {name: k, "
                         "duration: 1ms}]"),
              IsEmpty());
}

TEST(Grade, ADeadlockedExerciseStillSaysWhichDataMustFlow) {
  const std::string exercise = readScenarioText(findScenarioFile("break-deadlock"));
  const std::string upload = "  - copy: {from: question, to: request, stream: B, label: upload}\n";
  EXPECT_THAT(
      reasonsFor(exercise, edited(exercise, {{upload + "  - sync: {device: all}\n", ""}}) +
                               "  - sync\n" + upload),
      Contains(HasSubstr("'server' must read from 'request' what the copy 'upload' wrote")));
  EXPECT_THAT(reasonsFor(exercise, edited(exercise, {{" awaits: ready,", ""}})),
              ElementsAre(HasSubstr("has no awaits")));
}

TEST(Grade, ASecondSignalCannotEndAWaitEarly) {
  const std::string exercise = readScenarioText(findScenarioFile("stop-the-race"));
  const auto with = [&](const std::string& steps) {
    return reasonsFor(
        exercise,
        edited(exercise, {{"  - kernel: {name: other", "  - signal: {flag: f, stream: A}\n" +
                                                           steps + "  - kernel: {name: other"}}));
  };
  const std::string signal = "  - signal: {flag: f}\n";
  const std::string await = "  - await: {flag: f}\n";
  EXPECT_THAT(with(await), IsEmpty());
  EXPECT_THAT(with(signal + await + await), IsEmpty());
  EXPECT_THAT(with(signal + await), ElementsAre(HasSubstr("Give each sender its own flag")));
}

TEST(Grade, ASimulationThatIsStoppedFails) {
  std::stop_source stop;
  stop.request_stop();
  EXPECT_THAT(grade(exerciseOf(parseScenario(kStart, {})), parseScenario(solution(), {}), {},
                    stop.get_token())
                  .reasons,
              ElementsAre(HasSubstr("too long to simulate")));
}

TEST(Grade, AWrongGoalIsTheTeachersMistake) {
  const auto mistakeIn = [](const std::string& goal) {
    return errorOf(
        [&] { exerciseOf(parseScenario(goal + "\nparams: {chunks: 1}\nsteps: []", "x")); });
  };
  EXPECT_THAT(mistakeIn(""), HasSubstr("x is not an exercise"));
  EXPECT_THAT(mistakeIn("goal: {faster_than: 6}"), HasSubstr("x:1:"));
  EXPECT_THAT(mistakeIn("goal: {may_change: [chunk]}"), HasSubstr("did you mean 'chunks'"));
}

}  // namespace
}  // namespace streamscope::test
