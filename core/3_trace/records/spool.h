#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "core/3_trace/records/records.h"

/// What passes between `record` and the recorder inside each of a program's processes. They share
/// only a folder, so that a process can be started by anything, on any machine that sees it, and
/// whatever it has written outlives both it and `record`.
///
/// Each process appends batches to a file of its own, and holds a lock on that while it records.
/// Records are stored as they are in memory, so only the same build reads them.
namespace streamscope::spool {

// Environment variables. Times are nanoseconds since 1970.
inline constexpr const char* kFolderVariable = "STREAMSCOPE_RECORD";
inline constexpr const char* kFromVariable = "STREAMSCOPE_RECORD_FROM";
inline constexpr const char* kUntilVariable = "STREAMSCOPE_RECORD_UNTIL";
inline constexpr const char* kGpuOnlyVariable = "STREAMSCOPE_RECORD_GPU_ONLY";

// Files in the folder.
inline constexpr std::string_view kExtension = ".spool";
inline constexpr std::string_view kTitleFile = "title";
inline constexpr std::string_view kStopFile = "stop";  ///< Every recorder is to finish.
/// The user has pressed Ctrl-C. One whose GPU is stuck is to finish, and to end its process.
inline constexpr std::string_view kInterruptFile = "interrupt";

/// After the end of `--duration`, work that has been issued has this long to end.
inline constexpr Nanos kGrace = kSecond;

/// Members that are zero or empty leave what earlier batches said.
struct Batch {
  struct Facts {
    std::uint32_t pid = 0;
    std::uint32_t cuptiVersion = 0;
    Nanos stoppedAt = 0;  ///< Counts only in the last batch.
    Rank rank;
  };

  Facts facts;
  std::string processName;
  std::string host;
  std::string loss;  ///< What the recording lacks, and why.
  activity::Records records;
};

/// Empty if the batch is.
std::string encode(const Batch& batch);

/// Of the batch with which `bytes` start, if they hold its first eight.
std::optional<std::size_t> lengthOf(std::string_view bytes);

/// Nothing if it is damaged, or from another build.
std::optional<Batch> decode(std::string_view bytes);

/// The clock of the variables and of the records.
Nanos now();

}  // namespace streamscope::spool
