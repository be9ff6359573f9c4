#include <csignal>

#include "core/1_base/files.h"
#include "core/4_ingest/open_trace.h"
#include "core/7_session/run/command_name.h"
#include "tests/app/command_line.h"

namespace streamscope::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using testing::StartsWith;
using testing::UnorderedElementsAre;

class RecordCommand : public CommandLine {
 protected:
  void SetUp() override {
    if (!isPresent(installation::recorder())) {
      GTEST_SKIP() << "needs a build with CUDA";
    }
  }

  [[nodiscard]] Outcome recordShell(const std::string& script) const {
    return streamscope({"record", "-o", output, "--", "sh", "-c", script});
  }

  Folder results;
  std::string output = results / "run.sstrace";
};

TEST_F(RecordCommand, TheProgramKeepsItsStreamsAndGivesItsExitCode) {
  const Outcome result = recordShell("echo out; echo complaint >&2; exit 7");
  EXPECT_EQ(result.code, 7);
  EXPECT_EQ(result.out, "out\n");
  EXPECT_THAT(result.errors,
              AllOf(StartsWith("complaint\n"), HasSubstr("note: sh ended with exit code 7")));
}

TEST_F(RecordCommand, OptionsAfterTheProgramAreItsOwn) {
  const Outcome result = streamscope({"record", "-o", output, "sh", "-c", R"(printf '%s|' "$@")",
                                      "sh", "--delay", "a b", "[1,2]", "[]", "--", "-o"});
  EXPECT_EQ(result.code, 0) << result.errors;
  EXPECT_EQ(result.out, "--delay|a b|[1,2]|[]|--|-o|");
}

TEST_F(RecordCommand, SavesTheTraceAndThenDiesOfTheProgramsSignal) {
  for (const int signal : {SIGTERM, SIGKILL}) {
    const std::string number = std::to_string(signal);
    const Outcome result = recordShell("kill -" + number + " $$");
    EXPECT_EQ(result.code, -signal);
    EXPECT_THAT(result.errors, HasSubstr("note: sh was killed by signal " + number));
    EXPECT_EQ(openTrace(output).info.title, "sh");
    std::filesystem::remove(output);
  }
}

TEST_F(RecordCommand, AProgramWithNoCudaGivesAnEmptyTraceAndAHint) {
  const Outcome result = recordShell("true");
  EXPECT_EQ(result.code, 0);
  EXPECT_EQ(result.out, "");
  EXPECT_THAT(result.errors,
              AllOf(HasSubstr("Wrote " + output), HasSubstr("Did the program use a GPU"),
                    Not(HasSubstr("unexpectedly"))));
  EXPECT_TRUE(openTrace(output).ops.empty());
  EXPECT_THAT(results.list(), UnorderedElementsAre("run.sstrace"));
}

TEST_F(RecordCommand, AnEmptyRecordingReplacesNoFile) {
  std::ignore = results.with("run.sstrace", "kept");
  const Outcome result = recordShell("exit 1");
  EXPECT_EQ(result.code, 1);
  EXPECT_THAT(result.errors,
              AllOf(HasSubstr(output + " is left as it was"), Not(HasSubstr("Wrote"))));
  EXPECT_EQ(contentsOf(output), "kept");
  EXPECT_THAT(results.list(), UnorderedElementsAre("run.sstrace"));
}

TEST_F(RecordCommand, TheTraceNamesTheScriptAndNoOtherArgument) {
  streamscope({"record", "-o", output, "--", "sh", folder.with("train.sh", "true\n"), "secret"});
  EXPECT_EQ(openTrace(output).info.title, "sh train.sh");
}

TEST_F(RecordCommand, TheTraceIsNotNamedAfterAProgramsInput) {
  streamscope({"record", "-o", output, "--", "cat", folder.with("input.dat", "")});
  EXPECT_EQ(openTrace(output).info.title, "cat");
}

