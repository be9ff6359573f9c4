#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <vector>

#include "core/1_base/progress.h"
#include "core/4_analysis/job/job.h"
#include "core/4_analysis/loop/loop.h"

namespace streamscope {

/// The files of a job's ranks. It holds all their summaries, but only some of their traces, and
/// reads any other file again when it is wanted.
class JobFiles {
 public:
  enum class Keep : std::uint8_t { Some, All };

  /// Reads them on all cores. `onProgress` is called from those threads, one at a time. Throws
  /// `Error`.
  JobFiles(std::span<const std::filesystem::path> files, Keep keep, const ProgressSink& onProgress,
           const std::stop_token& stop);
  /// Of one trace that has been read.
  explicit JobFiles(Trace trace);

  /// Whether each file has ranks, and all are of one job.
  [[nodiscard]] bool areOneJob() const { return areOneJob_; }
  /// Whether it is quick to analyse all ranks as one trace.
  [[nodiscard]] bool isSmall() const;
  /// Whether the times of any rank differ from those in its file by a correction.
  [[nodiscard]] bool areCorrected() const;

  /// Matches the collectives. Call it at most once.
  [[nodiscard]] Job takeJob();
  /// That of the first file, in the job's time.
  [[nodiscard]] const std::optional<Loop>& loop() const { return loop_; }

  // These throw `Error`.

  /// A trace of some ranks, or with no `ranks` of all, in the job's time.
  [[nodiscard]] Trace traceOf(std::span<const Rank> ranks, const std::stop_token& stop) const;
  /// A trace of all ranks or, if the files are not of one job, of each from its own start.
  [[nodiscard]] Trace takeAll(const std::stop_token& stop) &&;

 private:
  struct File {
    std::filesystem::path path;
    std::optional<Trace> trace;
    TraceInfo info;
    Summary work;
    Nanos origin = 0;         ///< Its time zero, in nanoseconds since 1970.
    std::size_t machine = 0;  ///< Files with the same number share GPUs.
    std::vector<RankSummary> ranks;
  };

  /// Where a rank's rows are, and what to do with them.
  struct Placement {
    Rank rank;
    std::size_t file = 0;
    std::uint32_t process = 0;
    Nanos shift = 0;
    Nanos correction = 0;
    Nanos clockError = 0;
  };

  [[nodiscard]] Trace read(std::size_t file, const std::stop_token& stop) const;
  static void summariseFile(const Trace& trace, File& file);
  void placeRanks();
  /// Returns why they are not of one job, if they are not.
  [[nodiscard]] std::string orderRanks();
  void findSharedGpus();
  void describe();
  [[nodiscard]] std::vector<Trace> partsOf(std::size_t file, Trace trace,
                                           std::span<const Rank> ranks) const;
  /// `traceIn` gives the trace of a file. With no `ranks`, all processes are taken.
  [[nodiscard]] Trace joined(std::span<const Rank> ranks,
                             const std::function<Trace(std::size_t)>& traceIn) const;

  std::vector<File> files_;
  std::vector<RankSummary> ranks_;
  std::vector<Placement> placements_;  ///< As `ranks_`.
  std::optional<Loop> loop_;
  TraceInfo info_;
  std::size_t ops_ = 0;
  bool areOneJob_ = false;
  std::string conflict_;
};

}  // namespace streamscope
