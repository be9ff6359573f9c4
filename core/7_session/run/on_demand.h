#pragma once

#include <filesystem>
#include <map>
#include <stop_token>
#include <string>
#include <vector>

#include "core/1_base/descriptor.h"
#include "core/1_base/units.h"

// Captures from a program that `record --on-demand` has started. spool.h describes the files.
// Every function here throws `Error`.

namespace streamscope {

/// The side of `record`.
class OnDemandRecording {
 public:
  /// `folder` is a new recording's. Captures are named after `output`, unless they name themselves.
  OnDemandRecording(std::filesystem::path folder, const std::filesystem::path& output);

  /// The folders of captures that the program asked for itself and that have ended, in order. Each
  /// is given once.
  std::vector<std::filesystem::path> takeEnded();

  /// Once the program has ended: waits for a running `capture`, and returns the remaining folders.
  std::vector<std::filesystem::path> finish();

 private:
  /// By their numbers.
  [[nodiscard]] std::map<unsigned, std::filesystem::path> profilerFolders() const;

  std::filesystem::path folder_;
  std::map<unsigned, Nanos> closedSince_;
  std::vector<unsigned> taken_;
  Descriptor lock_;
};

/// The side of `capture`. While it lives, no other can be made for the same program.
class CaptureRequest {
 public:
  /// `target` is the id of `record` or of a process that it started, or the recording's folder, or
  /// the folder that holds that.
  explicit CaptureRequest(const std::string& target);

  /// The name that `record` was given for traces.
  [[nodiscard]] std::filesystem::path defaultOutput() const;

  /// Returns the capture's own folder, once its records are there. A stop ends it early.
  [[nodiscard]] std::filesystem::path run(Nanos duration, const std::stop_token& stop) const;

 private:
  std::filesystem::path folder_;
  Descriptor lock_;
};

}  // namespace streamscope
