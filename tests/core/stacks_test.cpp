// Stacks in a trace: whose code a frame is, and how stacks survive imports and exports.

#include <gmock/gmock.h>

#include "core/3_trace/excerpt.h"
#include "core/3_trace/sites.h"
#include "core/3_trace/validate.h"
#include "core/4_ingest/stacks/authors.h"
#include "core/6_experiment/export/export.h"
#include "tests/support/made_up_program.h"
#include "tests/support/packing.h"

namespace streamscope::test {
namespace {

TEST(Stacks, OnlyTheUsersFilesAreTheUsers) {
  const auto inPython = [](std::string_view file) {
    return authorOf(FrameLanguage::Python, "f", file, 1);
  };
  for (const char* file :
       {"train.py", "/usr/src/app/train.py", "/opt/torch/work/model.py", "models/torch/net.py",
        "utils.py", "<string>", "/tmp/ipykernel_7/1.py"}) {
    EXPECT_EQ(inPython(file), Author::User) << file;
  }
  for (const char* file : {"/venv/lib/python3.12/site-packages/any/thing.py", "torch/nn/module.py",
                           "/usr/lib/python3.11/queue.py", "threading.py", "<frozen os>", "",
                           "/tmp/torchinductor_me/ab/c.py"}) {
    EXPECT_EQ(inPython(file), Author::Library) << file;
  }
  const auto native = [](std::string_view function, std::string_view file, std::uint32_t line) {
    return authorOf(FrameLanguage::Native, function, file, line);
  };
  EXPECT_EQ(native("solve(std::vector<int>&)", "/work/solver", 0), Author::User);
  EXPECT_EQ(native("(anonymous namespace)::step()", "/work/libcustom.so", 0), Author::User);
  EXPECT_EQ(native("_helper", "/work/libcuda_tools.cu", 4), Author::User);
  EXPECT_EQ(native("cudaMemcpyAsync", "/work/solver", 0), Author::Library);
  EXPECT_EQ(native("void std::this_thread::sleep_for<long>(int)", "/work/solver", 0),
            Author::Library);
  EXPECT_EQ(native("sleep_for", "/usr/include/c++/13/bits/this_thread_sleep.h", 80),
            Author::Library);
  EXPECT_TRUE(isKernelWrapper("saxpy", "__device_stub__Z5saxpyPf"));
  EXPECT_FALSE(isKernelWrapper("run", "__device_stub__Z9run_saxpyPf"));
}

TEST(Stacks, NameNoHomeFolder) {
  const ScopedVariable home("HOME", "/scratch/people/kim/");
  EXPECT_EQ(withoutHome("/scratch/people/kim/a/b.py"), "~/a/b.py");
  EXPECT_EQ(withoutHome("/scratch/people/kimi/b.py"), "/scratch/people/kimi/b.py");
  for (const char* path :
       {"/home/lee/b.py", "/gpfs/home/lee/b.py", "/Users/lee/b.py", "/root/b.py"}) {
    EXPECT_EQ(withoutHome(path), "~/b.py");
  }
  EXPECT_EQ(withoutHome("/app/users/views/b.py"), "/app/users/views/b.py");
}

TEST(Stacks, SurviveEveryExportAndAnExcerptKeepsOnlyItsOwn) {
  MadeUpProgram program;
  program.python("/home/lee/secret.py(3): prepare", [&] { program.kernel("first", 10); });
  program.work(5000);
  program.python("/home/lee/train.py(8): step", [&] {
    program.kernel("second", 10);
    program.work(2000);
    program.kernel("third", 10);
  });
  const AnalysedTrace run = program.analysed();
  ASSERT_FALSE(run.trace.samples.empty());
  const Folder folder;
  for (const char* name : {"copy.json", "copy.sstrace"}) {
    exportData(run.trace, {}, folder / name);
    EXPECT_EQ(dump(openTrace(folder / name)), dump(run.trace));
  }
  EXPECT_THAT(
      contentsOf(folder / "copy.json"),
      testing::AllOf(testing::HasSubstr("~/train.py"), testing::Not(testing::HasSubstr("lee"))));

  const Trace part = excerpt(run.trace, {4 * kMillisecond, 9 * kMillisecond}).trace;
  EXPECT_EQ(findInconsistency(part), "");
  ASSERT_EQ(part.frames.size(), 1);
  EXPECT_EQ(describeFrame(part, part.calls[CallId(0)].stack), "train.py:8 in step");
}

/// One launch with a native call chain, and a mark whose payload is `python`.
Trace nsightWithBacktraces(std::string_view python) {
  const Folder folder;
  return openTrace(folder.with("report.sqlite", database(fmt::format(R"(
    CREATE TABLE StringIds (id, value);
    INSERT INTO StringIds VALUES (1, 'cudaLaunchKernel'), (2, 'scale(float*)'), (3, 'solve()'),
      (4, '/work/libsolver.so'), (5, '_PyEval_EvalFrameDefault'), (6, '/usr/bin/python3.12'),
      (7, 'step'), (8, '/work/train.py');
    CREATE TABLE CUPTI_ACTIVITY_KIND_RUNTIME (start, end, globalTid, correlationId, nameId, callchainId);
    INSERT INTO CUPTI_ACTIVITY_KIND_RUNTIME VALUES (100, 900, 16777217, 5, 1, 3), (110, 890, 16777217, 5, 1, NULL);
    CREATE TABLE CUPTI_ACTIVITY_KIND_KERNEL (start, end, globalPid, streamId, correlationId, demangledName);
    INSERT INTO CUPTI_ACTIVITY_KIND_KERNEL VALUES (1000, 2000, 16777216, 7, 5, 2);
    CREATE TABLE CUDA_CALLCHAINS (id, stackDepth, symbol, module);
    INSERT INTO CUDA_CALLCHAINS VALUES (3, 2, 3, 4), (3, 0, 1, 4), (3, 1, 2, 4), (3, 3, 5, 6);
    CREATE TABLE NVTX_EVENTS (start, end, eventType, globalTid, text, jsonText);
    INSERT INTO NVTX_EVENTS VALUES (1, NULL, 75, 16777217, 'Python Backtrace on CUDA', NULL),
      (100, NULL, 34, 16777217, NULL, '{}');)",
                                                                     python))));
}

std::vector<std::string> stackOfOnlyCall(const Trace& trace) {
  std::vector<std::string> frames;
  for (const FrameId id : framesOf(trace, trace.calls[CallId(0)].stack)) {
    frames.push_back((trace.frames[id].author == Author::User ? "user: " : "") +
                     describeFrame(trace, id));
  }
  return frames;
}

TEST(Stacks, NsightsCallChainsGoUnderItsPythonFrames) {
  const Trace trace = nsightWithBacktraces(
      R"({"Python Backtrace on CUDA": {"Frames": [{"Function": 7, "File": 8, "Line": 41}]}})");
  EXPECT_THAT(stackOfOnlyCall(trace),
              testing::ElementsAre("libsolver.so in cudaLaunchKernel", "libsolver.so in scale",
                                   "user: libsolver.so in solve", "user: train.py:41 in step"));
  EXPECT_TRUE(trace.ranges.empty());
}

TEST(Stacks, AnExportWithoutItsPythonFramesSaysHowToKeepThem) {
  const Trace trace = nsightWithBacktraces("");
  EXPECT_EQ(stackOfOnlyCall(trace).back(), "python3.12 in _PyEval_EvalFrameDefault");
  EXPECT_THAT(textsOf(trace.info.warnings),
              testing::Contains(testing::HasSubstr("--include-json")));
  for (const char* odd : {R"({"a": {"Frames": 3}})", R"([{"Frames": []}])", R"({"Frames": [)",
                          R"({"a": {"Frames": [1, {"Line": -1, "File": "x"}]}})"}) {
    EXPECT_EQ(findInconsistency(nsightWithBacktraces(odd)), "") << odd;
  }
}

}  // namespace
}  // namespace streamscope::test
