#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "core/1_base/index.h"
#include "core/1_base/units.h"
#include "core/2_rules/collectives.h"
#include "core/2_rules/cuda_terms.h"
#include "core/3_trace/step_id.h"

/// A scenario with its loops, names and expressions resolved: what is to be done, call by call.
/// Nothing that reads it knows YAML, and every index and region in it is in range.
namespace streamscope::program {

struct Settings {
  bool perThreadDefault = false;
  int connections = 0;
  bool launchBlocking = false;
  bool operator==(const Settings&) const = default;
};

/// The nth thread of one `threads` step is the nth of the next, as in a pool.
struct Thread {
  std::string name;
  bool operator==(const Thread&) const = default;
};
inline constexpr Index<Thread> kMainThread(0);

/// Some SMs of one GPU. No other green context has them, but ordinary streams can use them too.
struct GreenContext {
  std::string name;
  std::uint32_t sms = 0;  ///< A multiple of `kSmsInGroup`.
  std::uint32_t device = 0;
  bool operator==(const GreenContext&) const = default;
};

struct Stream {
  std::string name;
  StreamKind kind = StreamKind::Blocking;
  int priority = 0;
  std::uint32_t device = 0;
  Index<GreenContext> greenContext;
  bool operator==(const Stream&) const = default;
};

struct Buffer {
  std::string name;
  Memory memory = Memory::Device;
  Bytes size = 0;
  std::uint32_t device = 0;
  bool allocatedByStep = false;  ///< If not, it is allocated before the first call.
  /// It has no memory of its own, and is in no region. A `CacheCall` lends it another buffer.
  bool isCached = false;
  bool isCacheBlock = false;  ///< One of those that are lent.
  bool operator==(const Buffer&) const = default;
};

struct Event {
  std::string name;
  bool timing = true;
  std::uint32_t device = 0;
  bool operator==(const Event&) const = default;
};

struct Communicator;

/// A counter that starts at zero and only grows, which the host and kernels can spin on.
struct Flag {
  std::string name;
  /// If set, no step names the flag. It counts this communicator's collectives as `device` enters
  /// them.
  Index<Communicator> communicator;
  std::uint32_t device = 0;
  bool isSignalledByHost = false;
  bool operator==(const Flag&) const = default;
};

/// GPUs whose nth collectives belong together. Each spins until all their flags have reached n.
struct Communicator {
  std::string name;
  std::vector<Index<Flag>> members;  ///< In the order of their GPUs.
  bool operator==(const Communicator&) const = default;
};

/// What all members of a communicator must agree on. If they do not, the collective never ends.
struct Collective {
  Index<Communicator> communicator;
  CollectiveKind kind = CollectiveKind::AllReduce;
  Bytes bytes = 0;  ///< As in `busFactorOf`.
  bool operator==(const Collective&) const = default;
};

/// `rows` runs of `width` bytes, each starting `pitch` after the last. A plain range is one row
/// with no pitch.
struct Region {
  Index<Buffer> buffer;
  Memory memory = Memory::Unknown;  ///< The buffer's, but pinned while it is registered.
  Bytes offset = 0;
  Bytes width = 0;
  std::uint64_t rows = 1;
  Bytes pitch = 0;

  [[nodiscard]] bool is2D() const { return pitch != 0; }
  [[nodiscard]] Bytes bytes() const { return width * rows; }
  /// Just past its last byte.
  [[nodiscard]] Bytes end() const { return offset + (rows - 1) * pitch + width; }
  bool operator==(const Region&) const = default;
};

struct Accesses {
  std::vector<Region> reads;
  std::vector<Region> writes;
  bool operator==(const Accesses&) const = default;
};

/// How a kernel follows the kernel before it in its stream, which is called its primary.
enum class Dependence : std::uint8_t {
  Ordinary,   ///< It starts when the primary has ended.
  Waits,      ///< It can start at the primary's trigger, and waits for its end after the prologue.
  SkipsWait,  ///< It can start at the primary's trigger, and never waits.
};

/// In round n, counted from 1, it spins until `awaited` reaches n, does its work, and adds one to
/// `signalled`. A `signal` step on a stream can be a kernel too, and a `collective` step is one.
struct Kernel {
  std::uint32_t blocks = 1;
  std::uint32_t threads = 1;
  std::uint32_t sharedMemory = 0;
  std::uint32_t rounds = 1;
  Nanos duration = 0;  ///< Of each round.
  Nanos prologue = 0;  ///< Work of each block that comes first, and touches no memory.
  /// How far into its work each block lets a dependent kernel start. Otherwise its end does that.
  std::optional<Nanos> trigger;
  Dependence dependence = Dependence::Ordinary;
  std::uint8_t cluster = 1;      ///< So many blocks are placed together, on neighbouring SMs.
  bool cooperative = false;      ///< All its blocks are placed together.
  bool relays = false;           ///< One block reads `awaited`, and tells the others.
  bool durationIsTotal = false;  ///< Of the whole grid, not of each block.
  bool streamsMemory = false;    ///< Its work is to read and write its regions, not to spin.
  bool cold = false;             ///< This launch is its first use.
  Index<Region> loads;           ///< In `Program::loadedRegions`. Each block loads its share.
  Index<Flag> awaited;
  Index<Flag> signalled;
  /// Its work is to move this, which takes `duration` only if `durationIsTotal` is set.
  Index<Collective> collective;
  Accesses accesses;

