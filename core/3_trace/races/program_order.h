#pragma once

#include <map>
#include <span>

#include "core/2_rules/stream_order.h"
#include "core/3_trace/races/race_finder.h"

namespace streamscope::races {

/// The shape of a graph, whose nodes are in an order that their edges allow.
class GraphShape {
 public:
  struct Node {
    std::vector<std::size_t> predecessors;
    std::uint32_t branch = 0;  ///< The nodes of one branch are all in order.
  };

  /// Returns its number.
  std::size_t add(std::vector<std::size_t> predecessors);
  [[nodiscard]] const std::vector<Node>& nodes() const { return nodes_; }
  /// The last node of each branch.
  [[nodiscard]] const std::vector<std::size_t>& ends() const { return ends_; }

 private:
  std::vector<Node> nodes_;
  std::vector<check::Clock> clocks_;
  std::vector<std::size_t> ends_;
};

/// Puts a program's work in the order that CUDA guarantees, call by call.
///
/// Nothing shows how a program's threads wait for each other. So what one thread has waited for
/// comes before all that any thread issues later.
class ProgramOrder {
 public:
  using StreamNumber = std::size_t;

  explicit ProgramOrder(RaceFinder& finder) : finder_(finder) {}

  StreamNumber addStream(StreamKind kind, std::uint64_t context);
  /// A later stream can then go on with its chain, so that clocks do not grow with each stream.
  void retire(StreamNumber stream);

  /// The caller owes the finder its footprint.
  WorkPtr issue(StreamNumber stream, const Origin& origin, std::span<const WorkPtr> awaited = {});
  /// The same for a kernel. One that `skipsWait` does not wait for a kernel just before it.
  WorkPtr issueKernel(StreamNumber stream, const Origin& origin, bool skipsWait);
  /// A turn in the stream that touches no memory: the record of an event, or a wait.
  WorkPtr mark(StreamNumber stream, std::span<const WorkPtr> awaited = {});

  /// What the caller adds to a node of a graph.
  struct NodeFacts {
    Origin origin;
    std::vector<WorkPtr> awaited;
    bool skipsWait = false;
  };
  /// Returns the work of each node. The caller owes the finder their footprints.
  std::vector<WorkPtr> launch(StreamNumber stream, const GraphShape& graph,
                              std::span<const NodeFacts> facts, const WorkPtr& awaited = {});

  /// Null if it has had none.
  [[nodiscard]] const WorkPtr& lastOf(StreamNumber stream) const { return streams_[stream].last; }
  /// The last work of each stream of a context.
  [[nodiscard]] std::vector<WorkPtr> lastIn(std::uint64_t context) const;
  /// For an event of a whole context.
  void holdAllIn(std::uint64_t context, std::span<const WorkPtr> awaited);
  void hostWaitsFor(std::vector<WorkPtr> works);

  /// Whether a query that has found this work ended is to answer "not ready" all the same.
  ///
  /// A yes counts as a sync, and nothing shows whether the program heeds it. So unless the host has
  /// waited for the work, it gets the no that a busier GPU would have given. A correct program asks
  /// again or waits, and one that was only lucky goes on into its race.
  ///
  /// The next yes about that stream is given, and so is each one about work issued until then. So
  /// no loop goes on for ever, and an allocator that asks about its oldest block keeps up.
  bool withholdsYes(std::span<const WorkPtr> works);

 private:
  struct Stream {
    StreamKind kind = StreamKind::Unknown;
    std::uint64_t context = 0;
    std::uint32_t chain = 0;
    std::vector<std::uint32_t> branches;  ///< The chains for its graphs.
    WorkPtr last;
    WorkPtr host;  ///< The latest sync that its work has followed.
    bool endsWithKernel = false;
  };

  /// What all later work of a context waits for.
  struct Hold {
    std::uint32_t chain = 0;
    WorkPtr last;
  };

  RaceFinder& finder_;
  StreamOrder rules_;
  std::vector<Stream> streams_;
  std::vector<StreamNumber> retired_;
  WorkPtr host_;
  std::map<std::uint64_t, Hold> holds_;
  std::map<std::uint32_t, std::uint32_t> answered_;  ///< By chain, the last tick that gets its yes.
};

}  // namespace streamscope::races
