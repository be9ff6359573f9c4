#pragma once

#include <cstddef>
#include <filesystem>
#include <list>

// Files that must not outlive their use, even if the user presses Ctrl-C.
namespace streamscope {

/// Has the signals with which users end a program first remove each `Scratch`. Call it in `main`.
void removeScratchOnSignals();

/// The name of a file or of an empty folder, which is removed with this.
class Scratch {
 public:
  explicit Scratch(std::filesystem::path path);
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch();

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
  std::size_t slot_ = 0;
};

/// A private folder among the system's temporary files.
class ScratchFolder {
 public:
  /// Throws `Error`.
  ScratchFolder();

  /// The path for a file in it.
  const std::filesystem::path& add(const std::filesystem::path& name) {
    return files_.emplace_back(folder_.path() / name).path();
  }

 private:
  Scratch folder_;
  std::list<Scratch> files_;
};

}  // namespace streamscope
