#include "core/4_ingest/assembly/assemble.h"

#include <algorithm>
#include <limits>
#include <map>
#include <optional>
#include <ranges>
#include <unordered_map>

#include <fmt/core.h>

#include "core/1_base/error.h"
#include "core/1_base/sort.h"
#include "core/1_base/text.h"
#include "core/3_trace/functions_by_name.h"
#include "core/3_trace/order/mark_times.h"
#include "core/3_trace/validate.h"
#include "core/4_ingest/assembly/call_index.h"
#include "core/4_ingest/assembly/op_order.h"
#include "core/4_ingest/stacks/stack_tables.h"

namespace streamscope {
namespace {

using Note = Annotations::Note;

/// A scenario's green contexts are numbered from here, clear of CUPTI's own numbers.
constexpr std::uint32_t kGreenContexts = 1U << 30U;

template <class Map>
typename Map::mapped_type valueOr(const Map& map, const typename Map::key_type& key) {
  const auto found = map.find(key);
  return found == map.end() ? typename Map::mapped_type() : found->second;
}

/// For work that its records do not name: "upload (pageable)".
std::string labelFor(const Op& op) {
  if (op.kind != OpKind::Copy) {
    return std::string(nameOf(op.kind));
  }
  constexpr auto kNames =
      makeNames("copy", "upload", "download", "device copy", "host copy", "peer copy");
  const std::string_view name = kNames.at(static_cast<std::size_t>(op.direction));
  if (op.migration != Migration::None) {
    return fmt::format("{} (migration)", name);
  }
  const Memory host = op.direction == CopyDirection::DeviceToHost ? op.to : op.from;
  return isHostMemory(host) ? fmt::format("{} ({})", name, nameOf(host)) : std::string(name);
}

class Assembler {
 public:
  Assembler(const activity::Records& records, const Annotations& annotations, Trace& trace)
      : records_(records), annotations_(annotations), trace_(trace), names_(records.names.size()) {}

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
    addDetails();
    addOps();
    addMarks();
    markSyncs();
    trimHostCopies();
    addRanges();
    addOverheads();
    addFaults();
    addTimers();
    addCheckedKernels();
    FrameCopier frames(records_, trace_);
    addStacks(frames);
    addRaces(frames);
    for (const GraphEdge& edge : records_.graphEdges) {
      trace_.graphEdges.add(edge);
    }
  }

 private:
  /// Those of the records and the host's work, each in order of time, are taken in turn.
  void addCalls() {
    std::unordered_map<std::uint32_t, std::optional<std::uint64_t>> tags;
    for (const activity::Tag& tag : records_.tags) {
      tags[tag.correlation] = tag.value;
    }
    std::vector<const activity::ApiCall*> calls;
    for (const activity::ApiCall& call : records_.calls) {
      if (call.time.start < annotations_.since) {
        lastLeftOut_ = std::max(lastLeftOut_, call.correlation);
      } else {
        calls.push_back(&call);
      }
    }
    std::vector<Annotations::Span> spans = annotations_.hostWork;
    sortMostlySorted(calls, {}, [](const auto* call) { return call->time.start; });
    std::ranges::stable_sort(spans, {}, [](const auto& span) { return span.time.start; });

    auto span = spans.begin();
    for (const activity::ApiCall* call : calls) {
      for (; span != spans.end() && span->time.start < call->time.start; ++span) {
        addHostWork(*span);
      }
      addCall({.start = call->time.start,
               .end = call->time.end,
               .kind = call->isPoll ? CallKind::Sync : CallKind::Other,
               .thread = thread(call->process, call->thread),
               .name = nameFor(call->name),
               .correlation = call->correlation,
               .ending = call->ending},
              valueOr(tags, call->correlation));
    }
    std::for_each(span, spans.end(), [this](const auto& rest) { addHostWork(rest); });
    byCorrelation_ = CallIndex(trace_.calls);
  }

