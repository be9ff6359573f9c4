#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "core/3_trace/records/records.h"
#include "core/3_trace/trace.h"

namespace streamscope {

/// What the traced code knows and CUPTI's records do not. All of it is optional.
struct Annotations {
  struct NamedStream {
    std::string name;
    StreamKind kind = StreamKind::Unknown;
    std::uint32_t device = 0;
    std::uint32_t greenContext = 0;     ///< Counted from 1. Records name only its parent.
    std::uint32_t multiprocessors = 0;  ///< Of that context.
  };

  struct NamedThread {
    std::string name;
    std::uint32_t systemId = 0;
  };

  struct Note {
    StepId step;
    std::string_view label;
    std::string_view function;  ///< Empty if the host does the step by itself.
    std::string_view event;
    Index<NamedStream> stream;
    std::uint32_t rows = 0;  ///< A 2D copy's record has only its bytes.
    Memory from{};           ///< Records call mapped memory pinned.
    Memory to{};
    std::uint32_t cooperativeBlocks = 0;  ///< Records do not show that attribute of a launch.
    CallPosition position;
    Bytes bytes = 0;          ///< What a timer covers.
    std::uint64_t items = 0;  ///< What a timer covers.
  };

  /// Timed by the traced code itself, with `Tracer::now()`.
  struct Span {
    std::uint64_t tag = 0;
    TimeRange time;
    std::uint32_t thread = 0;  ///< If not `Annotations::thread`.
    CallKind kind = CallKind::HostWork;
    std::uint32_t graphNode = 0;
  };

  /// If so, a wait that finds no record of its event had none. If not, its link is missing.
  bool hasEveryRecord = false;
  Nanos since = 0;  ///< Calls that started earlier are left out, with all that they issued.
  std::vector<NamedStream> streams;  ///< They come first in the trace, in this order.
  std::function<Note(std::uint64_t tag)> noteFor;
  std::vector<Span> hostWork;
  std::vector<Span> callbacks;       ///< Each has the tag of the call that issued it.
  std::uint32_t process = 0;         ///< The process that did `hostWork`.
  std::uint32_t thread = 0;          ///< The thread that did `hostWork`.
  std::vector<NamedThread> threads;  ///< They come first in the trace, in this order.
  std::vector<Span> timers;
  /// For a node, counted from 1, of the graph that a call launched.
  std::function<Note(CallPosition launch, std::uint32_t node)> noteForNode;
};

/// Joins one process's records into `trace`, which holds only its devices so far. Times stay as
/// they are. O(n log n).
void joinRecords(const activity::Records& records, const Annotations& annotations, Trace& trace);

/// The same for a run of a scenario: times come to count from the first call, and warnings say what
/// is missing.
void assembleTrace(const activity::Records& records, const Annotations& annotations, Trace& trace);

/// Says what the tracer lost, if anything.
void warnOfLosses(std::size_t dropped, std::size_t untimed, TraceInfo& info);

}  // namespace streamscope
