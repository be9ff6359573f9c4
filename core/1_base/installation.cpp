#include "core/1_base/installation.h"

#include <fmt/core.h>

#include "core/1_base/environment.h"

namespace streamscope::installation {

std::filesystem::path root() {
  return std::filesystem::read_symlink("/proc/self/exe").parent_path().parent_path();
}

std::string_view version() {
  return STREAMSCOPE_VERSION;
}

std::string producer() {
  return "Streamscope " STREAMSCOPE_VERSION;
}

std::filesystem::path worker() {
  const std::string_view chosen = environmentVariable("STREAMSCOPE_WORKER");
  return chosen.empty() ? root() / "bin/streamscope-worker" : std::filesystem::absolute(chosen);
}

std::filesystem::path watcher() {
  return root() / "lib/streamscope/libstreamscope-watcher.so";
}

std::filesystem::path recorder() {
  return root() / "lib/streamscope/libstreamscope-recorder.so";
}

std::string_view cudaLibraries() {
  return environmentVariable("STREAMSCOPE_CUDA_LIBRARIES");
}

std::vector<std::string> workerVariables() {
  if (cudaLibraries().empty()) {
    return {};
  }
  const std::string_view others = environmentVariable("LD_LIBRARY_PATH");
  return {
      fmt::format("LD_LIBRARY_PATH={}{}{}", cudaLibraries(), others.empty() ? "" : ":", others)};
}

std::filesystem::path commandLine() {
  return root() / "bin/streamscope";
}

std::filesystem::path desktopProgram() {
  return root() / "bin/streamscope-gui";
}

std::filesystem::path data() {
  return root() / "share/streamscope";
}

bool hasDisplay() {
  return !environmentVariable("DISPLAY").empty() ||
         !environmentVariable("WAYLAND_DISPLAY").empty() ||
         !environmentVariable("QT_QPA_PLATFORM").empty();
}

}  // namespace streamscope::installation