  void addHostWork(const Annotations::Span& span) {
    const Note note = annotations_.noteFor(span.tag);
    addCall({.start = span.time.start,
             .end = span.time.end,
             .kind = span.kind,
             .thread =
                 thread(annotations_.process, span.thread != 0 ? span.thread : annotations_.thread),
             .name = trace_.strings.intern(note.function.empty() ? note.label : note.function)},
            span.tag);
  }

  void addCall(Call call, std::optional<std::uint64_t> tag) {
    if (tag) {
      notes_.resize(trace_.calls.size());
      const Note& note = notes_.emplace_back(annotations_.noteFor(*tag));
      call.step = note.step;
      call.position = note.position;
      if (note.stream) {
        call.kind = functions_[call.name].tells == Tells::Query ? call.kind : CallKind::Issue;
        call.stream = StreamId(note.stream.value());
      }
      byTag_[*tag] = CallId(trace_.calls.size());
    }
    trace_.calls.add(call);
  }

  void addDetails() {
    for (const activity::CallDetail& detail : records_.details) {
      if (const CallId call = byCorrelation_[detail.correlation]) {
        details_[call.value()] = &detail;
        trace_.calls.set<&Call::graph>(call, detail.graph);
        if (detail.stream) {
          linkStream(call, *detail.stream, CallKind::Issue);
        }
      }
    }
  }

  void addOps() {
    // A scenario times its own callbacks.
    std::vector<activity::Work> withCallbacks;
    std::vector<CallId> calls;
    calls.reserve(records_.work.size());
    for (const activity::Work& work : records_.work) {
      calls.push_back(byCorrelation_[work.correlation]);
    }
    for (const Annotations::Span& span : annotations_.callbacks) {
      if (withCallbacks.empty()) {
        withCallbacks = records_.work;
      }
      calls.push_back(valueOr(byTag_, span.tag));
      withCallbacks.push_back({{.start = span.time.start,
                                .end = span.time.end,
                                .kind = OpKind::Callback,
                                .graphNode = span.graphNode}});
    }
    const std::span work(withCallbacks.empty() ? records_.work : withCallbacks);
    for (const PlacedWork& placed : inOrderOfIssue(work, calls, trace_.calls)) {
      const activity::Work& own = work[placed.work];
      if (placed.call || own.correlation == 0 || own.correlation > lastLeftOut_) {
        addOp(own, placed.call);
      }
    }
  }

  void addOp(const activity::Work& work, CallId call) {
    Op op = work.op;
    op.call = call;
    const Note note = noteOf(call, op.graphNode);
    op.rows = note.rows;
    op.placedTogether = std::max(op.placedTogether, note.cooperativeBlocks);
    op.from = note.from == Memory::Unknown ? op.from : note.from;
    op.to = note.to == Memory::Unknown ? op.to : note.to;
    const activity::CallDetail* const detail = valueOr(details_, call.value());
    if (detail != nullptr && op.graphNode == 0) {
      op.rows = detail->rows;
      op.bytes = op.bytes != 0 ? op.bytes : detail->bytes;
    }
    if (!note.label.empty()) {
      op.label = trace_.strings.intern(note.label);
    } else {
      op.label = op.label ? nameFor(op.label) : trace_.strings.intern(labelFor(op));
    }
    // The branches of a graph run on streams that CUDA makes for them.
    const bool goesByCall = call && (op.graphNode != 0 || op.kind == OpKind::Callback);
    if (goesByCall && (noteOf(call).stream || (detail != nullptr && detail->stream))) {
      op.stream = trace_.calls[call].stream;
    } else {
      const bool isFirst = !goesByCall || !trace_.calls[call].stream;
      op.stream = linkStream(isFirst ? call : CallId(), work.stream, CallKind::Issue);
    }
    trace_.ops.add(op);
  }

