#pragma once

// The folders of --keep and --from.

#include <filesystem>
#include <vector>

#include "core/3_trace/files/sstrace.h"

namespace streamscope::accuracy {

/// Under its scenario's name. With no folder, it does nothing.
inline void keepRecording(const Trace& trace, const std::filesystem::path& folder) {
  if (!folder.empty()) {
    std::filesystem::create_directories(folder);
    saveTrace(trace, folder / (trace.info.scenario.name + ".sstrace"));
  }
}

inline std::vector<std::filesystem::path> recordingsIn(const std::filesystem::path& folder) {
  std::vector<std::filesystem::path> files;
  for (const auto& entry : std::filesystem::directory_iterator(folder)) {
    if (entry.path().extension() == ".sstrace") {
      files.push_back(entry.path());
    }
  }
  return files;
}

}  // namespace streamscope::accuracy
