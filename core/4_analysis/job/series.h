#pragma once

#include <optional>
#include <span>
#include <vector>

#include "core/4_analysis/job/rank_summary.h"

namespace streamscope::ranks {

/// Collectives that its members enter in the same order: those of a communicator, the messages from
/// one rank to another, or, where the communicators are not known, all those of one kind.
struct Series {
  struct Member {
    std::size_t rank = 0;  ///< Its position among the summaries.
    std::vector<std::uint32_t> entries;
    /// The number in the series of its first entry. Traces can begin at different collectives.
    std::ptrdiff_t first = 0;

    [[nodiscard]] std::ptrdiff_t end() const { return first + std::ssize(entries); }
    [[nodiscard]] std::optional<std::uint32_t> entryAt(std::ptrdiff_t number) const {
      return number >= first && number < end() ? std::optional(entries[number - first])
                                               : std::nullopt;
    }
  };

  std::string group;  ///< Empty if it is not known.
  std::size_t groupSize = 0;
  /// The first has the most entries. One that is known to belong can have none.
  std::vector<Member> members;
};

/// Every entry is in one, except for the sends and receives whose peers are not known.
std::vector<Series> seriesOf(std::span<const RankSummary> ranks);

/// How one member's entries fit those of the first.
struct Fit {
  std::ptrdiff_t first = 0;  ///< As in `Series::Member`.
  std::size_t pairs = 0;
  /// The pairs that differ in kind or size.
  std::size_t unlike = 0;
  /// Whether the pairs are of kinds that end on all ranks at once.
  bool isExact = false;
  /// The median time by which the first member's entries end later, and how far that varies.
  Nanos lag = 0;
  Nanos error = 0;
  /// The shifts of the member's times with which nine pairs in ten overlap.
  TimeRange possible;

  [[nodiscard]] bool allows(Nanos shift) const { return possible.touches({shift, shift}); }
};

enum class Clocks : std::uint8_t { Agree, MayDiffer };

/// Finds where in the series the member's trace begins. It looks at a sample of the entries.
Fit bestFit(std::span<const RankSummary> ranks, const Series& series, const Series::Member& member,
            Clocks clocks);

/// For two ranks whose sends and receives do not name their peers: the lag with which most of those
/// end together. It has no pairs unless there is a clear one.
Fit fitOfMessages(const RankSummary& first, const RankSummary& second);

}  // namespace streamscope::ranks