  /// In the order of their calls, and of a graph's nodes within a call.
  [[nodiscard]] auto eventUsesInOrder() const {
    std::multimap<std::pair<CallId, std::uint32_t>, const activity::EventUse*> uses;
    for (const activity::EventUse& use : records_.eventUses) {
      if (const CallId call = callOfWait(use.correlation)) {
        uses.emplace(std::pair(call, use.graphNode), &use);
      } else if (const CallId before = byCorrelation_.lastBefore(use.correlation);
                 before && use.kind == MarkKind::Record) {
        // A profiler can name a record whose call it leaves out. It comes after all of that one's.
        uses.emplace(std::pair(before, std::numeric_limits<std::uint32_t>::max()), &use);
      }
    }
    return uses;
  }

  /// `call` made `use`, or is the last before it if the profiler left its own call out.
  Mark markOf(const activity::EventUse& use, CallId call) {
    const bool isOwn = trace_.calls[call].correlation == use.correlation;
    const std::string_view name = isOwn ? noteOf(call).event : "";
    const bool isOfContext =
        isOwn && functions_[trace_.calls[call].name].tells == Tells::WholeContext;
    Mark mark{.kind = use.kind,
              .event = trace_.strings.intern(name.empty() ? fmt::format("event {}", use.event)
                                                          : std::string(name)),
              .call = call,
              .scope = isOfContext ? MarkScope::Context : MarkScope::Stream,
              .graphNode = use.graphNode};
    if (use.kind != MarkKind::HostWait) {
      mark.stream = linkStream(isOwn ? call : CallId(), use.stream, CallKind::Issue);
    }
    return mark;
  }

  void addMarks() {
    std::unordered_map<std::uint64_t, MarkId> bySyncId;
    std::unordered_map<std::uint32_t, MarkId> latestRecord;
    for (const auto& [place, use] : eventUsesInOrder()) {
      Mark mark = markOf(*use, place.first);
      if (use->kind != MarkKind::Record) {
        mark.record =
            use->syncId ? valueOr(bySyncId, *use->syncId) : valueOr(latestRecord, use->event);
        const bool neverRecorded = annotations_.hasEveryRecord || use->syncId == 0U;
        mark.basis = mark.record || neverRecorded ? Basis::Recorded : Basis::Missing;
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
    for (const CallId id : trace_.calls.ids()) {
      if (functions_[trace_.calls[id].name].isSync()) {
        trace_.calls.set<&Call::kind>(id, CallKind::Sync);
      }
    }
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
        trace_.ops.set<&Op::start>(id, std::clamp(turns[id.value()], op.start, op.end));
      }
    }
  }

  void addRanges() {
    std::vector<activity::Range> ranges = records_.ranges;
    std::ranges::stable_sort(ranges, {}, [](const activity::Range& range) {
      return std::pair(range.time.start, -range.time.end);  // The outer one first.
    });
    for (const activity::Range& each : ranges) {
      Range range{each.time.start, each.time.end, each.kind, nameFor(each.name)};
      range.ending = each.ending;
      if (each.kind == RangeKind::Graph) {
        range.call = byCorrelation_[each.correlation];
        range.stream = linkStream(range.call, each.stream, CallKind::Issue);
      } else {
        range.thread = thread(annotations_.process, each.thread);
      }
      trace_.ranges.add(range);
    }
  }