  /// Whether all that it does is to hold its place for its duration.
  [[nodiscard]] bool onlySpins() const {
    return rounds == 1 && !streamsMemory && !loads && !awaited && !signalled && !collective &&
           !hasHandOver();
  }
  /// Whether it has any part of a programmatic dependent launch.
  [[nodiscard]] bool hasHandOver() const {
    return prologue > 0 || trigger || dependence != Dependence::Ordinary;
  }
  /// Whether its launch needs attributes.
  [[nodiscard]] bool hasAttributes() const {
    return dependence != Dependence::Ordinary || cluster > 1 || cooperative;
  }
  [[nodiscard]] std::uint32_t placedTogether() const { return cooperative ? blocks : cluster; }
  bool operator==(const Kernel&) const = default;
};

struct Batch;

/// Both regions have the same width and rows, and are 2D or not together.
struct Copy {
  Region from;
  Region to;
  bool plain = false;  ///< The call without Async.
  /// If set, the call makes all of these copies, and its own regions are those of the first.
  Index<Batch> batch;
  bool operator==(const Copy&) const = default;
};

/// Plain ranges that all go one way between pinned and device memory, in no order.
struct Batch {
  std::vector<Copy> copies;  ///< Never empty.
  Bytes bytes = 0;
  bool operator==(const Batch&) const = default;
};

struct Memset {
  Region to;
  std::uint8_t value = 0;
  bool plain = false;
  bool operator==(const Memset&) const = default;
};

struct Callback {
  Nanos duration = 0;
  bool addCallback = false;  ///< cudaStreamAddCallback rather than cudaLaunchHostFunc.
  Accesses accesses;
  bool operator==(const Callback&) const = default;
};

struct Record {
  Index<Event> event;
  bool operator==(const Record&) const = default;
};

struct Wait {
  Index<Event> event;
  bool operator==(const Wait&) const = default;
};

/// Waits for the event if it has one, else for the call's stream if it has one, else for the
/// device if it has one, and else for every device.
struct Sync {
  Index<Event> event;
  std::optional<std::uint32_t> device;
  bool polls = false;  ///< It queries the event or the stream until the answer is yes.
  bool operator==(const Sync&) const = default;
};

/// Asks about the event if it has one, and else about the call's stream.
struct Query {
  Index<Event> event;
  bool operator==(const Query&) const = default;
};

/// With no duration, copies each region read to the region written at the same place in its list.
struct HostWork {
  std::optional<Nanos> duration;
  Accesses accesses;
  /// The duration counts from when the thread's last timed work was due to end, and so takes in the
  /// calls since. A thread that has fallen behind does none until it has caught up.
  bool isPaced = false;
  bool operator==(const HostWork&) const = default;
};

/// Like `Free`, it is stream-ordered if its call has a stream.
struct Alloc {
  Index<Buffer> buffer;
  bool operator==(const Alloc&) const = default;
};

struct Free {
  Index<Buffer> buffer;
  /// The buffer came from `cudaMallocAsync`, so that even `cudaFree` waits for nothing.
  bool isOfPool = false;
  bool operator==(const Free&) const = default;
};

/// What the caching allocator does. None of it involves CUDA.
struct CacheCall {
  enum class Kind : std::uint8_t { Alloc, Free, RecordStream };
  Kind kind = Kind::Alloc;
  Index<Buffer> buffer;
  Index<Buffer> block;  ///< The memory that `buffer` has then.
  Index<Stream> pool;   ///< The stream that the block belongs to.
  bool operator==(const CacheCall&) const = default;
};

struct Register {
  Index<Buffer> buffer;
  bool operator==(const Register&) const = default;
};

struct Unregister {
  Index<Buffer> buffer;
  bool operator==(const Unregister&) const = default;
};

struct Prefetch {
  Region region;
  bool toHost = false;  ///< If not, to the device of the call's stream.
  bool operator==(const Prefetch&) const = default;
};

struct Persist {
  Region region;
  bool operator==(const Persist&) const = default;
};

/// The host adds one to a flag.
struct Signal {
  Index<Flag> flag;
  bool operator==(const Signal&) const = default;
};

/// The host spins until a flag reaches `count`.
struct Await {
  Index<Flag> flag;
  std::uint32_t count = 0;
  bool operator==(const Await&) const = default;
};

/// The call's stream waits until a flag reaches `count`.
struct WaitValue {
  Index<Flag> flag;
  std::uint32_t count = 0;
  bool operator==(const WaitValue&) const = default;
};

/// The call's stream adds one to a flag, by writing `count`. Nothing else signals that flag.
struct WriteValue {
  Index<Flag> flag;
  std::uint32_t count = 0;
  bool operator==(const WriteValue&) const = default;
};

/// Starts threads. Their calls follow it, thread after thread, and then comes their `Join`.
struct Fork {
  struct Branch {
    Index<Thread> thread;
    std::uint32_t begin = 0;  ///< Positions in `Program::calls`.
    std::uint32_t end = 0;
    bool operator==(const Branch&) const = default;
  };
  std::vector<Branch> branches;  ///< Never empty.

