#include "cupti/tracer/assemble.h"

#include <algorithm>
#include <map>
#include <optional>
#include <unordered_map>

#include <fmt/core.h>

#include "core/analysis/mark_times.h"
#include "core/base/text.h"

namespace streamscope {
namespace {

using Note = Annotations::Note;

template <class Map>
typename Map::mapped_type valueOr(const Map& map, const typename Map::key_type& key) {
  const auto found = map.find(key);
  return found == map.end() ? typename Map::mapped_type() : found->second;
}

class Assembler {
 public:
  Assembler(const activity::Records& records, const Annotations& annotations, Trace& trace)
      : records_(records), annotations_(annotations), trace_(trace) {}

  void run() {
    for (const Annotations::NamedStream& stream : annotations_.streams) {
      // A stream that only runs callbacks is in no record, and is of its GPU's one context.
      const auto context =
          std::ranges::find(records_.contexts, stream.device, &activity::Context::device);
      trace_.streams.add({.name = trace_.strings.intern(stream.name),
                          .device = device(stream.device),
                          .kind = stream.kind,
                          .context = context == records_.contexts.end() ? 0 : context->id});
    }
    for (const auto& [name, systemId] : annotations_.threads) {
      threads_[{annotations_.process, systemId}] =
          trace_.threads.add({trace_.strings.intern(name), annotations_.process, systemId});
    }
    addCalls();
    addOps();
    addMarks();
    markSyncs();
    trimHostCopies();
    addOverheads();
    addFaults();
    addTimers();
    startFromZero();
    warn(records_.dropped, "CUPTI dropped {}, so the timeline has gaps", "record");
    warn(records_.untimed, "CUPTI gave no times for {}, which the timeline leaves out",
         "operation");
  }

 private:
  void addCalls() {
    std::unordered_map<std::uint32_t, std::optional<std::uint64_t>> tags;
    for (const activity::Tag& tag : records_.tags) {
      tags[tag.correlation] = tag.value;
    }
    std::vector<std::pair<Call, std::optional<std::uint64_t>>> calls;
    for (const activity::ApiCall& call : records_.calls) {
      if (call.time.start < annotations_.since) {
        lastLeftOut_ = std::max(lastLeftOut_, call.correlation);
        continue;
      }
      calls.emplace_back(Call{.start = call.time.start,
                              .end = call.time.end,
                              .thread = thread(call.process, call.thread),
                              .name = trace_.strings.intern(records_.names[call.name]),
                              .correlation = call.correlation},
                         valueOr(tags, call.correlation));
    }
    for (const Annotations::Span& span : annotations_.hostWork) {
      calls.emplace_back(
          Call{.start = span.time.start,
               .end = span.time.end,
               .kind = span.kind,
               .thread = thread(annotations_.process,
                                span.thread != 0 ? span.thread : annotations_.thread),
               .name = trace_.strings.intern(annotations_.noteFor(span.tag).label)},
          span.tag);
    }
    std::ranges::stable_sort(calls, {}, [](const auto& entry) { return entry.first.start; });

    for (auto& [call, tag] : calls) {
      const Note& note = notes_.emplace_back(tag ? annotations_.noteFor(*tag) : Note());
      call.step = note.step;
      call.position = note.position;
      if (note.stream) {
        call.kind = isQuery(call) ? CallKind::Other : CallKind::Issue;
        call.stream = StreamId(note.stream.value());
      }
      const CallId id = trace_.calls.add(call);
      if (call.correlation != 0) {
        byCorrelation_[call.correlation] = id;
      }
      if (tag) {
        byTag_[*tag] = id;
      }
    }
  }

