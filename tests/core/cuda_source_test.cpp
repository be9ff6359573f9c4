#include "core/4_scenario/codegen/cuda_source.h"

#include <algorithm>

#include <gmock/gmock.h>

#include "bench/accuracy/random_scenario.h"
#include "core/4_scenario/codegen/roll_up.h"
#include "core/4_scenario/expand/expand.h"
#include "core/6_experiment/lessons/lessons.h"
#include "tests/support/support.h"

namespace streamscope::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

std::string sourceOf(const std::string& scenario) {
  return cudaSourceOf({"test", scenario}).text;
}

std::string rolled(const std::vector<int>& numbers) {
  std::vector<codegen::Code> statements;
  statements.reserve(numbers.size());
  for (const int number : numbers) {
    statements.push_back(codegen::code("f($);\n", codegen::plain(number)));
  }
  return codegen::rolledUp(statements).render();
}

TEST(CudaSource, RepeatsBecomeLoopsOnlyAsFarAsTheirNumbersAllow) {
  EXPECT_EQ(rolled({9, 7, 5, 4}), "for (size_t i = 0; i < 3; ++i) {\n  f(9 - i * 2);\n}\nf(4);\n");
  EXPECT_EQ(rolled({7, 5, 6, 7, 5}),
            "for (size_t i = 0; i < 5; ++i) {\n  f(5 + (i + 2) % 3);\n}\n");
  EXPECT_EQ(rolled({1, 2, 4, 8}), "f(1);\nf(2);\nf(4);\nf(8);\n");
}

TEST(CudaSource, AMillionCallsStayAFewReadableLines) {
  const std::string text = sourceOf(R"(
streams: {s: {count: 3}}
buffers: {h: {memory: pinned, size: 500MiB}, d: {memory: device, size: 1MiB, count: 500}}
steps:
  - repeat:
      times: 1000
      steps:
        - repeat:
            times: 500
            as: i
            steps:
              - copy: {from: {buffer: h, offset: $(i * 1MiB), size: 1MiB}, to: d$i, stream: s$(i % 3), label: upload$i}
              - kernel: {name: work$i, stream: s$(i % 3), duration: 1.5ms})");
  EXPECT_THAT(text, HasSubstr(R"(
  for (size_t j = 0; j < 1000; ++j) {
    for (size_t i = 0; i < 500; ++i) {
      // upload
      CHECK(cudaMemcpyAsync(d_d[i], h_h + i * MiB, MiB, cudaMemcpyDefault, stream_s[i % 3]));
      kernel_work<<<1, 128, 0, stream_s[i % 3]>>>(1500 * us);
      CHECK(cudaGetLastError());
    }
  }
)"));
  EXPECT_LT(std::ranges::count(text, '\n'), 110);
  EXPECT_THAT(text, Not(HasSubstr("Region")));
}

TEST(CudaSource, ItsProblemsAreSaidAtTheTop) {
  EXPECT_THAT(sourceOf("steps: [await: {flag: go}]"),
              HasSubstr("// This program has a problem (deadlock)"));
}

constexpr const char* kOddNames = R"(
title: "ends in \\\n#error title"
settings: {default_stream: per_thread}
streams: {"int": {}, "a b": {}, "a-b": {device: 1}, "é": {}, "x007": {}}
buffers: {"1": {memory: pinned, size: 8}, "errno": {memory: device, size: 8, device: 1}, "p": {memory: pageable, size: 64}}
steps:
  - kernel: {name: "main(); }", stream: "a-b", shared_memory: 64KiB, cold: true}
  - copy: {from: "1", to: errno, sync: true, label: "x\\"}
  - callback: {stream: "é", api: add_callback, label: "*/\n#error label {"}
  - host: {reads: [{buffer: p, width: 2, rows: 4, pitch: 8}], writes: ["1"]}
  - timer: {name: "\"); %s%n \\", steps: [record: {event: "$$", stream: "int"}]})";

TEST(CudaSource, NamesStayText) {
  EXPECT_THAT(sourceOf(kOddNames), AllOf(Not(HasSubstr("\n#error")), Not(HasSubstr("\\\n  CHECK")),
                                         Not(HasSubstr("%n"))));
}

#ifdef NVCC
void expectCompiles(const ScenarioSource& scenario) {
  const Folder folder;
  const Outcome nvcc = runProgram(
      NVCC, {"-Werror=all-warnings", "-Xcompiler=-Wall,-Werror", "-o", folder / "program",
             folder.with("program.cu", cudaSourceOf(scenario).text)});
  EXPECT_EQ(nvcc.code, 0) << scenario.name << "\n" << nvcc.errors;
}

TEST(CudaSourceCompiles, TheWholeLanguage) {
  expectCompiles({"whole", contentsOf(dataFile("whole-language.yaml"))});
  expectCompiles({"newer", contentsOf(dataFile("newer-features.yaml"))});
  expectCompiles({"odd names and two GPUs", kOddNames});
  expectCompiles({"nothing", "steps: []"});
}

TEST(CudaSourceCompiles, TheLessons) {
  for (const Lesson& lesson : listLessons()) {
    const ScenarioSource source{lesson.name, contentsOf(lesson.file)};
    if (!isSimulatedOnly(expand(source))) {
      expectCompiles(source);
    }
  }
}

TEST(CudaSourceCompiles, RandomScenarios) {
  for (std::uint64_t seed = 0; seed < kEnumNames<accuracy::Family>.size(); ++seed) {
    expectCompiles(accuracy::randomScenario(seed));
  }
}
#endif

}  // namespace
}  // namespace streamscope::test