TEST(CommandName, IsTheProgramsWithWhatAnInterpreterOrALauncherRuns) {
  const Folder folder;
  const auto program = [&](std::string_view name) {
    std::string path = folder.with(name, "");
    std::filesystem::permissions(path, std::filesystem::perms::owner_all);
    return path;
  };
  const std::string solver = program("solver");
  program("python3");
  program("batch");
  const ScopedVariable path("PATH", folder / "");
  const std::string script = folder.with("train.py", "");
  const std::string data = folder.with("input.dat", "");
  const std::vector<std::pair<std::vector<std::string>, std::string>> cases{
      {{solver, data}, "solver"},
      {{solver, script}, "solver"},
      {{"./time2d", solver}, "time2d"},
      {{"/usr/bin/python3.12", "-u", "-W", "ignore", script, data}, "python3.12 train.py"},
      {{"python", "-m", "trainer", data}, "python trainer"},
      {{"python", "-m", "torch.distributed.run", "--nnodes", "1", script}, "python train.py"},
      {{"python", "-c", "secret", data}, "python"},
      {{"bash", "-lc", "secret", data}, "bash"},
      {{"bash", "-e", solver, data}, "bash solver"},
      {{"torchrun", "--nproc-per-node", "2", script, data}, "torchrun train.py"},
      {{"accelerate", "launch", "--config_file", data, script}, "accelerate train.py"},
      {{"mpirun.openmpi", "--hostfile", data, solver, script}, "mpirun.openmpi solver"},
      {{"srun", "-p", "batch", "-n", "2", "solver", data}, "srun solver"},
      {{"env", "TOKEN=secret", "python3", script, data}, "env train.py"},
      {{"mpirun", "--oversubscribe", "python3", "-c", "secret", script}, "mpirun python3"}};
  for (const auto& [command, title] : cases) {
    EXPECT_EQ(nameOfCommand(command).title(), title) << testing::PrintToString(command);
  }
}

TEST_F(RecordCommand, AMissingProgramIsNamedAndLeavesNothing) {
  const std::string missing = folder / "missing";
  expectOneError(streamscope({"record", "-o", output, "--", missing}), 2,
                 "cannot start " + missing + ": No such file");
  expectOneError(streamscope({"record", "-o", output}), 2, "PROGRAM is required");
  EXPECT_THAT(results.list(), IsEmpty());
}

TEST_F(RecordCommand, BadOptionsAreRefusedBeforeTheProgramStarts) {
  const auto expectRefusal = [&](std::vector<std::string> arguments, int code,
                                 const std::string& message) {
    SCOPED_TRACE(message);
    arguments.insert(arguments.begin(), "record");
    arguments.insert(arguments.end(), {"--", "sh", "-c", "echo started"});
    const Outcome result = streamscope(arguments);
    expectOneError(result, code, message);
    EXPECT_EQ(result.out, "");
    EXPECT_THAT(results.list(), IsEmpty());
  };
  expectRefusal({"-o", output, "--delay", "soon"}, 2, "--delay: ");
  expectRefusal({"-o", output, "--duration", "0s"}, 2, "--duration must be greater than 0");
  expectRefusal({"-o", output, "--gpu-onyl"}, 2, "--gpu-onyl");
  expectRefusal({"-o", results / "run.py"}, 2, "name it NAME.sstrace");
  expectRefusal({"-o", results / "missing/run.sstrace"}, 2, "cannot write");
}

TEST_F(RecordCommand, RefusesToJoinAnotherProfiler) {
  const ScopedVariable other("CUDA_INJECTION64_PATH", folder / "other.so");
  const Outcome result = recordShell("echo started");
  expectOneError(result, 2, "another profiler is attached");
  EXPECT_EQ(result.out, "");
}

TEST(CommandName, ARemoteTraceIsNamedAsALocalOneWouldBe) {
  for (const CommandName& name :
       {CommandName{"my solver", ""}, {"python", "my train.py"}, {"my python", "train.py"}}) {
    EXPECT_EQ(CommandName::ofTitle(name.title(), name.program).stem(), name.stem());
  }
}

}  // namespace
}  // namespace streamscope::test
