#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "core/3_trace/records/raw_stacks.h"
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
/// Under `check`, the watcher takes the recorder's place. This is the path of the Sanitizer API.
inline constexpr const char* kSanitizerVariable = "STREAMSCOPE_CHECK_LIBRARY";
/// Unless this is set, the watcher writes no calls and no work.
inline constexpr const char* kKeepsWorkVariable = "STREAMSCOPE_CHECK_KEEPS_WORK";
inline constexpr const char* kEveryLaunchVariable = "STREAMSCOPE_CHECK_EVERY_LAUNCH";

// Files in the folder.
inline constexpr std::string_view kExtension = ".spool";
inline constexpr std::string_view kTitleFile = "title";
inline constexpr std::string_view kStopFile = "stop";  ///< Every recorder is to finish.
/// The user has pressed Ctrl-C. One whose GPU is stuck is to finish, and to end its process.
inline constexpr std::string_view kInterruptFile = "interrupt";

/// The folder is of `check`.
inline constexpr std::string_view kCheckedFile = "checked";

/// Holds the name of a `StackChoice`.
inline constexpr std::string_view kStacksFile = "stacks";

// If the folder has `kOnDemandFile`, recorders write nothing to it. Each capture gets a folder
// within it, which is like that of any other recording.

/// Holds the name for the traces. It is locked while `capture` runs.
inline constexpr std::string_view kOnDemandFile = "on-demand";
/// Holds the time until which `capture` wants records, a space, and the folder for them.
inline constexpr std::string_view kRequestFile = "request";
/// With a number after it, this names the folder for each process's nth `cudaProfilerStart`.
inline constexpr std::string_view kProfilerFolder = "profiler-";

/// Recorders write, and look at the folder, this often. It is about as much as a process loses that
/// is killed outright.
inline constexpr Nanos kTick = 50 * kMillisecond;

/// After the end of `--duration`, work that has been issued has this long to end.
inline constexpr Nanos kGrace = kSecond;

/// Members that are zero or empty leave what earlier batches said.
struct Batch {
  struct Facts {
    std::uint32_t pid = 0;
    std::uint32_t cuptiVersion = 0;
    Nanos startedAt = 0;
    Nanos stoppedAt = 0;  ///< Counts only in the last batch.
    Rank rank;
    std::uint32_t worldSize = 0;
  };

  Facts facts;
  std::string processName;
  std::string host;
  std::string loss;  ///< What the recording lacks, and why.
  /// Its stacks are numbers of raw frames.
  activity::Records records;
  /// Its names are those of `records`.
  RawStacks stacks;
};

/// The part of a batch that later records can need: what it says of the process, and of its GPUs,
/// streams, threads, communicators and code. It has only the names that those use.
Batch lastingPartOf(const Batch& batch);

/// Empty if the batch is.
std::string encode(const Batch& batch);

/// Of the batch with which `bytes` start, if they hold its first eight.
std::optional<std::size_t> lengthOf(std::string_view bytes);

/// Nothing if it is damaged, or from another build.
std::optional<Batch> decode(std::string_view bytes);

/// The clock of the variables and of the records.
Nanos now();

}  // namespace streamscope::spool
