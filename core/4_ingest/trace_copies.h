#pragma once

#include <filesystem>

#include "core/1_base/progress.h"
#include "core/1_base/scratch.h"

// The readers of traces need a file that they can go through more than once. These make one, under
// the same name, of what is not such a file. They throw `Error` and `LimitError`.
namespace streamscope {

/// Whether it is "-", a pipe or a device, and so can be read only once.
bool isStream(const std::filesystem::path& path);

/// Of one that does not start as a trace does, only the start is copied.
std::filesystem::path copyOfStream(const std::filesystem::path& path, ScratchFolder& folder,
                                   ReadMonitor& monitor);

struct Unpacked {
  std::filesystem::path path;
  bool isWhole = true;
};
/// As far as it is sound.
Unpacked unpackZstd(const std::filesystem::path& path, ScratchFolder& folder, ReadMonitor& monitor);

}  // namespace streamscope
