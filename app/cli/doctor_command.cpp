
#include <fmt/core.h>

#include "app/cli/commands.h"
#include "app/cli/terminal.h"
#include "core/1_base/files.h"
#include "core/1_base/text.h"
#include "core/4_scenario/profile/profile_file.h"
#include "core/6_experiment/lessons/lessons.h"
#include "core/7_session/remote/bundle.h"
#include "core/7_session/run/nvcc.h"
#include "core/7_session/run/sanitizer_api.h"
#include "core/7_session/run/worker_client.h"

namespace streamscope::cli {
namespace {

void works(std::string_view part, std::string_view detail) {
  print(fmt::format("ok       {:<9} {}\n", part, printable(detail)));
}

void lacks(std::string_view part, std::string_view detail, std::string_view remedy) {
  print(fmt::format("missing  {:<9} {}\n{:<18} {}\n", part, printable(detail), "", remedy));
}

/// Traces a real kernel, since a GPU that is listed can still refuse CUPTI.
void checkTracing(std::uint32_t cuptiVersion, const Remote& remote) {
  const RunOutcome outcome =
      runOnGpu({.scenario = {.name = "doctor", .text = "steps: [kernel: {duration: 100us}]"}},
               {.remote = remote});
  if (!outcome.failure && outcome.trace && outcome.trace->ops.size() == 1) {
    works("CUPTI", fmt::format("version {} traced a test kernel", cuptiVersion));
  } else {
    lacks("CUPTI", outcome.failure ? outcome.failure->what() : "a test kernel left no record",
          "Detach other profilers, and use a driver as new as the toolkit.");
  }
}

void checkGpu(const Remote& remote) {
  if (!remote && !isPresent(installation::worker())) {
    lacks("CUDA", "this Streamscope was built without CUDA, so it has no GPU worker",
          "Install the CUDA Toolkit (12 or 13) with CUPTI, and build Streamscope again.");
    return;
  }
  const auto [probe, failure] = runOnGpu({}, {.remote = remote});
  if (remote && failure && failure->fault() == Fault::NotInstalled) {
    return lacks("remote", failure->what(),
                 fmt::format("Run 'streamscope deploy {}{}'.", remote.host,
                             findBundle().empty() ? " --bundle FILE" : ""));
  }
  if (remote && failure && !lacksGpu(failure->fault())) {
    return lacks("remote", failure->what(),
                 fmt::format("See that 'ssh {} true' works.", remote.host));
  }
  if (remote) {
    works("remote", fmt::format("{} has this version of Streamscope", remote.host));
  }
  if (failure && failure->fault() == Fault::MissingLibrary) {
    return lacks("CUPTI", failure->what(),
                 "Install the CUDA Toolkit, or for Streamscope's wheel, the wheels "
                 "nvidia-cuda-cupti and nvidia-cuda-runtime. Or use --remote.");
  }
  if (!probe || probe->devices.empty()) {
    lacks("GPU", failure ? failure->what() : "the worker described no GPU",
          "Install or update NVIDIA's driver until nvidia-smi lists a GPU; start a container with "
          "--gpus all.");
    return;
  }
  const Device gpu = probe->devices[DeviceId(0)];
  works("GPU", fmt::format("{}: compute capability {}.{}, {} SMs, {}, {}", probe->strings[gpu.name],
                           gpu.computeMajor, gpu.computeMinor, gpu.multiprocessors,
                           formatBytes(gpu.memory), counted(gpu.copyEngines, "copy engine")));
  works("driver", fmt::format("supports CUDA {}; Streamscope was built with {}",
                              formatCudaVersion(probe->info.driverVersion),
                              formatCudaVersion(probe->info.runtimeVersion)));
  checkTracing(probe->info.cuptiVersion, remote);
}

void checkRecorder() {
  if (isPresent(installation::recorder())) {
    works("recorder", "it is here for 'streamscope record' to load into a program");
  } else {
    lacks("recorder", "this Streamscope cannot record programs, but can open their traces",
          "Install the CUDA Toolkit (12 or 13) with CUPTI, and build Streamscope again.");
  }
}

void checkWatcher() {
  if (!isPresent(installation::watcher())) {
    lacks("races", "this Streamscope can check scenarios, but not programs",
          "Install the CUDA Toolkit 13, and build Streamscope again.");
  } else if (const std::filesystem::path library = findSanitizerApi(); library.empty()) {
    lacks("races", kNoSanitizerApi, fmt::format("{}.", kSanitizerApiAdvice));
  } else {
    works("races", fmt::format("{} is here to check programs", library.native()));
  }
}

void checkCompiler() {
  if (const std::filesystem::path nvcc = findNvcc(); !nvcc.empty()) {
    works("nvcc", fmt::format("{} is here to compile .cu files", nvcc.native()));
  } else {
    lacks("nvcc", kNoNvcc, "To record a .cu file, install the CUDA Toolkit. Or use --remote.");
  }
}

void checkDesktop() {
  if (isPresent(installation::desktopProgram())) {
    works("pictures", "streamscope-gui is here to draw them, with or without a display");
  } else {
    lacks("pictures", "this installation has no window, and so draws no PNG, SVG, PDF or GIF",
          "Export a web page with -o NAME.html. The .deb and the bundle have the window.");
  }
  if (installation::hasDisplay()) {
    works("display", "one is named in the environment");
  } else {
    lacks("display", "neither DISPLAY nor WAYLAND_DISPLAY is set",
          isPresent(installation::desktopProgram())
              ? "For the window, use a desktop or ssh -X. 'run' and 'export' need no display."
              : "Only the window needs one.");
  }
}

/// For a part that is files in the installation's data folder. `none` says that there are none.
void checkData(std::string_view part, std::size_t count, std::string_view noun,
               std::string_view none) {
  if (count > 0) {
    works(part, counted(count, noun));
  } else {
    lacks(part, fmt::format("{} in {}", none, installation::data().native()),
          "Keep bin/ and share/ side by side.");
  }
}

}  // namespace

int doctor(const std::string& remote) {
  print(installation::producer() + "\n");
  checkGpu({remote});
  if (!remote.empty()) {
    return 0;
  }
  checkRecorder();
  checkWatcher();
  checkCompiler();
  checkData("simulator", listProfiles().size(), "device profile", "there are no profiles");
  checkDesktop();
  checkData("lessons", listLessons().size(), "lesson", "there are none");
  return 0;
}

}  // namespace streamscope::cli