  void addOverheads() {
    const TimeRange extent = extentOf(trace_);
    for (const activity::Overhead& overhead : records_.overheads) {
      if (overhead.time.start >= extent.start && overhead.time.start < extent.end) {
        trace_.overheads.add({overhead.time.start, std::max(overhead.time.start, overhead.time.end),
                              overhead.kind, byCorrelation_[overhead.correlation]});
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

  void addStacks(FrameCopier& frames) {
    for (const auto [correlation, stack] : records_.callStacks) {
      if (const CallId call = byCorrelation_[correlation]) {
        trace_.calls.set<&Call::stack>(call, frames.copy(stack));
      }
    }
    for (const activity::Sample& sample : joinedSamples(records_.samples)) {
      const ThreadId sampled = valueOr(threads_, {annotations_.process, sample.thread});
      if (const FrameId stack = sampled ? frames.copy(sample.stack) : FrameId()) {
        trace_.samples.add({sample.time.start, sample.time.end, sampled, stack});
      }
    }
  }

  void addRaces(FrameCopier& frames) {
    std::map<std::uint32_t, Race> races;
    for (const activity::Race& each : records_.races) {
      const auto& [first, second] = each.racers;
      Race& race = races[each.number];
      if (race.count == 0 || each.basis < race.basis) {
        race = {opOf(first),
                opOf(second),
                nameFor(first.name),
                nameFor(second.name),
                linkStream({}, first.stream, CallKind::Issue),
                linkStream({}, second.stream, CallKind::Issue),
                frames.copy(first.stack),
                frames.copy(second.stack),
                frames.copy(first.nodeStack),
                frames.copy(second.nodeStack),
                first.touch,
                second.touch,
                each.kind,
                each.basis,
                each.bytes,
                race.count};
      }
      race.count += each.count;
    }
    for (const auto& [number, race] : races) {
      trace_.races.add(race);
    }
  }

  void addCheckedKernels() {
    std::map<std::pair<StringId, Coverage>, std::uint64_t> kernels;
    for (const activity::CheckedKernel& kernel : records_.checkedKernels) {
      kernels[{nameFor(kernel.name), kernel.coverage}] += kernel.launches;
    }
    for (const auto& [kernel, launches] : kernels) {
      trace_.checkedKernels.add({kernel.first, kernel.second, launches});
    }
  }

  [[nodiscard]] OpId opOf(const activity::Racer& racer) const {
    const CallId call = byCorrelation_[racer.correlation];
    const auto places = std::views::iota(std::size_t{0}, call ? trace_.ops.size() : 0);
    const auto found = std::ranges::lower_bound(
        places, call, {}, [this](std::size_t place) { return trace_.ops[OpId(place)].call; });
    return found != places.end() && trace_.ops[OpId(*found)].call == call ? OpId(*found) : OpId();
  }

  StringId nameFor(StringId inRecords) {
    if (inRecords && !names_[inRecords.value()]) {
      names_[inRecords.value()] = trace_.strings.intern(records_.names[inRecords]);
    }
    return inRecords ? names_[inRecords.value()] : StringId();
  }

  [[nodiscard]] Note noteOf(CallId call, std::uint32_t graphNode = 0) const {
    const Note note = call.value() < notes_.size() ? notes_[call.value()] : Note();
    return graphNode != 0 && note.position ? annotations_.noteForNode(note.position, graphNode)
                                           : note;
  }

  [[nodiscard]] bool isSingleQuery(const Call& call) const {
    return functions_[call.name].tells == Tells::Query && call.kind != CallKind::Sync;
  }

  /// None for a single query, which CUPTI records as a wait if it found the work done.
  [[nodiscard]] CallId callOfWait(std::uint32_t correlation) const {
    const CallId call = byCorrelation_[correlation];
    return call && isSingleQuery(trace_.calls[call]) ? CallId() : call;
  }

  void describeCall(CallId id, CallKind kind, StreamId stream) {
    trace_.calls.set<&Call::kind>(id, kind);
    trace_.calls.set<&Call::stream>(id, stream);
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
    const auto created = std::ranges::find(records_.streams, key, &activity::Stream::key);
    const bool wasCreated = created != records_.streams.end();
    const std::uint32_t owner =
        wasCreated && created->greenContext != 0 ? created->greenContext : key.context;
    const auto context = std::ranges::find(records_.contexts, owner, &activity::Context::id);
    const bool hasContext = context != records_.contexts.end();

    Stream stream = trace_.streams[id];
    if (key.context >= activity::kMigrationContexts) {
      return trace_.streams.set(id, {.name = trace_.strings.intern("migrations"),
                                     .device = device(key.context - activity::kMigrationContexts)});
    }
    stream.device = device(hasContext ? context->device : 0);
    stream.context = owner;
    stream.multiprocessors = hasContext ? context->multiprocessors : 0;
    if (id.value() < annotations_.streams.size() &&
        annotations_.streams[id.value()].greenContext != 0) {
      stream.context = kGreenContexts + annotations_.streams[id.value()].greenContext;
      stream.multiprocessors = annotations_.streams[id.value()].multiprocessors;
    }
    stream.cudaId = key.stream;
    stream.priority = wasCreated ? created->priority : 0;
    if (!stream.name) {
      stream.name = trace_.strings.intern(fmt::format("stream {}", key.stream));
      stream.kind = wasCreated ? created->kind : StreamKind::Unknown;
      if (hasContext && context->legacyStream == key.stream) {
        stream.kind = StreamKind::Legacy;
      } else if (stream.multiprocessors != 0) {
        stream.kind = StreamKind::NonBlocking;  // A green context has no others.
      }
    }
    trace_.streams.set(id, stream);
  }

  DeviceId device(std::uint32_t ordinal) {
    if (const DeviceId known = findDevice(trace_, ordinal)) {
      return known;
    }
    // At once, as each one more makes the search longer.
    if (const std::string excess = findExcess(trace_); !excess.empty()) {
      throw LimitError(excess);
    }
    return trace_.devices.add({.ordinal = ordinal});
  }

  ThreadId thread(std::uint32_t process, std::uint32_t number) {
    ThreadId& id = threads_[{process, number}];
    if (id) {
      return id;
    }
    Thread thread{.process = process, .systemId = number};
    for (const activity::Thread& each : records_.threads) {
      thread.name = each.id == number && each.name ? nameFor(each.name) : thread.name;
    }
    if (!thread.name) {
      thread.name = trace_.strings.intern(
          process == thread.systemId ? "main thread" : fmt::format("thread {}", thread.systemId));
    }
    return id = trace_.threads.add(thread);
  }

  const activity::Records& records_;
  const Annotations& annotations_;
  Trace& trace_;
  mutable FunctionsByName functions_{trace_.strings};
  std::vector<StringId> names_;  ///< By their ids in the records.
  std::vector<Note> notes_;      ///< By call, up to the last that has one.
  CallIndex byCorrelation_;
  std::unordered_map<std::uint32_t, const activity::CallDetail*> details_;  ///< By call.
  std::unordered_map<std::uint64_t, CallId> byTag_;
  std::map<activity::StreamKey, StreamId> streams_;
  std::map<std::pair<std::uint32_t, std::uint32_t>, ThreadId> threads_;
  std::uint32_t lastLeftOut_ = 0;
};

void startFromZero(Trace& trace) {
  Nanos origin = extentOf(trace).start;
  if (!trace.timers.empty()) {
    origin = std::min(origin, trace.timers[TimerId(0)].start);
  }
  shiftTimes(trace, -origin);
}

}  // namespace

void joinRecords(const activity::Records& records, const Annotations& annotations, Trace& trace) {
  Assembler(records, annotations, trace).run();
}

void assembleTrace(const activity::Records& records, const Annotations& annotations, Trace& trace) {
  joinRecords(records, annotations, trace);
  startFromZero(trace);
  warnOfLosses(records.dropped, records.untimed.size(), trace.info);
}

void warnOfLosses(std::size_t dropped, std::size_t untimed, TraceInfo& info) {
  if (dropped > 0) {
    info.warn(WarningKind::DroppedRecords, fmt::format("CUPTI dropped {}, so the timeline has gaps",
                                                       counted(dropped, "record")));
  }
  if (untimed > 0) {
    info.warn(WarningKind::DroppedRecords,
              fmt::format("CUPTI gave no times for {}, which the timeline leaves out",
                          counted(untimed, "operation")));
  }
}

}  // namespace streamscope
