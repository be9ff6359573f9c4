#include "core/4_analysis/waits/contention.h"

#include <algorithm>
#include <ranges>

#include "core/3_trace/order/call_facts.h"
#include "core/3_trace/order/tolerances.h"

namespace streamscope {
namespace {

/// The end of `idle`, from when the engine was busy.
Wait waitSince(Cause cause, OpId blocker, Nanos since, TimeRange idle) {
  const Nanos start = since - idle.start > kHandOver ? std::min(since, idle.end) : idle.start;
  return inferredWait(cause, {start, idle.end}, blocker);
}

}  // namespace

Contention::Contention(const Trace& trace) : trace_(trace), loads_(trace.devices.size()) {}

void Contention::prepare() {
  for (const DeviceId id : trace_.devices.ids()) {
    loadOf(id);
  }
}

const EngineLog& Contention::logOf(DeviceId device, Engine engine) {
  if (logs_.empty()) {
    logs_ = EngineLog::of(trace_);
  }
  return logs_[engineNumber(device, engine)];
}

const SmLoad& Contention::loadOf(DeviceId device) {
  std::optional<SmLoad>& load = loads_[device.value()];
  return load ? *load
              : load.emplace(trace_, trace_.devices[device], logOf(device, Engine::Sms).entries());
}

const SmLoad& Contention::loadOfGreen(const Stream& stream) {
  const std::pair context(stream.process, stream.context);
  if (const auto known = greenLoads_.find(context); known != greenLoads_.end()) {
    return known->second;
  }
  std::vector<EngineLog::Entry> own;
  std::ranges::copy_if(logOf(stream.device, Engine::Sms).entries(), std::back_inserter(own),
                       [&](const EngineLog::Entry& entry) {
                         const Stream other = trace_.streams[trace_.ops[entry.op].stream];
                         return std::pair(other.process, other.context) == context;
                       });
  Device shape = trace_.devices[stream.device];
  shape.multiprocessors = stream.multiprocessors;
  return greenLoads_.try_emplace(context, trace_, shape, own).first->second;
}

double Contention::smShareOf(OpId id) {
  if (smShares_.empty()) {
    smShares_.resize(trace_.ops.size(), -1);
  }
  double& share = smShares_[id.value()];
  if (share < 0) {
    const Op op = trace_.ops[id];
    const Stream stream = trace_.streams[op.stream];
    share = smDemandOf(op, trace_.devices[stream.device], stream.multiprocessors).share;
  }
  return share;
}

OpId Contention::lastEnded(DeviceId device, Engine engine, Nanos time, Nanos within) {
  const auto ended = logOf(device, engine).endedBy(time);
  return !ended.empty() && time - ended.back().end <= within ? ended.back().op : OpId();
}

std::optional<Wait> Contention::behindOn(const EngineLog& log, OpId id, TimeRange idle,
                                         Nanos handOver) {
  const Cause cause =
      trace_.ops[id].kind == OpKind::Callback ? Cause::CallbackThread : Cause::CopyEngine;
  const auto ended = log.endedBy(idle.end + kClockSkew);
  for (const EngineLog::Entry& last : std::views::reverse(ended)) {
    if (last.end <= idle.start + kRuleLead || last.end < idle.end - handOver) {
      break;
    }
    if (last.op != id && trace_.ops[last.op].start < idle.end) {
      return waitSince(cause, last.op, last.busySince, idle);
    }
  }
  // A pageable copy goes in pieces, and lets others in between them.
  for (const EngineLog::Entry& running : log.endedAfter(idle.end)) {
    const Op other = trace_.ops[running.op];
    if (isPageableTransfer(other) && other.start < idle.end - kRuleLead) {
      return waitSince(cause, running.op, running.busySince, idle);
    }
  }
  return std::nullopt;
}

std::optional<Wait> Contention::behindOnEngine(OpId id, TimeRange idle) {
  const Op op = trace_.ops[id];
  const DeviceId device = trace_.streams[op.stream].device;
  const Engine own = engineOf(op);
  if (own == Engine::CallbackThread) {
    std::optional<Wait> wait = behindOn(logOf(device, own), id, idle, kLongestWakeUp);
    if (wait && wait->time.start - idle.start <= kLongestWakeUp) {
      wait->time.start = idle.start;  // Until then the thread was waking, for one or the other.
    }
    return wait;
  }
  std::optional<Wait> wait = behindOn(logOf(device, own), id, idle, kHandOver);
  const std::uint32_t engines = trace_.devices[device].copyEngines;
  for (const Engine other : {Engine::Upload, Engine::Download, Engine::OtherCopy}) {
    const bool shared = engines == 1 || (other != own && std::max(other, own) == Engine::OtherCopy);
    if (const auto also =
            shared ? behindOn(logOf(device, other), id, idle, kHandOver) : std::nullopt;
        also && (!wait || trace_.ops[also->blocker].end > trace_.ops[wait->blocker].end)) {
      wait = also;
    }
  }
  if (wait && engines == 1) {  // No one direction's log shows since when it was busy.
    wait->time.start = idle.start;
  }
  return wait;
}

std::optional<Wait> Contention::atKernelLimit(OpId id, TimeRange idle) {
  const DeviceId device = trace_.streams[trace_.ops[id].stream].device;
  const SmLoad& load = loadOf(device);
  // Its own start, and those of others let in with it, can blur the count at the very end.
  const auto full = [&](Nanos time) { return load.at(time).kernels >= load.kernelLimit(); };
  if (!full(idle.end - kRuleLead) && !full(idle.end - kHandOver) &&
      !full(idle.start + idle.duration() / 2)) {
    return std::nullopt;
  }
  const OpId blocker = lastEnded(device, Engine::Sms, idle.end + kClockSkew, kHandOver);
  if (!blocker || blocker == id || !full(trace_.ops[blocker].end - kRuleLead)) {
    return std::nullopt;
  }
  return inferredWait(Cause::KernelLimit, idle, blocker);
}

std::optional<Wait> Contention::forRoomTogether(OpId id, TimeRange idle) {
  const Op op = trace_.ops[id];
  if (op.placedTogether == 0) {
    return std::nullopt;
  }
  const auto ended =
      logOf(trace_.streams[op.stream].device, Engine::Sms).endedBy(idle.end + kClockSkew);
  for (const EngineLog::Entry& last : std::views::reverse(ended)) {
    if (last.end > std::max(idle.start + kRuleLead, idle.end - kHandOver) &&
        trace_.ops[last.op].start < op.start - kClockSkew) {
      return inferredWait(Cause::SmResources, idle, last.op);
    }
  }
  return std::nullopt;
}

std::optional<Contention::SmWait> Contention::forSms(OpId id, TimeRange idle) {
  const Stream stream = trace_.streams[trace_.ops[id].stream];
  const std::optional<SmWait> wait =
      stream.multiprocessors != 0 ? forSmsOf(loadOfGreen(stream), id, idle) : std::nullopt;
  return wait ? wait : forSmsOf(loadOf(stream.device), id, idle);
}

std::optional<Contention::SmWait> Contention::forSmsOf(const SmLoad& load, OpId id,
                                                       TimeRange idle) {
  const DeviceId device = trace_.streams[trace_.ops[id].stream].device;
  // Just before the ends and starts that come with its own.
  const SmLoad::Moment moment = load.at(idle.end - kRuleLead);
  if (!moment.crowded || !moment.heaviest || idle.duration() <= kRuleLead + kClockSkew) {
    return std::nullopt;
  }
  const SmDemand demand = smDemandOf(trace_.ops[id], load.shape());
  SmLoad::Room room = SmLoad::roomFor(demand, moment);
  if (room == SmLoad::Room::Enough) {
    // It may have been behind a kernel that lacked room, and then the two started together.
    if (SmLoad::roomFor(demand, load.at(idle.end + kClockSkew)) == SmLoad::Room::Enough) {
      return std::nullopt;
    }
    room = SmLoad::Room::Doubtful;
  }
  // A large kernel that ended just then made the room. If none did, a wave of the largest ended.
  OpId blocker = moment.heaviest;
  double largest = smShareOf(blocker) / 4;
  for (const EngineLog::Entry& ended : logOf(device, Engine::Sms).endedBy(idle.end + kClockSkew)) {
    if (ended.end > moment.time && ended.end >= idle.end - kRuleLead &&
        trace_.ops[ended.op].start <= moment.time) {
      if (const double share = smShareOf(ended.op); share >= largest) {
        largest = share;
        blocker = ended.op;
      }
    }
  }
  return SmWait{waitSince(Cause::SmResources, blocker, moment.crowdedSince, idle), room};
}

}  // namespace streamscope
