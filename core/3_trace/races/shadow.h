#pragma once

#include <functional>
#include <map>
#include <tuple>

#include "core/3_trace/races/range_map.h"
#include "core/3_trace/races/work.h"

namespace streamscope::races {

/// Who last touched each byte, on each chain and in each way. A later access stands for an earlier
/// one of the same bytes, so this grows with the memory that a program uses, and not with its work.
class Shadow {
 public:
  using Visit = std::function<void(const Access& theirs, const Work& work)>;

  void add(const Access& access, const WorkPtr& work);

  /// Visits the accesses that share a byte with `access`, of the work that `clock` does not cover.
  void forEachUnordered(const Access& access, const check::Clock& clock,
                        bool (*matters)(Touch, Touch), const Visit& visit) const;

  /// For memory that has been freed.
  void forget(Address start, Address end);

 private:
  struct Track {
    using Key = std::tuple<Address, Address, std::size_t>;  ///< The start, the end and a hash.

    void eraseWithin(Address start, Address end);
    /// Gathers from a table are all different, and nothing ever stands for them.
    void dropOldestOthers();

    std::uint32_t latest = 0;
    RangeMap<std::shared_ptr<const Work>> ranges;
    /// Patterns and guesses, which stand only for their like.
    std::map<Key, std::pair<Access, std::shared_ptr<const Work>>> others;
    Bytes longestOther = 0;
    std::size_t stripesAdded = 0;  ///< To `others`, since they were last counted.
  };

  std::map<std::pair<std::uint32_t, Touch>, Track> tracks_;  ///< By chain.
};

}  // namespace streamscope::races