  [[nodiscard]] std::uint32_t joinPosition() const { return branches.back().end; }
  bool operator==(const Fork&) const = default;
};

struct Join {
  CallPosition fork;
  bool operator==(const Join&) const = default;
};

/// The timer's name is its call's label.
struct StartTimer {
  bool operator==(const StartTimer&) const = default;
};

struct StopTimer {
  CallPosition start;
  Bytes bytes = 0;
  std::uint64_t items = 0;
  bool operator==(const StopTimer&) const = default;
};

struct Graph;

struct LaunchGraph {
  Index<Graph> graph;
  bool operator==(const LaunchGraph&) const = default;
};

/// Captures a graph during the run, and instantiates it or updates its executable.
struct BuildGraph {
  Index<Graph> graph;
  bool updates = false;
  bool operator==(const BuildGraph&) const = default;
};

using Action =
    std::variant<Kernel, Copy, Memset, Callback, Record, Wait, Sync, Query, HostWork, Alloc, Free,
                 Register, Unregister, Prefetch, Persist, Signal, Await, Fork, Join, StartTimer,
                 StopTimer, LaunchGraph, BuildGraph, WaitValue, WriteValue, CacheCall>;

struct Call {
  StepId step;  ///< None for the wait that ends every program.
  Index<Stream> stream;
  std::string label;
  Action action;
  Index<Thread> thread = kMainThread;

  /// Null if its action is of another kind.
  template <class Kind>
  [[nodiscard]] const Kind* as() const {
    return std::get_if<Kind>(&action);
  }
  template <class... Kinds>
  [[nodiscard]] bool is() const {
    return (std::holds_alternative<Kinds>(action) || ...);
  }
  /// Whether it issues an operation: something with a bar on the timeline.
  [[nodiscard]] bool isOperation() const { return is<Kernel, Copy, Memset, Callback>(); }
  bool operator==(const Call&) const = default;
};

/// A launch starts its nodes once the launch's stream reaches it, and ends with the last of them.
struct Graph {
  struct Node {
    Call call;  ///< An operation. Its stream only says which it was captured on.
    std::vector<std::uint32_t> after;  ///< Earlier nodes.
    bool operator==(const Node&) const = default;
  };
  std::vector<Node> nodes;  ///< Never empty.
  std::uint32_t device = 0;
  /// Each kernel has the priority of the stream that it was captured on, not that of the launch's.
  bool hasNodePriorities = false;
  /// An earlier graph of the same shape, if this one is launched by updating that one's executable.
  Index<Graph> updated;
  bool operator==(const Graph&) const = default;
};

struct Program {
  Settings settings;
  std::string profile;  ///< The profile that the scenario asks to be simulated on; may be empty.
  /// Figures of the profile and the values that replace them, as written.
  std::vector<std::pair<std::string, std::string>> machine;
  std::uint32_t devices = 1;
  std::vector<Thread> threads;
  /// The legacy stream, the main thread's per-thread one, those declared, and other threads' own.
  std::vector<Stream> streams;
  std::vector<GreenContext> greenContexts;
  std::vector<Buffer> buffers;  ///< Those declared, and then the caching allocator's blocks.
  std::vector<Event> events;
  std::vector<Flag> flags;
  std::vector<Communicator> communicators;
  std::vector<Collective> collectives;
  std::vector<Region> loadedRegions;
  std::vector<Batch> batches;
  std::vector<Graph> graphs;

