#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <vector>

#include "core/trace/rows.h"

/// CUPTI's records, copied out of its buffers: in no order, not yet joined, and free of CUPTI's
/// types, pointers and versions. Times are on CUPTI's clock.
namespace streamscope::activity {

/// Stream ids are unique only within a context.
struct StreamKey {
  std::uint32_t context = 0;
  std::uint32_t stream = 0;
  auto operator<=>(const StreamKey&) const = default;
};

struct ApiCall {
  TimeRange time;
  StringId name;
  std::uint32_t process = 0;
  std::uint32_t thread = 0;
  std::uint32_t correlation = 0;
};

/// A kernel, a copy or a memset.
struct Work {
  Op op;  ///< Without its stream and its call.
  StreamKey stream;
  std::uint32_t correlation = 0;
};

struct EventUse {
  MarkKind kind = MarkKind::Record;
  StreamKey stream;
  std::uint32_t event = 0;
  /// Joins a wait to its record; 0 for an event never recorded. Absent before CUDA 12.8.
  std::optional<std::uint64_t> syncId;
  std::uint32_t correlation = 0;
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
};

struct Context {
  std::uint32_t id = 0;
  std::uint32_t device = 0;
  std::uint32_t legacyStream = 0;
};

struct Records {
  StringPool names;  ///< Of the calls and the kernels.
  std::vector<ApiCall> calls;
  std::vector<Work> work;
  std::vector<EventUse> eventUses;
  std::vector<HostSync> hostSyncs;
  std::vector<Overhead> overheads;
  std::vector<PageFaults> pageFaults;
  std::vector<Tag> tags;
  std::vector<Stream> streams;
  std::vector<Context> contexts;
  std::size_t dropped = 0;  ///< By CUPTI, for want of buffer space.
  std::size_t untimed = 0;  ///< Work that came without times, and is left out.
};

}  // namespace streamscope::activity
