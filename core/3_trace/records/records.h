#pragma once

#include <algorithm>
#include <array>
#include <compare>
#include <cstdint>
#include <limits>
#include <optional>
#include <vector>

#include "core/3_trace/rows.h"

/// What a tracer saw of one process: in no order, not yet joined, and free of the types, pointers
/// and versions of CUPTI or of a file. Times are on the tracer's clock.
namespace streamscope::activity {

/// Stream ids are unique only within a context.
struct StreamKey {
  std::uint32_t context = 0;
  std::uint32_t stream = 0;
  auto operator<=>(const StreamKey&) const = default;
};

/// Migrations of managed memory are in no stream. This stands in for one.
inline constexpr std::uint32_t kMigrationContexts = 1U << 31U;
constexpr StreamKey migrationsOf(std::uint32_t device) {
  return {kMigrationContexts | device, 0};
}

struct ApiCall {
  TimeRange time;
  StringId name;
  std::uint32_t process = 0;
  std::uint32_t thread = 0;
  std::uint32_t correlation = 0;
  Ending ending = Ending::Ended;
  bool isPoll = false;  ///< It stands for all the queries that it took to get the answer yes.
};

/// What only a call's arguments tell.
struct CallDetail {
  std::uint32_t correlation = 0;
  std::optional<StreamKey> stream;
  std::uint32_t rows = 0;   ///< Of a 2D copy.
  std::uint32_t graph = 0;  ///< That it launched, if its edges are known.
  Bytes bytes = 0;
  bool isCaptured = false;  ///< It only added to a graph.
};

struct Work {
  Op op;  ///< Without its stream and its call. A copy or a memset needs no label.
  StreamKey stream;
  std::uint32_t correlation = 0;
};

/// For `syncId`: the tracer does not say which record the wait is for.
inline constexpr std::uint64_t kUnknownRecord = std::numeric_limits<std::uint64_t>::max();

struct EventUse {
  MarkKind kind = MarkKind::Record;
  StreamKey stream;
  std::uint32_t event = 0;
  /// Joins a wait to its record; 0 for an event never recorded. Absent before CUDA 12.8.
  std::optional<std::uint64_t> syncId;
  std::uint32_t correlation = 0;
  std::uint32_t graphNode = 0;  ///< If it is a node of the graph that the call launched.
};

/// The host waited for a stream, or for a whole context.
struct HostSync {
  std::optional<StreamKey> stream;
  std::uint32_t correlation = 0;
};

struct Overhead {
  TimeRange time;
  OverheadKind kind = OverheadKind::Other;
  std::uint32_t correlation = 0;
};

/// The driver served one group of a GPU's page faults.
struct PageFaults {
  TimeRange time;
  std::uint32_t device = 0;
};

/// The number that `Tracer::Tag` gave to a call.
struct Tag {
  std::uint32_t correlation = 0;
  std::uint64_t value = 0;
};

struct Stream {
  StreamKey key;
  StreamKind kind = StreamKind::Unknown;
  std::int32_t priority = 0;
  std::uint32_t greenContext = 0;  ///< If it is of one, and its key names that one's parent.
};

struct Context {
  std::uint32_t id = 0;
  std::uint32_t device = 0;
  std::uint32_t legacyStream = 0;
  std::uint32_t multiprocessors = 0;  ///< Of a green context.
};

struct Gpu {
  Device device;                            ///< With the ordinal that this process knows it by.
  std::array<std::uint8_t, 16> identity{};  ///< The same in all processes; zeros if not known.
};

struct Thread {
  std::uint32_t id = 0;  ///< As in calls and ranges.
  StringId name;
};

struct Range {
  TimeRange time;
  RangeKind kind = RangeKind::Annotation;
  StringId name;
  std::uint32_t thread = 0;
  StreamKey stream;               ///< Set only for a graph launch.
  std::uint32_t correlation = 0;  ///< Set only for a graph launch.
  Ending ending = Ending::Ended;
};

/// One end of a range, so that a range which never ends is not lost.
struct RangeEdge {
  enum class Kind : std::uint8_t { Push, Pop, Start, End, Mark };