  void addOps() {
    std::vector<Op> ops;
    for (const activity::Work& work : records_.work) {
      Op op = work.op;
      op.call = valueOr(byCorrelation_, work.correlation);
      if (!op.call && work.correlation != 0 && work.correlation <= lastLeftOut_) {
        continue;
      }
      const Note note = noteOf(op.call, op.graphNode);
      op.label = trace_.strings.intern(note.label.empty() ? records_.names[op.label] : note.label);
      // The branches of a graph run on streams that CUDA makes for them.
      const auto launchedOn =
          op.graphNode != 0 ? noteOf(op.call).stream : Index<Annotations::NamedStream>();
      op.stream = launchedOn ? StreamId(launchedOn.value())
                             : linkStream(op.call, work.stream, CallKind::Issue);
      op.rows = note.rows;
      op.from = note.from == Memory::Unknown ? op.from : note.from;
      op.to = note.to == Memory::Unknown ? op.to : note.to;
      ops.push_back(op);
    }
    for (const Annotations::Span& span : annotations_.callbacks) {
      const CallId call = valueOr(byTag_, span.tag);
      ops.push_back({.start = span.time.start,
                     .end = span.time.end,
                     .kind = OpKind::Callback,
                     .label = trace_.strings.intern(noteOf(call, span.graphNode).label),
                     .stream = StreamId(noteOf(call).stream.value()),
                     .call = call,
                     .graphNode = span.graphNode});
    }
    std::ranges::sort(ops, {},
                      [](const Op& op) { return std::tuple(op.call, op.graphNode, op.start); });
    for (const Op& op : ops) {
      trace_.ops.add(op);
    }
  }

  void addMarks() {
    std::multimap<CallId, const activity::EventUse*> uses;
    for (const activity::EventUse& use : records_.eventUses) {
      if (const CallId call = callOfWait(use.correlation)) {
        uses.emplace(call, &use);
      }
    }
    std::unordered_map<std::uint64_t, MarkId> bySyncId;
    std::unordered_map<std::uint32_t, MarkId> latestRecord;
    for (const auto& [call, use] : uses) {
      const std::string_view name = noteOf(call).event;
      Mark mark{.kind = use->kind,
                .event = trace_.strings.intern(name.empty() ? fmt::format("event {}", use->event)
                                                            : std::string(name)),
                .call = call};
      if (use->kind != MarkKind::HostWait) {
        mark.stream = linkStream(call, use->stream, CallKind::Issue);
      }
      if (use->kind != MarkKind::Record) {
        mark.record =
            use->syncId ? valueOr(bySyncId, *use->syncId) : valueOr(latestRecord, use->event);
      }
      const MarkId id = trace_.marks.add(mark);
      if (use->kind == MarkKind::Record) {
        latestRecord[use->event] = id;
        if (const std::uint64_t syncId = use->syncId.value_or(0); syncId != 0) {
          bySyncId[syncId] = id;
        }
      }
    }
  }

  void markSyncs() {
    for (const activity::HostSync& sync : records_.hostSyncs) {
      if (const CallId id = callOfWait(sync.correlation); id && sync.stream) {
        linkStream(id, *sync.stream, CallKind::Sync);
      } else if (id) {
        describeCall(id, CallKind::Sync, {});
      }
    }
  }

  /// The record of a copy from host to host takes in the call's wait for its stream.
  void trimHostCopies() {
    std::vector<Nanos> turns;
    for (const OpId id : trace_.ops.ids()) {
      if (const Op op = trace_.ops[id]; op.direction == CopyDirection::HostToHost) {
        if (turns.empty()) {
          turns = turnTimes(trace_);
        }
        trace_.ops.at<&Op::start>(id) = std::clamp(turns[id.value()], op.start, op.end);
      }
    }
  }

  void addOverheads() {
    const TimeRange extent = extentOf(trace_);
    for (const activity::Overhead& overhead : records_.overheads) {
      if (overhead.time.start >= extent.start && overhead.time.start < extent.end) {
        trace_.overheads.add({overhead.time.start, std::max(overhead.time.start, overhead.time.end),
                              overhead.kind, valueOr(byCorrelation_, overhead.correlation)});
      }
    }
  }

  void addFaults() {
    std::vector<activity::PageFaults> faults = records_.pageFaults;
    std::ranges::sort(faults, {},
                      [](const auto& each) { return std::pair(each.device, each.time.start); });
    const Nanos first = extentOf(trace_).start;
    for (const auto& [time, ordinal] : faults) {
      if (time.start >= first) {
        addPageFaults(trace_, device(ordinal), time);
      }
    }
  }

  void addTimers() {
    std::vector<Annotations::Span> spans = annotations_.timers;
    std::ranges::stable_sort(spans, {},
                             [](const Annotations::Span& span) { return span.time.start; });
    for (const Annotations::Span& span : spans) {
      const Note note = annotations_.noteFor(span.tag);
      trace_.timers.add({span.time.start, span.time.end, trace_.strings.intern(note.label),
                         note.step, note.bytes, note.items});
    }
  }

