#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "core/4_analysis/figures/summary.h"
#include "core/4_analysis/job/rank_summary.h"

namespace streamscope {

/// The ranks of one job on one clock, with their collectives matched.
struct Job {
  /// How a rank's collective began: it waited for the last of the others, and then moved data.
  struct Arrival {
    Nanos wait = 0;
    Rank last;  ///< None if the rank was itself the last.
    std::uint32_t groupSize = 0;

    static auto fields(auto& row) { return std::tie(row.wait, row.last, row.groupSize); }
  };

  /// A collective that some ranks were still in when their traces ended, and others never entered.
  struct Hang {
    CollectiveKind kind = CollectiveKind::Other;
    std::string group;       ///< Empty if it is not known.
    std::size_t number = 0;  ///< Among the group's collectives in the traces, from 1.
    TimeRange time;          ///< For which the first rank to enter it waited.
    std::vector<Rank> waiting;
    std::vector<Rank> absent;
    bool hasTracesOfAbsent = true;  ///< If not, they are only the ranks that can be at fault.
  };

  std::vector<RankSummary> ranks;  ///< In order.
  /// For each rank, one for each of its entries.
  std::vector<PackedList<Arrival>> arrivals;
  /// Those come first whose absent ranks are not stuck in another.
  std::vector<Hang> hangs;
  /// Of all ranks, if the trace that goes with the job has only some of them.
  std::optional<Summary> work;

  /// The ranks of the job that have no trace, in order.
  [[nodiscard]] std::vector<Rank> missing() const;

  /// The position in `ranks`.
  [[nodiscard]] std::optional<std::size_t> find(Rank rank) const;
};

/// The ranks must be in order, and on one clock. O(n log n).
Job matchCollectives(std::vector<RankSummary> ranks);

/// Null unless the trace has several ranks of one job.
std::shared_ptr<const Job> jobOf(const Trace& trace);

/// In a sentence that starts with a small letter, as a note does.
std::string describeHang(const Job::Hang& hang);

}  // namespace streamscope
