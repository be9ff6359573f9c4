#include "core/3_trace/distinct_names.h"
#include "core/3_trace/files/sstrace.h"
#include "tests/app/command_line.h"
#include "tests/support/trace_builder.h"

namespace streamscope::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

std::vector<std::string> apart(const std::vector<std::string_view>& names) {
  return distinctNames(names);
}

TEST(DistinctNames, KeepBriefTemplateArguments) {
  EXPECT_THAT(apart({"void fft<float, 0u>(float*)", "void lib::fft<float, 5u>(float*)", "fft"}),
              ElementsAre("fft<float, 0u>", "fft<float, 5u>", "fft"));
}

TEST(DistinctNames, TakeTheTellingWordsOfLongOnes) {
  EXPECT_THAT(
      apart(
          {"void each<4, lib::native::FillFunctor<float>, std::array<char*, 1ul>, lib::Cast>(int)",
           "void each<4, lib::native::FillFunctor<long>, std::array<char*, 1ul>, lib::Cast>(int)",
           "void each<2, lib::native::negate_kernel(lib::IteratorBase&)::{lambda()#2}>(int)"}),
      ElementsAre("each [FillFunctor, float]", "each [FillFunctor, long]", "each [negate_kernel]"));
}

TEST(DistinctNames, FallBackOnNamespacesParametersAndNumbers) {
  EXPECT_THAT(apart({"a::step(int)", "b::step(int)"}), ElementsAre("step [a]", "step [b]"));
  EXPECT_THAT(apart({"step(int)", "step(float)"}), ElementsAre("step [int]", "step [float]"));
  EXPECT_THAT(apart({"step(int*)", "step(int&)"}), ElementsAre("step", "step #2"));
}

TEST_F(CommandLine, NoTwoRowsOfTheKernelsHaveTheSameName) {
  const std::string stem(60, 'x');
  TraceBuilder builder;
  builder.trace.processes.add({.name = builder.trace.strings.intern("train")});
  const StreamId stream = builder.stream("A");
  Nanos time = 0;
  for (const std::string& name : std::vector<std::string>{
           "void cutlass::Kernel2<sgemm_nn>(Params)", "void cutlass::Kernel2<sgemm_nt>(Params)",
           "void alone<int>(int)", stem + "_a", stem + "_b"}) {
    builder.op(stream, name, {time, time + 10});
    time += 10;
  }
  saveTrace(builder.trace, folder / "train.sstrace");
  EXPECT_THAT(streamscope({"explain", folder / "train.sstrace", "--kernels"}).out,
              AllOf(HasSubstr("  Kernel2<sgemm_nn>\n"), HasSubstr("  Kernel2<sgemm_nt>\n"),
                    HasSubstr("  alone\n"), HasSubstr(stem + "_a\n"), HasSubstr(stem + "_b\n")));
}

}  // namespace
}  // namespace streamscope::test
