#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

/// Where Streamscope's parts are. All are found from the running program's own place, so a build
/// tree, an installation and an unpacked bundle work alike, wherever they are moved.
namespace streamscope::installation {

std::string_view version();
/// "Streamscope 1.2.3".
std::string producer();

/// The folder that holds `bin` and `share`.
std::filesystem::path root();

/// `streamscope-worker`, or what $STREAMSCOPE_WORKER names. A build without CUDA has none.
std::filesystem::path worker();

/// The library that `record` has CUDA load into a program. A build without CUDA has none.
std::filesystem::path recorder();
/// The one that `check` has it load. A build without the Sanitizer API has none.
std::filesystem::path watcher();

/// The folders of NVIDIA's wheels, with colons between them. Streamscope's own wheel names them in
/// $STREAMSCOPE_CUDA_LIBRARIES. Other installations have none.
std::string_view cudaLibraries();
/// How `record` tells the recorder of them. A recorded program's library path is never changed.
inline constexpr const char* kRecordersLibrariesVariable = "STREAMSCOPE_RECORD_LIBRARIES";
/// What to add to the worker's environment, as NAME=VALUE, so that it loads those libraries.
std::vector<std::string> workerVariables();

std::filesystem::path commandLine();
std::filesystem::path desktopProgram();

/// `share/streamscope`.
std::filesystem::path data();

/// Whether the environment names a display, or a Qt platform that needs none.
bool hasDisplay();

inline constexpr std::string_view kNoDisplayAdvice =
    "there is no display for the window. Without one, try 'streamscope run chunked-pipeline -o "
    "run.sstrace', and then 'streamscope export run.sstrace -o run.png'";

}  // namespace streamscope::installation