  void startFromZero() {
    Nanos origin = extentOf(trace_).start;
    if (!trace_.timers.empty()) {
      origin = std::min(origin, trace_.timers[TimerId(0)].start);
    }
    const auto shift = [&](auto& table) {
      for (const auto id : table.ids()) {
        auto row = table[id];
        row.start -= origin;
        row.end -= origin;
        table.set(id, row);
      }
    };
    shift(trace_.calls);
    shift(trace_.ops);
    shift(trace_.overheads);
    shift(trace_.timers);
  }

  void warn(std::size_t count, fmt::format_string<std::string> message, std::string_view noun) {
    if (count > 0) {
      trace_.info.warnings.push_back(fmt::format(message, counted(count, noun)));
    }
  }

  [[nodiscard]] Note noteOf(CallId call, std::uint32_t graphNode = 0) const {
    const Note note = call ? notes_[call.value()] : Note();
    return graphNode != 0 && note.position ? annotations_.noteForNode(note.position, graphNode)
                                           : note;
  }

  [[nodiscard]] bool isQuery(const Call& call) const {
    return trace_.strings[call.name].ends_with("Query");
  }

  /// None for a query, which CUPTI records as a wait if it found the work done.
  [[nodiscard]] CallId callOfWait(std::uint32_t correlation) const {
    const CallId call = valueOr(byCorrelation_, correlation);
    return call && isQuery(trace_.calls[call]) ? CallId() : call;
  }

  void describeCall(CallId id, CallKind kind, StreamId stream) {
    Call call = trace_.calls[id];
    call.kind = kind;
    call.stream = stream;
    trace_.calls.set(id, call);
  }

  /// The stream that a record names, which its call, if it has one, is marked as using.
  StreamId linkStream(CallId call, activity::StreamKey key, CallKind kind) {
    StreamId& id = streams_[key];
    if (!id) {
      const auto named = noteOf(call).stream;
      id = named ? StreamId(named.value()) : trace_.streams.add({});
      describeStream(id, key);
    }
    if (call) {
      describeCall(call, kind, id);
    }
    return id;
  }

  void describeStream(StreamId id, activity::StreamKey key) {
    const auto context = std::ranges::find(records_.contexts, key.context, &activity::Context::id);
    const auto created = std::ranges::find(records_.streams, key, &activity::Stream::key);
    const bool hasContext = context != records_.contexts.end();
    const bool wasCreated = created != records_.streams.end();

    Stream stream = trace_.streams[id];
    stream.device = device(hasContext ? context->device : 0);
    stream.context = key.context;
    stream.cudaId = key.stream;
    stream.priority = wasCreated ? created->priority : 0;
    if (!stream.name) {
      stream.name = trace_.strings.intern(fmt::format("stream {}", key.stream));
      stream.kind = wasCreated ? created->kind : StreamKind::Unknown;
      if (hasContext && context->legacyStream == key.stream) {
        stream.kind = StreamKind::Legacy;
      }
    }
    trace_.streams.set(id, stream);
  }

  DeviceId device(std::uint32_t ordinal) {
    for (const DeviceId id : trace_.devices.ids()) {
      if (trace_.devices[id].ordinal == ordinal) {
        return id;
      }
    }
    return trace_.devices.add({.ordinal = ordinal});
  }

  ThreadId thread(std::uint32_t process, std::uint32_t systemId) {
    ThreadId& id = threads_[{process, systemId}];
    if (!id) {
      const std::string name =
          process == systemId ? "main thread" : fmt::format("thread {}", systemId);
      id = trace_.threads.add({trace_.strings.intern(name), process, systemId});
    }
    return id;
  }

  const activity::Records& records_;
  const Annotations& annotations_;
  Trace& trace_;
  std::vector<Note> notes_;  ///< One for each of the trace's calls.
  std::unordered_map<std::uint32_t, CallId> byCorrelation_;
  std::unordered_map<std::uint64_t, CallId> byTag_;
  std::map<activity::StreamKey, StreamId> streams_;
  std::map<std::pair<std::uint32_t, std::uint32_t>, ThreadId> threads_;
  std::uint32_t lastLeftOut_ = 0;
};

}  // namespace

void assembleTrace(const activity::Records& records, const Annotations& annotations, Trace& trace) {
  Assembler(records, annotations, trace).run();
}

}  // namespace streamscope