  Nanos time = 0;
  Kind kind = Kind::Mark;
  StringId name;
  std::uint32_t thread = 0;
  std::uint64_t key = 0;  ///< The domain of a push or a pop; the id of a start or an end.
};

struct CallStack {
  std::uint32_t correlation = 0;
  FrameId stack;
};

struct Sample {
  TimeRange time;
  std::uint32_t thread = 0;
  FrameId stack;
};

/// A group of ranks that this process is one of.
struct Communicator {
  StringId name;
  std::uint32_t size = 0;
  Rank place;
};

/// The members that `Collective` has too mean the same.
struct CollectiveCall {
  TimeRange time;
  CollectiveKind kind = CollectiveKind::Other;
  bool isOfKernel = false;  ///< `time` is the kernel's, and not the call's.
  StringId name;            ///< Of its communicator.
  std::uint32_t thread = 0;
  Rank peer;
  Bytes bytes = 0;
};

/// One of the two operations of a race.
struct Racer {
  std::uint32_t correlation = 0;
  StreamKey stream;
  StringId name;
  FrameId stack;
  FrameId nodeStack;
  Touch touch = Touch::Read;
};

/// Those with one number are one race, and their counts add up.
struct Race {
  std::uint32_t number = 0;
  std::array<Racer, 2> racers;
  RaceKind kind = RaceKind::BetweenStreams;
  Basis basis = Basis::Recorded;
  Bytes bytes = 0;
  std::uint64_t count = 0;
};

/// Those with one name and one coverage add up.
struct CheckedKernel {
  StringId name;
  Coverage coverage = Coverage::Unknown;
  std::uint64_t launches = 0;
};

struct Records {
  StringPool names;
  std::vector<ApiCall> calls;
  std::vector<CallDetail> details;
  std::vector<Work> work;
  std::vector<Work> untimed;  ///< Work that came without times.
  std::vector<EventUse> eventUses;
  std::vector<HostSync> hostSyncs;
  std::vector<Overhead> overheads;
  std::vector<PageFaults> pageFaults;
  std::vector<Tag> tags;
  std::vector<Stream> streams;
  std::vector<Context> contexts;
  std::vector<Gpu> gpus;
  std::vector<Thread> threads;  ///< Later entries add to earlier ones.
  std::vector<GraphEdge> graphEdges;
  std::vector<Range> ranges;
  std::vector<RangeEdge> rangeEdges;
  /// Files are named as the program knew them. Code is the user's unless the tracer knew better.
  std::vector<StackFrame> frames;
  std::vector<CallStack> callStacks;
  std::vector<Sample> samples;
  std::vector<Communicator> communicators;
  std::vector<CollectiveCall> collectiveCalls;
  std::vector<Race> races;
  std::vector<CheckedKernel> checkedKernels;
  std::size_t dropped = 0;  ///< By CUPTI, because its buffers were full.
};

/// A grid's size, as far as an operation can hold it.
constexpr std::uint32_t blocksIn(std::uint64_t x, std::uint64_t y, std::uint64_t z) {
  constexpr std::uint64_t kMost = std::numeric_limits<std::uint32_t>::max();
  return static_cast<std::uint32_t>(std::min(std::min(x * y, kMost) * z, kMost));
}

/// For CUPTI's number of the cause. The pages that the driver moves ahead of faults count with
/// them.
constexpr Migration migrationFor(std::uint32_t cause) {
  if (cause == 2 || cause == 3) {
    return Migration::Fault;
  }
  return cause == 1 ? Migration::Prefetch : Migration::Other;
}

inline void addMigration(Op op, std::uint32_t device, Records& records) {
  op.from = op.to = Memory::Managed;
  records.work.push_back({op, migrationsOf(device)});
  if (op.migration == Migration::Fault && op.direction != CopyDirection::DeviceToHost) {
    records.pageFaults.push_back({{op.start, op.end}, device});
  }
}

/// Calls `visit` with the first list of each of `records`, then with the second, and so on.
template <class Visit, class... AnyRecords>
void forEachList(const Visit& visit, AnyRecords&... records) {
  visit(records.calls...);
  visit(records.details...);
  visit(records.work...);
  visit(records.untimed...);
  visit(records.eventUses...);
  visit(records.hostSyncs...);
  visit(records.overheads...);
  visit(records.pageFaults...);
  visit(records.tags...);
  visit(records.streams...);
  visit(records.contexts...);
  visit(records.gpus...);
  visit(records.threads...);
  visit(records.graphEdges...);
  visit(records.ranges...);
  visit(records.rangeEdges...);
  visit(records.frames...);
  visit(records.callStacks...);
  visit(records.samples...);
  visit(records.communicators...);
  visit(records.collectiveCalls...);
  visit(records.races...);
  visit(records.checkedKernels...);
}

/// Keeps the records with times for which `keep(start, end)`, which may change them, is true.
void filterTimes(Records& records, const auto& keep) {
  const auto filter = [&]<class Record>(std::vector<Record>& list) {
    std::size_t kept = 0;
    for (Record& record : list) {
      bool stays = true;
      if constexpr (std::is_same_v<Record, Work>) {
        stays = keep(record.op.start, record.op.end);
      } else if constexpr (std::is_same_v<Record, RangeEdge>) {
        Nanos end = record.time;
        stays = keep(record.time, end);
      } else {
        stays = keep(record.time.start, record.time.end);
      }
      if (stays && &list[kept] != &record) {
        list[kept] = record;
      }
      kept += stays ? 1 : 0;
    }
    list.resize(kept);
  };
  filter(records.calls);
  filter(records.work);
  filter(records.overheads);
  filter(records.pageFaults);
  filter(records.ranges);
  filter(records.rangeEdges);
  filter(records.samples);
  filter(records.collectiveCalls);
}

}  // namespace streamscope::activity
