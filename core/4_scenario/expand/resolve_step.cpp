#include "core/4_scenario/expand/resolve_step.h"

#include <algorithm>

#include <fmt/core.h>

#include "core/1_base/text.h"
#include "core/4_scenario/expand/resolve_launch.h"
#include "core/4_scenario/expand/resolve_memory.h"
#include "core/4_scenario/program/limits.h"

namespace streamscope {
namespace {

using namespace program;

void requireAtMostOne(const FieldReader& fields, std::initializer_list<std::string_view> names,
                      std::string_view cause) {
  bool chosen = false;
  for (const std::string_view name : names) {
    if (fields.has(name) && std::exchange(chosen, true)) {
      fields.fail(name, cause);
    }
  }
}

Kernel gridOf(const FieldReader& fields) {
  return {.blocks = static_cast<std::uint32_t>(fields.number("blocks")),
          .threads = static_cast<std::uint32_t>(fields.number("threads")),
          .sharedMemory = static_cast<std::uint32_t>(fields.number("shared_memory"))};
}

}  // namespace

std::string labelOf(const Step& step, const FieldReader& fields) {
  if (fields.has("label")) {
    return fields.text("label");
  }
  return step.kind == StepKind::Kernel ? fields.text("name") : std::string(nameOf(step.kind));
}

StepResolver::StepResolver(Symbols& symbols, Program& program)
    : symbols_(symbols), program_(program), hasOpenAlloc_(program.buffers.size()) {}

program::Call StepResolver::resolve(const Step& step, const FieldReader& fields) {
  program::Call call{.step = step.id, .thread = symbols_.place.thread};
  if (fields.has("stream")) {
    call.stream = symbols_.stream(fields);
  } else if (fields.hasFallback("stream") ||
             (step.kind == StepKind::Query && !fields.has("event"))) {
    call.stream = symbols_.defaultStream();
  }
  call.label = labelOf(step, fields);
  call.action = action(step, fields, call);
  if (call.is<CacheCall>()) {
    call.stream = {};  // It gives the stream no work.
  } else if (call.is<Record, Sync>()) {
    symbols_.cache.observe(call);
  }
  return call;
}

Action StepResolver::action(const Step& step, const FieldReader& fields,
                            const program::Call& call) {
  switch (step.kind) {
    case StepKind::Kernel:
      return kernel(step, fields);
    case StepKind::Copy:
      return resolveCopy(fields, symbols_);
    case StepKind::Memset:
      return resolveMemset(fields, symbols_);
    case StepKind::Callback:
      return Callback{fields.number("duration"), fields.choice("api") == "add_callback",
                      resolveAccesses(fields, symbols_, Toucher::Host)};
    case StepKind::Record:
      return Record{symbols_.recordedEvent(fields)};
    case StepKind::Wait:
      return Wait{symbols_.event(fields)};
    case StepKind::Sync:
      return sync(fields);
    case StepKind::Query:
      return query(fields);
    case StepKind::Host:
      return resolveHostWork(fields, symbols_);
    case StepKind::Alloc:
      return alloc(fields, call);
    case StepKind::Free:
      return free(fields, call);
    case StepKind::RecordStream:
      return symbols_.cache.recordStream(symbols_.buffer(fields.node("buffer")), call.stream,
                                         fields);
    case StepKind::Register:
      return Register{changeRegistration(fields, true)};
    case StepKind::Unregister:
      return Unregister{changeRegistration(fields, false)};
    case StepKind::Prefetch:
      return resolvePrefetch(fields, symbols_);
    case StepKind::Persist:
      return resolvePersist(fields, symbols_);
    case StepKind::Signal:
      return signal(fields, call);
    case StepKind::Await:
      return await(fields, call);
    case StepKind::Collective:
      return collective(fields);
    case StepKind::Repeat:
    case StepKind::Timer:
    case StepKind::Graph:
    case StepKind::Batch:
    case StepKind::Threads:
    case StepKind::Thread:
      break;
  }
  throw std::logic_error("a step that holds others is the expander's to resolve");
}

Kernel StepResolver::kernel(const Step& step, const FieldReader& fields) {
  Kernel result = gridOf(fields);
  result.rounds = static_cast<std::uint32_t>(fields.number("rounds"));
  result.durationIsTotal = fields.has("total_duration");
  result.cold = fields.truth("cold") && isFirstUse(step, fields);
  result.awaited = symbols_.flag(fields, "awaits");
  result.signalled = symbols_.flag(fields, "signals");
  requireAtMostOne(fields, {"duration", "total_duration"}, "give either this or 'duration'");
  const bool timed = result.durationIsTotal || fields.has("duration");
  if (timed) {
    result.duration = fields.number(result.durationIsTotal ? "total_duration" : "duration");
  }
  result.accesses = resolveAccesses(fields, symbols_, timed ? Toucher::Nobody : Toucher::Device);
  const std::size_t regions = result.accesses.reads.size() + result.accesses.writes.size();
  result.streamsMemory = !timed && regions > 0;
  if (result.streamsMemory && regions > limits::kStreamedRegions) {
    fields.fail("duration", fmt::format("it is needed here, as a kernel with none can read and "
                                        "write at most {} regions",
                                        limits::kStreamedRegions));
  }
  if (fields.has("loads")) {
    addLoad(fields, result);
  }
  if (result.signalled) {
    flags_.signalFromKernel(result.signalled, fields);
  }
  resolveLaunch(fields, result);
  return result;
}

Kernel StepResolver::collective(const FieldReader& fields) {
  Kernel result = gridOf(fields);
  result.durationIsTotal = fields.has("duration");
  result.duration = result.durationIsTotal ? fields.number("duration") : 0;
  result.collective = symbols_.communicators.add(fields, symbols_.stream(fields));
  result.accesses = resolveAccesses(fields, symbols_, Toucher::Device);
  return result;
}

void StepResolver::addLoad(const FieldReader& fields, Kernel& kernel) {
  const Region region = resolveTouched(fields.node("loads"), "loads", symbols_, Toucher::Device);
  const Bytes share = (region.bytes() + kernel.blocks - 1) / kernel.blocks;
  if (region.is2D()) {
    fields.fail("loads", "must be a plain range, without rows");
  }
  if (share > (fields.has("shared_memory") ? kernel.sharedMemory : limits::kSharedMemory)) {
    fields.fail("loads", fmt::format("each block's share is {} bytes, which is more than its "
                                     "shared memory; use more blocks",
                                     share));
  }
  kernel.sharedMemory = std::max(kernel.sharedMemory, static_cast<std::uint32_t>(share));
  std::vector<Region>& loaded = program_.loadedRegions;
  if (loaded.empty() || loaded.back() != region) {
    loaded.push_back(region);
  }
  kernel.loads = Index<Region>(loaded.size() - 1);
}

/// In a loop, only the first round to launch a kernel of that name finds it unloaded.
bool StepResolver::isFirstUse(const Step& step, const FieldReader& fields) {
  if (symbols_.place.enclosingStream) {
    fields.fail("cold", "a graph's kernels are loaded when it is instantiated");
  }
  const bool first = loadedKernels_.emplace(step.id, fields.text("name")).second;
  if (loadedKernels_.size() > limits::kColdKernels) {
    fields.fail("cold", fmt::format("at most {} kernels can be cold", limits::kColdKernels));
  }
  return first;
}

Sync StepResolver::sync(const FieldReader& fields) {
  requireAtMostOne(fields, {"stream", "event", "device"},
                   "a sync waits for only one of 'stream', 'event' and 'device'");
  Sync result{fields.has("event") ? symbols_.event(fields) : Index<Event>()};
  if (fields.has("device") && lowerCase(fields.text("device")) != "all") {
    result.device = symbols_.device(fields);
  }
  return result;
}

Action StepResolver::query(const FieldReader& fields) {
  requireAtMostOne(fields, {"stream", "event"}, "a query asks about either 'stream' or 'event'");
  const Index<Event> event = fields.has("event") ? symbols_.event(fields) : Index<Event>();
  return fields.truth("until_done") ? Action(Sync{.event = event, .polls = true}) : Query{event};
}

Action StepResolver::signal(const FieldReader& fields, const program::Call& call) {
  const Index<Flag> flag = symbols_.flag(fields, "flag");
  const bool writes = fields.choice("api") == "write_value";
  if (!call.stream) {
    if (writes) {
      fields.fail("api", "write_value needs a 'stream'");
    }
    flags_.signalFromHost(flag, fields);
    return Signal{flag};
  }
  if (writes) {
    return flags_.write(flag, call, fields);
  }
  flags_.signalFromKernel(flag, fields);
  return Kernel{.signalled = flag};
}

Action StepResolver::await(const FieldReader& fields, const program::Call& call) {
  const Index<Flag> flag = symbols_.flag(fields, "flag");
  if (call.stream) {
    return flags_.wait(flag, call, fields);
  }
  awaits.resize(program_.flags.size());
  return Await{flag, ++awaits[flag.value()]};
}

Action StepResolver::alloc(const FieldReader& fields, const program::Call& call) {
  const Index<Buffer> buffer = changeAllocation(fields, true);
  if (!program_[buffer].isCached) {
    return Alloc{buffer};
  }
  if (!call.stream && program_[buffer].device != 0) {
    fields.fail("stream", fmt::format("name a stream of GPU {}, where '{}' belongs",
                                      program_[buffer].device, program_[buffer].name));
  }
  return symbols_.cache.allocate(buffer, call.stream ? call.stream : symbols_.defaultStream(),
                                 call.thread, fields);
}

Action StepResolver::free(const FieldReader& fields, const program::Call& call) {
  const Index<Buffer> buffer = changeAllocation(fields, false);
  if (!program_[buffer].isCached) {
    return Free{buffer, fromPool_.contains(buffer)};
  }
  if (call.stream) {
    fields.fail("stream",
                "a cached block goes back to the stream of its 'alloc'; to keep it "
                "for another stream, use 'record_stream'");
  }
  return symbols_.cache.free(buffer, call.thread, fields);
}

Index<Buffer> StepResolver::changeAllocation(const FieldReader& fields, bool allocate) {
  const Index<Buffer> id = symbols_.buffer(fields.node("buffer"));
  Buffer& buffer = program_.buffers[id.value()];
  if (fields.has("stream") && buffer.memory != Memory::Device) {
    fields.fail("stream", fmt::format("only device memory is stream-ordered, and '{}' is {}",
                                      buffer.name, nameOf(buffer.memory)));
  }
  if (allocate && fields.has("stream") &&
      program_[symbols_.stream(fields)].device != buffer.device) {
    fields.fail("stream", fmt::format("must be a stream of GPU {}, where '{}' belongs",
                                      buffer.device, buffer.name));
  }
  if (allocate && hasOpenAlloc_[id.value()]) {
    fields.fail("buffer", fmt::format("'{}' is allocated already; free it first", buffer.name));
  }
  if (symbols_.setRegistered(id, false)) {
    fields.fail("buffer",
                fmt::format("'{}' is still registered; unregister it first", buffer.name));
  }
  if (allocate && fields.has("stream")) {
    fromPool_.insert(id);
  } else if (allocate) {
    fromPool_.erase(id);
  }
  hasOpenAlloc_[id.value()] = allocate;
  buffer.allocatedByStep = buffer.allocatedByStep || allocate;
  return id;
}

Index<Buffer> StepResolver::changeRegistration(const FieldReader& fields, bool registered) {
  const Index<Buffer> id = symbols_.buffer(fields.node("buffer"));
  const Buffer& buffer = program_[id];
  if (buffer.memory != Memory::Pageable) {
    fields.fail("buffer", fmt::format("only pageable memory can be registered, and '{}' is {}",
                                      buffer.name, nameOf(buffer.memory)));
  }
  if (symbols_.setRegistered(id, registered) == registered) {
    fields.fail("buffer", fmt::format("'{}' is {}", buffer.name,
                                      registered ? "registered already" : "not registered"));
  }
  return id;
}

}  // namespace streamscope
