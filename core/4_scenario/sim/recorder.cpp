#include "core/4_scenario/sim/recorder.h"

#include <algorithm>

#include "core/1_base/overloaded.h"
#include "core/4_scenario/program/copies.h"
#include "core/4_scenario/traces/scenario_info.h"

namespace streamscope::sim {
namespace {

constexpr Nanos kNotYet = -1;

Device describe(const Profile& profile) {
  const auto count = [](std::int64_t number) { return static_cast<std::uint32_t>(number); };
  return {.computeMajor = count(profile.computeCapability / 10),
          .computeMinor = count(profile.computeCapability % 10),
          .multiprocessors = count(profile.multiprocessors),
          .threadsPerMultiprocessor = count(profile.threadsPerSm),
          .blocksPerMultiprocessor = count(profile.blocksPerSm),
          .sharedMemoryPerMultiprocessor = count(profile.sharedMemoryPerSm),
          .copyEngines = count(profile.copyEngines),
          .sharedMemoryPerBlock = count(profile.sharedMemoryPerBlock),
          .l2Cache = count(profile.l2Cache),
          .residentKernels = count(profile.residentKernels)};
}

Op describe(const program::Call& call, const Program& program) {
  const auto transfer = [](OpKind kind, const program::Region& to) {
    return Op{.kind = kind,
              .bytes = to.bytes(),
              .rows = to.is2D() ? static_cast<std::uint32_t>(to.rows) : 0,
              .to = to.memory};
  };
  return std::visit(
      Overloaded{[&](const program::Kernel& kernel) {
                   return Op{
                       .blocks = kernel.blocks,
                       .threads = static_cast<std::uint16_t>(kernel.threads),
                       .sharedMemory = kernel.sharedMemory,
                       .placedTogether = kernel.placedTogether() > 1 ? kernel.placedTogether() : 0,
                       .collective = kernel.collective ? program[kernel.collective].kind
                                                       : CollectiveKind::None};
                 },
                 [&](const program::Copy& copy) {
                   Op op = transfer(OpKind::Copy, copy.to);
                   op.direction = directionOf(copy, program);
                   op.from = copy.from.memory;
                   op.bytes = bytesOf(copy, program);
                   return op;
                 },
                 [&](const program::Memset& fill) { return transfer(OpKind::Memset, fill.to); },
                 [](const auto& /*callback*/) { return Op{.kind = OpKind::Callback}; }},
      call.action);
}

}  // namespace

Recorder::Recorder(const Agenda& agenda, const Profile& profile, const Program& program)
    : agenda_(agenda),
      program_(program),
      streams_(program.streams.size()),
      latestRecords_(program.events.size()) {
  trace_.info.source = SourceKind::Simulated;
  Device device = describe(profile);
  device.name = trace_.strings.intern(profile.displayName());
  for (; device.ordinal < program.devices; ++device.ordinal) {
    trace_.devices.add(device);
  }
  for (const program::Thread& thread : program.threads) {
    trace_.threads.add({trace_.strings.intern(thread.name)});
  }
  for (const Index<program::Stream> id : usedStreams(program)) {
    const program::Stream& stream = program[id];
    const Index<program::GreenContext> green = stream.greenContext;
    streams_[id.value()] = trace_.streams.add({.name = trace_.strings.intern(stream.name),
                                               .device = DeviceId(stream.device),
                                               .kind = stream.kind,
                                               .priority = profile.clampPriority(stream.priority),
                                               .context = green ? green.value() + 1 : 0,
                                               .multiprocessors = green ? program[green].sms : 0});
  }
  trace_.calls.reserve(program.calls.size());
  trace_.ops.reserve(program.calls.size());
}

CallId Recorder::beginCall(CallPosition position, std::string_view name, CallKind kind) {
  const program::Call& call = program_[position];
  return trace_.calls.add({.start = agenda_.now(),
                           .end = kNotYet,
                           .kind = kind,
                           .thread = ThreadId(call.thread.value()),
                           .name = trace_.strings.intern(name),
                           .stream = call.stream ? streams_[call.stream.value()] : StreamId(),
                           .step = call.step,
                           .position = position});
}

void Recorder::endCall(CallId call) {
  trace_.calls.set<&streamscope::Call::end>(call, agenda_.now());
}

OpId Recorder::addOp(CallId call, const program::Call& operation, std::uint32_t graphNode) {
  Op op = describe(operation, program_);
  op.start = op.end = kNotYet;

  op.stream = trace_.calls[call].stream;
  op.call = call;
  op.graphNode = graphNode;
  return trace_.ops.add(op);
}

void Recorder::setQueue(OpId op, ChannelKind kind, std::uint32_t channel) {
  trace_.ops.set<&Op::channelKind>(op, kind);
  trace_.ops.set<&Op::channel>(op, channel);
}

void Recorder::startOp(OpId op) {
  if (trace_.ops[op].start == kNotYet) {
    trace_.ops.set<&Op::start>(op, agenda_.now());
  }
}

void Recorder::endOp(OpId op) {
  trace_.ops.set<&Op::end>(op, agenda_.now());
}

void Recorder::addMark(CallId call, MarkKind kind, Index<program::Event> event) {
  MarkId& latest = latestRecords_[event.value()];
  const MarkId mark = trace_.marks.add({.kind = kind,
                                        .event = trace_.strings.intern(program_[event].name),
                                        .stream = trace_.calls[call].stream,
                                        .call = call,
                                        .record = kind == MarkKind::Record ? MarkId() : latest});
  latest = kind == MarkKind::Record ? mark : latest;
}

void Recorder::addOverhead(CallId call, OverheadKind kind, Nanos since) {
  trace_.overheads.add({since, agenda_.now(), kind, call});
}

void Recorder::addPageFaults(std::uint32_t device, Nanos since) {
  streamscope::addPageFaults(trace_, DeviceId(device), {since, agenda_.now()});
}

void Recorder::addTimer(const program::Call& stop, Nanos since) {
  const program::StopTimer& timer = *stop.as<program::StopTimer>();
  trace_.timers.add({since, agenda_.now(), trace_.strings.intern(stop.label), stop.step,
                     timer.bytes, timer.items});
}

void Recorder::addCollective(OpId op, const program::Call& operation) {
  const auto [id, kind, bytes] = *collectiveOf(operation, program_);
  const auto& [name, members] = program_[id];
  trace_.collectives.add(
      {.op = op,
       .kind = kind,
       .group = trace_.strings.intern(name),
       .groupSize = static_cast<std::uint32_t>(members.size()),
       .place =
           Rank(std::ranges::find(members, entryFlagOf(operation, program_)) - members.begin()),
       .bytes = bytes});
}

Trace Recorder::finish(Nanos cutOff) {
  trace_.ops.keepIf([](const Op& op) { return op.start != kNotYet; });
  // In one tight loop, the cache misses of a million different labels overlap.
  for (const OpId id : trace_.ops.ids()) {
    const Op op = trace_.ops[id];
    const program::Call& call = program_[trace_.calls[op.call].position];
    const program::Call& operation =
        op.graphNode == 0
            ? call
            : program_[call.as<program::LaunchGraph>()->graph].nodes[op.graphNode - 1].call;
    trace_.ops.set<&Op::label>(id, trace_.strings.intern(operation.label));
    if (op.collective != CollectiveKind::None) {
      addCollective(id, operation);
    }
  }
  const auto cutShort = [cutOff]<class Row>(Table<Row>& table) {
    for (const Index<Row> id : table.ids()) {
      if (table[id].end == kNotYet) {
        table.template set<&Row::end>(id, cutOff);
        table.template set<&Row::ending>(id, Ending::Unfinished);
      }
    }
  };
  cutShort(trace_.calls);
  cutShort(trace_.ops);
  addGraphEdges(trace_, program_);
  return std::move(trace_);
}

}  // namespace streamscope::sim
