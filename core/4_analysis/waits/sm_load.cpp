#include "core/4_analysis/waits/sm_load.h"

#include <algorithm>
#include <map>

#include "core/1_base/sort.h"
#include "core/2_rules/gpu_limits.h"
#include "core/3_trace/order/tolerances.h"

namespace streamscope {
namespace {

/// From the programming guide's table of compute capabilities.
std::uint32_t kernelLimitOf(const Device& device) {
  if (device.residentKernels != 0) {
    return device.residentKernels;
  }
  switch (device.computeMajor * 10 + device.computeMinor) {
    case 53:
    case 62:
    case 72:
      return 16;
    case 50:
    case 52:
    case 61:
      return 32;
    default:
      return 128;
  }
}

/// Likewise, for a profiler that does not say.
std::uint32_t blockLimitOf(const Device& device) {
  if (device.blocksPerMultiprocessor != 0 || device.computeMajor == 0) {
    return device.blocksPerMultiprocessor;
  }
  switch (device.computeMajor * 10 + device.computeMinor) {
    case 75:
    case 86:
    case 87:
    case 88:
      return 16;
    case 89:
    case 101:
    case 110:
    case 120:
    case 121:
      return 24;
    default:
      return device.computeMajor < 5 ? 16 : 32;
  }
}

struct Start {
  Nanos time;
  OpId op;
};

/// The kernels that are running, as a sweep through time sees them.
class Residents {
 public:
  Residents(const Trace& trace, const Device& device) : trace_(trace), device_(device) {}

  void add(OpId id) {
    heaviest_.emplace_back(change(id, 1), trace_.ops[id].end, id);
    std::ranges::push_heap(heaviest_);
  }
  void remove(OpId id) { change(id, -1); }

  SmLoad::Moment describe(Nanos now) {
    forgetEnded(now);
    return {.time = now,
            .heaviest = heaviest_.empty() ? OpId() : std::get<OpId>(heaviest_.front()),
            .share = static_cast<float>(share_),
            .kernels = static_cast<std::uint32_t>(kernels_),
            .sharedMemory = bySharedMemory_.size() == 1
                                ? static_cast<std::uint32_t>(bySharedMemory_.begin()->first)
                                : SmLoad::kMixed,
            .crowded = blocks_ > 0 && blocks_ >= device_.multiprocessors};
  }

 private:
  /// Those at the top of the heap at once, and the others when they outnumber what is running.
  void forgetEnded(Nanos now) {
    constexpr std::int64_t kSlack = 16;
    const auto ended = [&](const auto& kernel) { return std::get<Nanos>(kernel) <= now; };
    if (std::ssize(heaviest_) > 2 * kernels_ + kSlack) {
      std::erase_if(heaviest_, ended);
      std::ranges::make_heap(heaviest_);
    }
    while (!heaviest_.empty() && ended(heaviest_.front())) {
      std::ranges::pop_heap(heaviest_);
      heaviest_.pop_back();
    }
  }

  float change(OpId id, int sign) {
    const Op op = trace_.ops[id];
    const SmDemand demand = smDemandOf(op, device_, trace_.streams[op.stream].multiprocessors);
    kernels_ += sign;
    blocks_ += sign * demand.blocks;
    share_ += sign * demand.share;
    std::int64_t& alike = bySharedMemory_[demand.sharedMemory];
    alike += sign;
    if (alike == 0) {
      bySharedMemory_.erase(demand.sharedMemory);
    }
    return static_cast<float>(demand.share);
  }

