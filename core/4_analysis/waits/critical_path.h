#pragma once

#include <tuple>
#include <vector>

#include "core/4_analysis/waits/waits.h"

namespace streamscope {

/// The chain of work, on the host and on the GPUs, that each waited for the one before and together
/// took the whole wall time. It follows contention as well as CUDA's rules.
struct CriticalPath {
  struct Piece {
    TimeRange time;
    OpId op;                      ///< The operation that ran, or waited, or had just ended.
    CallId call;                  ///< The call, if the piece has no operation.
    Cause cause = Cause::Finish;  ///< By which this stretch held up what came next.
    bool running = false;         ///< Within the operation's or the call's own time.
  };

  /// Packed, since a path can have two for each call and operation.
  class Pieces {
   public:
    [[nodiscard]] std::size_t size() const { return links_.size(); }
    [[nodiscard]] bool empty() const { return size() == 0; }
    [[gnu::always_inline]] Piece operator[](std::size_t position) const {
      const std::size_t at = size() - 1 - position;
      const Link link = links_[at];
      return {{link.start, at == 0 ? end_ : links_[at - 1].start},
              link.op,
              link.call,
              link.cause,
              link.running};
    }
    /// It must end where the first starts.
    void prepend(const Piece& piece);

   private:
    /// A piece, but for its end.
    struct Link {
      Nanos start = 0;
      OpId op;
      CallId call;
      Cause cause = Cause::Finish;
      bool running = false;

      static auto fields(auto& link) {
        return std::tie(link.start, link.op, link.call, link.cause, link.running);
      }
    };

    Nanos end_ = 0;
    PackedList<Link> links_;  ///< The last comes first.
  };

  Pieces pieces;           ///< In order, from the trace's start to its end with no gap.
  ByCause<Nanos> byCause;  ///< These add up to the wall time.

  /// Those that ran on it, in order.
  [[nodiscard]] std::vector<OpId> operations() const;
};

/// O(n).
CriticalPath findCriticalPath(const Trace& trace, const Dependencies& graph, const Waits& waits);

/// The causes with any time, longest first.
std::vector<std::pair<Cause, Nanos>> longestFirst(const ByCause<Nanos>& times);

}  // namespace streamscope
