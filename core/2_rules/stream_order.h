#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include "core/2_rules/cuda_terms.h"

namespace streamscope {

constexpr bool isBlocking(StreamKind kind) {
  return kind == StreamKind::Blocking || kind == StreamKind::PerThread;
}

/// Whether work in a stream of one kind waits for earlier work in another stream of its context.
constexpr bool waitsFor(StreamKind later, StreamKind earlier) {
  return later == StreamKind::Legacy ? isBlocking(earlier)
                                     : isBlocking(later) && earlier == StreamKind::Legacy;
}

/// CUDA's guarantees about the order of the work issued to streams, written once:
///
///  - a stream runs in order;
///  - work on the legacy stream waits for all earlier work in the blocking streams of its context,
///    per-thread default streams included, and their later work waits for it.
///
/// Records and waits count as work. The link from a wait to its record is the caller's to add.
/// Items are the caller's own numbers, given in the order of issue; each costs amortised O(1).
class StreamOrder {
 public:
  enum class Rule : std::uint8_t { SameStream, DefaultStream };

  struct Predecessor {
    std::size_t item;
    Rule rule;
    bool operator==(const Predecessor&) const = default;
  };

  /// Streams are numbered from 0 in the order in which they are added. One of unknown kind is
  /// promised no order with any other.
  void addStream(StreamKind kind, std::uint64_t context);

  /// The items that `item` directly waits for; all its other waits follow from theirs. Valid until
  /// the next call.
  std::span<const Predecessor> issue(std::size_t stream, std::size_t item);

 private:
  static constexpr std::size_t kNothing = std::numeric_limits<std::size_t>::max();

  struct StreamState {
    StreamKind kind;
    std::size_t context;
    std::size_t last = kNothing;
    bool issuedSinceLegacy = false;
  };
  struct ContextState {
    std::uint64_t id;
    std::size_t lastLegacy = kNothing;
    std::vector<std::size_t> issuedSinceLegacy;  ///< Blocking streams.
  };

  void follow(std::size_t item, Rule rule);

  std::vector<StreamState> streams_;
  std::vector<ContextState> contexts_;
  std::vector<Predecessor> predecessors_;
};

}  // namespace streamscope
