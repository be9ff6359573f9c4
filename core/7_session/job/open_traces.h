#pragma once

#include "core/4_analysis/analysis.h"
#include "core/7_session/job/job_files.h"

namespace streamscope {

/// A trace, and the job that it is a part of if it has only some ranks.
struct OpenedTraces {
  std::shared_ptr<const Trace> trace;
  std::shared_ptr<const Job> job;
  std::shared_ptr<const JobFiles> files;  ///< Set if `job` is.

  /// The same job, with other ranks in the trace. Throws `Error`.
  [[nodiscard]] OpenedTraces withRanks(std::vector<Rank> ranks,
                                       const std::stop_token& stop = {}) const;

  [[nodiscard]] std::shared_ptr<const AnalysedTrace> analysed(
      const std::stop_token& stop = {}) const {
    return std::make_shared<const AnalysedTrace>(trace, stop, Loops::Find, job);
  }
};

/// Takes traces, and the traces in folders, as one: as a job on one clock if they are its ranks,
/// and otherwise side by side. Of a large job, the trace has only the rank at fault and a typical
/// one. Throws `Error`.
OpenedTraces openTraces(std::span<const std::filesystem::path> paths,
                        const ProgressSink& onProgress = {}, const std::stop_token& stop = {});

/// Likewise, with all ranks, however large the job is.
Trace openWholeTrace(std::span<const std::filesystem::path> paths,
                     const ProgressSink& onProgress = {}, const std::stop_token& stop = {});

/// If its ranks ran on several hosts, it corrects the differences between their clocks.
Trace onOneClock(Trace trace);

}  // namespace streamscope
