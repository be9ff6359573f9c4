#include "core/4_scenario/codegen/cuda_source.h"

#include <algorithm>

#include <fmt/core.h>
#include <snippets_generated.h>

#include "core/1_base/text.h"
#include "core/4_scenario/check/check.h"
#include "core/4_scenario/codegen/set_up.h"
#include "core/4_scenario/document/parse.h"
#include "core/4_scenario/expand/expand.h"
#include "core/4_scenario/profile/profile_file.h"
#include "core/4_scenario/traces/scenario_info.h"

namespace streamscope {
namespace {

using namespace codegen;

/// A paragraph as `//` lines of at most about 100 columns.
std::string comment(std::string_view paragraph) {
  constexpr std::size_t kWidth = 97;
  const std::string safe = commentText(paragraph);
  std::string lines;
  for (std::string_view rest = safe; !rest.empty();) {
    const std::size_t space =
        rest.size() <= kWidth ? std::string_view::npos : rest.rfind(' ', kWidth);
    lines += fmt::format("// {}\n", rest.substr(0, space));
    rest = space == std::string_view::npos ? "" : rest.substr(space + 1);
  }
  return lines;
}

std::string preamble(const Scenario& scenario, const ScenarioSource& source,
                     const std::vector<Problem>& problems) {
  std::string text = comment(heading(scenario, source));
  text +=
      "//\n"
      "// Written by Streamscope. It makes the scenario's calls twice, once to warm up and once "
      "timed.\n"
      "//\n"
      "//   nvcc -O2 -arch=native -maxrregcount=32 -o program program.cu && ./program\n";
  for (const Problem& problem : problems) {
    text += "//\n" + comment(fmt::format("This program has a problem ({}). In the scenario: {} {}",
                                         nameOf(problem.kind), problem.message, problem.fix));
  }
  return text;
}

/// The headers and helpers that `code` uses.
std::string support(std::string_view code) {
  std::string helpers = snippets::kCheck;
  const auto add = [&](std::string_view snippet, std::initializer_list<std::string_view> words) {
    if (std::ranges::any_of(words, [&](std::string_view word) { return contains(code, word); })) {
      helpers += snippet;
    }
  };
  add(snippets::kClock, {"holdFor("});
  add(snippets::kHold, {"holdFor("});
  add(snippets::kWaves, {"wavesOf("});
  add(snippets::kRegions, {"Region "});
  add(snippets::kFlags, {"Flag*"});
  add(snippets::kRelay, {"awaitByRelay("});
  add(snippets::kDependent, {"triggerDependents(", "waitForPrimary("});
  add(snippets::kLaunch, {"launchWith("});
  add(snippets::kDriver, {"waitForValue(", "writeValue(", "SmGroups "});
  add(snippets::kValues, {"waitForValue(", "writeValue("});
  add(snippets::kGreen, {"SmGroups "});
  add(snippets::kBatch, {"CopyBatch "});
  add(snippets::kPoll, {"pollUntilDone("});
  add(snippets::kCallback, {"busyFor(", "busyHostFunc", "busyCallback"});
  add(snippets::kPace, {"workOn("});
  add(snippets::kPageable, {"allocatePageable("});
  add(snippets::kEvict, {"evictFromCaches("});
  add(snippets::kRows, {"copyRows("});
  add(snippets::kPrefetch, {"prefetch("});
  add(snippets::kPersist, {"keepInL2("});
  add(snippets::kWorker, {"Worker "});
  add(snippets::kStopwatch, {"Stopwatch "});

  std::string headers = "\n";
  using Header = std::pair<std::string_view, std::string_view>;
  for (const auto& [header, word] : {Header{"algorithm", "std::min"},
                                     {"atomic", "std::atomic"},
                                     {"chrono", "std::chrono"},
                                     {"cstdio", "printf"},
                                     {"cstdlib", "std::_Exit"},
                                     {"cstring", "std::mem"},
                                     {"functional", "std::function"},
                                     {"thread", "std::thread"},
                                     {"type_traits", "std::common_type"},
                                     {"vector", "std::vector"}}) {
    if (contains(code, word) || contains(helpers, word)) {
      headers += fmt::format("#include <{}>\n", header);
    }
  }
  return headers + "\n#include <cuda_runtime.h>\n" + helpers;
}

std::string globals(const Program& program, const Identifiers& names, const Statements& statements,
                    const KernelFunctions& kernels) {
  std::string text = names.declarations();
  if (program.threads.size() > 1) {
    text += fmt::format("Worker workers[{}];\n", program.threads.size() - 1);
  }
  if (!program.graphs.empty()) {
    const CapturePlan& plan = statements.capturePlan();
    text += fmt::format(
        "cudaGraphExec_t graphs[{}];\ncudaStream_t lanes[{}];  // Graphs are captured on these.\n",
        program.graphs.size(), plan.lanes.size());
    text += plan.marks.empty() ? "" : fmt::format("cudaEvent_t marks[{}];\n", plan.marks.size());
  }
  if (!program.greenContexts.empty()) {
    text += fmt::format("CUgreenCtx greenContexts[{}];\n", program.greenContexts.size());
  }
  if (kernels.countsBlocks()) {
    text += fmt::format(
        "unsigned* blocksDone[{}];  // On each GPU, the counters of kernels that signal or "
        "relay.\n",
        program.devices);
  }
  if (coldLaunches(program) > 0) {
    text += "bool warmingUp = true;\n";
  }
  for (const std::string& call : statements.perThreadCalls()) {
    text += fmt::format(
        "extern \"C\" decltype({0}) {0}_ptds;  // {0} under --default-stream per-thread.\n", call);
  }
  return text.empty() ? text : "\n" + text;
}

Code mainFunction(const Program& program, const Identifiers& names, bool resets) {
  Code text = code(
      "\nint main() {\n// CUDA reads these when it "
      "starts.\nsetenv(\"CUDA_DEVICE_MAX_CONNECTIONS\", \"$\", 1);\n"
      "setenv(\"CUDA_LAUNCH_BLOCKING\", \"$\", 1);\n",
      plain(program.settings.connections), plain(program.settings.launchBlocking));
  const bool cold = coldLaunches(program) > 0;
  text += code(
      "$setUp();\nrun();\n$$\nconst Clock::time_point start = Clock::now();\nrun();\n"
      "std::printf(\"wall time: %.3f ms\\n\", nanosecondsSince(start) / ms);\n",
      cold ? "setenv(\"CUDA_MODULE_LOADING\", \"LAZY\", 1);\n" : "", resets ? "reset();\n" : "",
      cold ? "warmingUp = false;\n" : "");
  for (const std::string& timer : names.timers()) {
    text += code("$.print($);\n", names.stopwatch(timer), stringLiteral(timer));
  }
  return text += "}\n";
}

}  // namespace

CudaSource cudaSourceOf(const ScenarioSource& source) {
  const Scenario scenario = parseScenario(source.text, source.name);
  const Program program = expand(scenario, source.choices);
  refuseIfSimulatedOnly(program, "this scenario cannot be written as a CUDA program");
  CudaSource result{.problems =
                        findProblems(scenario, program, loadProfile(std::string(kDefaultProfile)))};

  Identifiers names(program);
  KernelFunctions kernels(program, names);
  Statements statements(program, names, kernels);
  const Code run = statements.run();
  const Code undo = reset(program, names, statements);
  Code functions;
  if (!program.graphs.empty()) {
    functions = code("\nvoid captureGraphs() {\n$}\n", captureGraphs(program, statements));
  }
  functions += code("\nvoid setUp() {\n$}\n$\n$}\n", setUp(program, names, statements, kernels),
                    std::string(kRunFunction), run);
  if (!undo.empty()) {
    functions += code("\n// Undoes what a run did.\nvoid reset() {\n$}\n", undo);
  }
  functions += mainFunction(program, names, !undo.empty());

  const std::string declarations =
      kernels.definitions() + globals(program, names, statements, kernels);
  const std::string body = functions.render();
  result.text =
      preamble(scenario, source, result.problems) + support(declarations + body) + declarations;
  result.origins = (Code(result.text) += functions).origins();
  result.text += body;
  return result;
}

bool isCudaSourceName(const std::filesystem::path& path) {
  return sameIgnoringCase(path.extension().native(), ".cu");
}

}  // namespace streamscope