  std::vector<Call> calls;  ///< In the order written, which on each thread is that of the run.

  const Thread& operator[](Index<Thread> id) const { return threads[id.value()]; }
  const Stream& operator[](Index<Stream> id) const { return streams[id.value()]; }
  const GreenContext& operator[](Index<GreenContext> id) const { return greenContexts[id.value()]; }
  const Batch& operator[](Index<Batch> id) const { return batches[id.value()]; }
  const Buffer& operator[](Index<Buffer> id) const { return buffers[id.value()]; }
  const Event& operator[](Index<Event> id) const { return events[id.value()]; }
  const Flag& operator[](Index<Flag> id) const { return flags[id.value()]; }
  const Communicator& operator[](Index<Communicator> id) const { return communicators[id.value()]; }
  const Collective& operator[](Index<Collective> id) const { return collectives[id.value()]; }
  const Region& operator[](Index<Region> id) const { return loadedRegions[id.value()]; }
  const Graph& operator[](Index<Graph> id) const { return graphs[id.value()]; }
  const Call& operator[](CallPosition id) const { return calls[id.value()]; }

  /// Visits the calls, and the nodes of the graphs.
  template <class Visit>
  void forEachCallAndNode(const Visit& visit) const {
    for (const Call& call : calls) {
      visit(call);
    }
    for (const Graph& graph : graphs) {
      for (const Graph::Node& node : graph.nodes) {
        visit(node.call);
      }
    }
  }

  /// Visits the calls, and in place of each launch of a graph, its nodes.
  template <class Visit>
  void forEachAsIssued(const Visit& visit) const {
    for (const CallPosition position : Indices<Call>(calls.size())) {
      if (const auto* launch = (*this)[position].as<LaunchGraph>()) {
        for (const Graph::Node& node : (*this)[launch->graph].nodes) {
          visit(position, node.call);
        }
      } else {
        visit(position, (*this)[position]);
      }
    }
  }

  bool operator==(const Program&) const = default;
};

/// The streams that calls are issued to, in the order of their declaration.
std::vector<Index<Stream>> usedStreams(const Program& program);

/// Pageable memory is taken out of the CPU's caches before each run, unless it is far too large to
/// stay there. Otherwise each run would copy it faster than the last.
inline bool isEvictedBetweenRuns(const Buffer& buffer) {
  return buffer.memory == Memory::Pageable && !buffer.allocatedByStep &&
         buffer.size <= Bytes{512} << 20;
}

/// Whether any call of this kind is issued to a stream.
template <class Kind>
bool hasStreamCall(const Program& program) {
  return std::ranges::any_of(program.calls,
                             [](const Call& call) { return call.is<Kind>() && call.stream; });
}

/// Whether `isWanted` is true of any kernel, in a graph or not.
bool hasKernel(const Program& program, const auto& isWanted) {
  bool found = false;
  program.forEachCallAndNode([&](const Call& call) {
    found = found || (call.is<Kernel>() && isWanted(*call.as<Kernel>()));
  });
  return found;
}

/// The graph whose executable launches this one.
inline Index<Graph> executableOf(Index<Graph> graph, const Program& program) {
  return program[graph].updated ? program[graph].updated : graph;
}

inline bool hasManagedMemory(const Program& program) {
  return std::ranges::count(program.buffers, Memory::Managed, &Buffer::memory) > 0;
}

/// Null unless the call is a GPU's part in a collective.
const Collective* collectiveOf(const Call& call, const Program& program);

/// None if that GPU is not a member.
Index<Flag> entryFlagOf(Index<Communicator> communicator, std::uint32_t device,
                        const Program& program);
/// The flag that gains one when the call enters its collective; none if it has no collective.
Index<Flag> entryFlagOf(const Call& call, const Program& program);

inline bool isSimulatedOnly(const Program& program) {
  return !program.collectives.empty();
}

/// Throws `Error`, with a sentence that ends in `consequence`.
void refuseIfSimulatedOnly(const Program& program, std::string_view consequence);

/// Makes the first timed work of each thread unpaced, as it has none before it to count from.
void startSchedules(Program& program);

/// How many launches are a kernel's first use.
std::size_t coldLaunches(const Program& program);

}  // namespace streamscope::program

namespace streamscope {
using program::Program;
}  // namespace streamscope
