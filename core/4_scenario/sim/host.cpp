#include "core/4_scenario/sim/host.h"

#include <vector>

#include "core/4_scenario/program/api_calls.h"

namespace streamscope::sim {
namespace {

using namespace program;

CallKind kindOf(const program::Call& call) {
  if (call.is<Sync, Await, Join>()) {
    return CallKind::Sync;
  }
  if (call.is<HostWork, Signal, CacheCall>()) {
    return CallKind::HostWork;
  }
  return call.stream && !call.is<Query>() ? CallKind::Issue : CallKind::Other;
}

}  // namespace

Task Host::run(std::size_t begin, std::size_t end) {
  Agenda& agenda = world_.agenda;
  std::vector<Nanos> timerStarts;
  for (std::size_t position = begin; position < end; ++position) {
    const program::Call* call = &world_.program.calls[position];
    if (call->is<StartTimer>()) {
      timerStarts.push_back(agenda.now());
      continue;
    }
    if (call->is<StopTimer>()) {
      world_.recorder.addTimer(*call, timerStarts.back());
      timerStarts.pop_back();
      continue;
    }
    if (const Fork* fork = call->as<Fork>()) {
      position = fork->joinPosition();
      call = &world_.program.calls[position];
    }
    const std::string_view api = apiNameOf(*call, world_.program);
    const CallId row = world_.recorder.beginCall(CallPosition(position),
                                                 api.empty() ? call->label : api, kindOf(*call));
    co_await perform({CallPosition(position), row});
    world_.recorder.endCall(row);
    co_await agenda.after(profile_.callGap);
  }
}

Task Host::perform(Driver::Site site) {
  const Program& program = world_.program;
  const program::Call& call = program[site.position];
  return std::visit(
      Overloaded{
          [&](const LaunchGraph& /*launch*/) { return driver_.launchGraph(site); },
          [&](const BuildGraph& build) {
            return pause(profile_.graphCall + std::ssize(program[build.graph].nodes) *
                                                  (build.updates ? profile_.updatePerNode
                                                                 : profile_.instantiatePerNode));
          },
          [&](const OneOf<WaitValue, WriteValue> auto& /*use*/) { return driver_.useValue(site); },
          [](const CacheCall& /*takesNoTime*/) { return Task(); },
          [&](const Record& /*record*/) { return driver_.record(site); },
          [&](const Wait& /*wait*/) { return driver_.wait(site); },
          [&](const Prefetch& /*prefetch*/) { return driver_.prefetch(site); },
          [&](const Sync& /*sync*/) { return sync(site); },
          [&](const Query& /*query*/) { return pause(profile_.eventCall); },
          [&](const HostWork& hostWork) { return work(hostWork, call.thread); },
          [&](const Alloc& alloc) {
            return call.stream ? driver_.issueEmpty(site) : allocate(program[alloc.buffer]);
          },
          [&](const Free& /*free*/) { return call.stream ? driver_.issueEmpty(site) : free(call); },
          [&](const Register& pin) {
            return pause(profile_.allocCall +
                         timeFor(program[pin.buffer].size, profile_.registerRate));
          },
          [&](const Unregister& unpin) {
            return release(call, {}, timeFor(program[unpin.buffer].size, profile_.unregisterRate));
          },
          [&](const Persist& persist) {
            driver_.streams.gpuOf(call.stream).memory.persist(call.stream, persist.region);
            return pause(profile_.eventCall);
          },
          [&](const Signal& signal) {
            world_.flags.signal(signal.flag);
            return Task();
          },
          [&](const Await& await) {
            return world_.flags.await(await.flag, await.count, site.position);
          },
          [&](const Join& join) { return runThreads(*program[join.fork].as<Fork>()); },
          [](const OneOf<Fork, StartTimer, StopTimer> auto& /*handledByRun*/) { return Task(); },
          [&](const OneOf<Kernel, Copy, Memset, Callback> auto& /*operation*/) {
            return driver_.issueOperation(site);
          }},
      call.action);
}

Task Host::pause(Nanos duration) {
  co_await world_.agenda.after(duration);
}

Task Host::sync(Driver::Site site) {
  const program::Call& call = world_.program[site.position];
  const Sync& sync = *call.as<Sync>();
  const Nanos start = world_.agenda.now();
  if (sync.event) {
    co_await driver_.syncEvent(site);
  } else if (call.stream) {
    co_await driver_.streams.drainStream(call.stream);
  } else {
    co_await drain(sync.device);
  }
  co_await world_.agenda.after(world_.agenda.now() > start ? profile_.syncLatency
                                                           : profile_.timedEventCall);
}

Task Host::work(const HostWork& work, Index<program::Thread> thread) {
  if (work.duration) {
    const Nanos now = world_.agenda.now();
    Nanos& due = workDue_[thread.value()];
    due = std::min((work.isPaced ? due : now) + std::min(*work.duration, Agenda::kEndOfTime),
                   Agenda::kEndOfTime);
    return pause(std::max<Nanos>(due - now, 0));
  }
  const auto faultTime = [&](const Region& region) {
    const bool managed = region.memory == Memory::Managed;
    return managed
               ? timeFor(world_.pages.migrate(region, ManagedPages::kHost), profile_.hostFaultRate)
               : 0;
  };
  Nanos duration = 0;
  for (std::size_t i = 0; i < work.accesses.reads.size(); ++i) {
    const Region& from = work.accesses.reads[i];
    duration += timeFor(from.bytes(), profile_.hostCopyRate) + faultTime(from) +
                faultTime(work.accesses.writes[i]);
    duration = std::min(duration, Agenda::kEndOfTime);
  }
  return pause(duration);
}

Task Host::allocate(const Buffer& buffer) {
  if (buffer.memory == Memory::Pageable) {
    return {};
  }
  return pause(profile_.allocCall +
               (isHostMemory(buffer.memory) ? timeFor(buffer.size, profile_.pinRate) : 0));
}

Task Host::free(const program::Call& call) {
  const Index<Buffer> id = call.as<Free>()->buffer;
  const Buffer& buffer = world_.program[id];
  world_.pages.forget(id);
  if (buffer.memory == Memory::Pageable) {
    return {};
  }
  return release(call, buffer.device,
                 isHostMemory(buffer.memory) ? timeFor(buffer.size, profile_.unpinRate) : 0);
}

Task Host::drain(std::optional<std::uint32_t> only) {
  for (std::uint32_t device = 0; device < world_.program.devices; ++device) {
    if (only.value_or(device) == device) {
      co_await driver_.streams.drainDevice(device);
    }
  }
}

Task Host::release(const program::Call& call, std::optional<std::uint32_t> device,
                   Nanos unpinning) {
  if (hostWaitOf(call, world_.program, Certainty::Usual) == HostWait::Device) {
    co_await drain(device);
  }
  co_await world_.agenda.after(profile_.freeCall + unpinning);
}

Task Host::runThreads(const Fork& fork) {
  Counter ended;
  for (const Fork::Branch& branch : fork.branches) {
    world_.agenda.spawn(runThread(branch, ended));
  }
  co_await ended.reached(fork.branches.size());
}

Task Host::runThread(Fork::Branch branch, Counter& ended) {
  co_await world_.agenda.after(profile_.threadStart);
  co_await run(branch.begin, branch.end);
  ended.increment(world_.agenda);
}

}  // namespace streamscope::sim