  const Trace& trace_;
  const Device& device_;
  std::int64_t kernels_ = 0;
  std::int64_t blocks_ = 0;
  double share_ = 0;
  std::map<std::int64_t, std::int64_t> bySharedMemory_;
  std::vector<std::tuple<float, Nanos, OpId>> heaviest_;  ///< A heap. Some may have ended.
};

}  // namespace

SmDemand smDemandOf(const Op& op, const Device& device, std::uint32_t mostSms) {
  if (device.multiprocessors == 0 || device.threadsPerMultiprocessor == 0) {
    return {};
  }
  const bool isKernel = op.kind == OpKind::Kernel;
  const std::uint32_t threads =
      std::max<std::uint32_t>((isKernel ? op.threads : kBuiltInThreads) + kWarp - 1, kWarp) /
      kWarp * kWarp;
  // CUDA keeps for each block whatever one cannot ask for.
  const std::uint64_t sharedMemory =
      std::uint64_t{op.sharedMemory} +
      (device.sharedMemoryPerBlock == 0
           ? 0
           : device.sharedMemoryPerMultiprocessor - device.sharedMemoryPerBlock);
  std::uint32_t fit = device.threadsPerMultiprocessor / threads;
  const auto limitBy = [&](std::uint32_t available, std::uint64_t each) {
    if (available != 0 && each != 0 && available < each * fit) {
      fit = static_cast<std::uint32_t>(available / each);
    }
  };
  limitBy(blockLimitOf(device), 1);
  limitBy(device.registersPerMultiprocessor, std::uint64_t{op.registers} * threads);
  limitBy(device.sharedMemoryPerMultiprocessor, sharedMemory);

  SmDemand demand{.blocks = isKernel ? op.blocks : builtInBlocks(op.bytes),
                  .blocksPerSm = std::max(fit, 1U)};
  if (mostSms != 0 && mostSms < device.multiprocessors) {
    demand.blocks = std::min(demand.blocks, mostSms * demand.blocksPerSm);
  }
  demand.sharedMemory = demand.blocksPerSm * static_cast<std::int64_t>(sharedMemory);
  demand.share =
      std::min(1.0, static_cast<double>(demand.blocks) /
                        static_cast<double>(demand.blocksPerSm * device.multiprocessors));
  return demand;
}

SmLoad::SmLoad(const Trace& trace, const Device& shape, std::span<const EngineLog::Entry> log)
    : shape_(shape), kernelLimit_(kernelLimitOf(shape)) {
  std::vector<Start> starts;
  starts.reserve(log.size());
  for (const EngineLog::Entry& entry : log) {
    starts.push_back({trace.ops[entry.op].start, entry.op});
  }
  sortMostlySorted(starts, {}, &Start::time);

  Residents residents(trace, shape);
  Nanos crowdedSince = 0;
  Nanos crowdedUntil = -2 * kHandOver;
  Moment last;
  const auto note = [&](Nanos now) {
    crowdedUntil = last.crowded ? now : crowdedUntil;
    Moment moment = residents.describe(now);
    crowdedSince = moment.crowded && now - crowdedUntil > kHandOver ? now : crowdedSince;
    moment.crowdedSince = crowdedSince;
    if (moment.crowded || last.crowded || std::max(moment.kernels, last.kernels) >= kernelLimit_) {
      moments_.add(moment);
      last = moment;
    }
  };
  auto start = starts.begin();
  for (const EngineLog::Entry& ending : log) {
    for (; start != starts.end() && start->time <= ending.end; ++start) {
      residents.add(start->op);
      note(start->time);
    }
    residents.remove(ending.op);
    note(ending.end);
  }
  index_ = decltype(index_)(moments_);
}

SmLoad::Moment SmLoad::at(Nanos time) const {
  const auto next = index_.firstAfter(moments_, time);
  return next == moments_.begin() ? Moment() : next[-1];
}

SmLoad::Room SmLoad::roomFor(const SmDemand& demand, const Moment& moment) {
  if (!moment.crowded) {
    return Room::Enough;
  }
  // Blocks are spread evenly, so an SM is about as full as the GPU.
  if (moment.share + 1 / static_cast<double>(demand.blocksPerSm) > 1.001) {
    return Room::None;
  }
  return moment.sharedMemory == demand.sharedMemory && moment.share <= 0.5F ? Room::Enough
                                                                            : Room::Doubtful;
}

}  // namespace streamscope
