#pragma once

#include <functional>
#include <map>
#include <vector>

#include "core/2_rules/clock.h"
#include "core/4_scenario/check/tile_index.h"
#include "core/4_scenario/program/accesses.h"

namespace streamscope::check {

/// A step, or the node of a graph, and where the program has it.
struct Actor {
  CallPosition position;
  const program::Call* call = nullptr;
};

/// Who last read and wrote each byte of one buffer, on each chain.
///
/// An access costs O(log n) for each chain that has touched the buffer and that it is not ordered
/// after, plus the regions there that it meets.
class AccessLog {
 public:
  struct Entry {
    const program::Region* region = nullptr;
    const program::Call* call = nullptr;
    CallPosition position;
    std::uint32_t tick = 0;
  };
  using Conflict = std::function<void(const Entry& earlier, program::Access itsAccess)>;

  /// Notes an access that starts after all that `start` covers and has ended at `end`, and reports
  /// for each chain an earlier one that races with it. `region` must outlive this.
  void add(const program::Region& region, program::Access access, Actor actor, const Clock& start,
           Epoch end, const Conflict& conflict);

 private:
  /// The reads, or the writes, of one chain. A later one stands for an earlier of the same bytes.
  class Track {
   public:
    explicit Track(std::uint32_t onChain) : chain(onChain) {}

    void add(const Entry& entry);
    /// An entry after `tick` that shares a byte with `region`, or null.
    [[nodiscard]] const Entry* findAfter(std::uint32_t tick, const program::Region& region) const;

    std::uint32_t chain;

   private:
    struct Run {
      Bytes end;
      Entry entry;
    };

    void addRange(const Entry& entry);

    std::uint32_t latest_ = 0;
    Bytes lowest_ = ~Bytes{0};
    Bytes highest_ = 0;
    std::vector<Entry> recent_;    ///< Usually all that a query is not ordered after.
    std::uint32_t forgotten_ = 0;  ///< The latest tick that has left `recent_`.
    std::map<Bytes, Run> ranges_;  ///< Disjoint.
    TileIndex<Entry> strided_;
  };

  std::vector<Track> reads_;  ///< By chain.
  std::vector<Track> writes_;
};

}  // namespace streamscope::check
