#include "core/4_scenario/profile/profile_fields.h"

#include <cmath>
#include <vector>

#include <fmt/core.h>

#include "core/1_base/value.h"
#include "core/4_scenario/program/limits.h"

namespace streamscope {
namespace {

/// From what is kept to what is written.
double scaleOf(ProfileField::Unit unit) {
  return unit == ProfileField::Unit::PerMicrosecond ? kMicrosecond : 1;
}

}  // namespace

double ProfileField::get(const Profile& profile) const {
  return std::visit([&](auto figure) { return static_cast<double>(profile.*figure); }, member) *
         scaleOf(unit);
}

void ProfileField::set(Profile& profile, double value) const {
  std::visit(
      [&]<class T>(T Profile::*figure) { profile.*figure = static_cast<T>(value / scaleOf(unit)); },
      member);
}

std::string ProfileField::spelt(double value) const {
  if (unit == Unit::Size) {
    return Value::number(Value::Type::Size, value).asText();
  }
  if (unit == Unit::Time) {
    return fmt::format("{}us", std::round(value) / kMicrosecond);
  }
  return fmt::format("{}", std::round(value * 1000) / 1000);
}

std::pair<double, double> ProfileField::bounds() const {
  const auto unlessGiven = [&](double low, double high) {
    return std::pair(least > 0 ? least : low, most > 0 ? most : high);
  };
  switch (unit) {
    case Unit::Size:
      return unlessGiven(0, 1 << 30);
    case Unit::Time:
      return unlessGiven(1, kSecond);
    case Unit::Share:
      return unlessGiven(0.01, 1);
    default:
      return unlessGiven(unit == Unit::Count ? 1 : 0.001, 1e6);
  }
}

std::span<const ProfileField> profileFields() {
  using enum ProfileField::Unit;
  using P = Profile;
  static const std::vector<ProfileField> kFields{
      {"devices", &P::devices, Count, "GPUs, all alike", 1, limits::kDevices},
      {"compute_capability", &P::computeCapability, Count, "90 for 9.0", 10, 999},
      {"multiprocessors", &P::multiprocessors, Count, "SMs"},
      {"sms_in_groups", &P::smsInGroups, Share,
       "the share of them that green contexts and large clusters can have"},
      {"threads_per_sm", &P::threadsPerSm, Count, "resident at once", 1024},
      {"blocks_per_sm", &P::blocksPerSm, Count, "resident at once", 1, 1024},
      {"shared_memory_per_sm", &P::sharedMemoryPerSm, Size, "at its largest carve-out"},
      {"shared_memory_per_block", &P::sharedMemoryPerBlock, Size,
       "CUDA reserves the rest of an SM's for each block"},
      {"l2_cache", &P::l2Cache, Size, "its size"},
      {"copy_engines", &P::copyEngines, Count,
       "1 for all copies; 2 for up and down; 3 or more for peers too"},
      {"hardware_queues", &P::hardwareQueues, Count,
       "the most that 'connections' can give an engine", 1, 32},
      {"resident_kernels", &P::residentKernels, Count, "at once"},
      {"launch_queue", &P::launchQueue, Count, "entries waiting in a queue before the host blocks"},
      {"priorities", &P::priorities, Count, "levels, from 0 down", 1, 100},
      {"inline_pinned", &P::inlinePinned, Size,
       "a pinned upload up to this size takes no copy engine"},
      {"inline_pageable", &P::inlinePageable, Size, "likewise for a pageable one"},
      {"staging_buffer", &P::stagingBuffer, Size, "pageable memory moves in pieces of this size",
       64 << 10},

      {"call_gap", &P::callGap, Time, "from one traced call to the next"},
      {"launch_call", &P::launchCall, Time, "cudaLaunchKernel"},
      {"first_call", &P::firstCall, Time, "more for the first launch or copy of a run"},
      {"switch_call", &P::switchCall, Time, "more for one that follows another kind of call"},
      {"copy_call", &P::copyCall, Time, "cudaMemcpyAsync"},
      {"stage_call", &P::stageCall, Time, "more for a copy of pageable memory, beyond its bytes"},
      {"event_call", &P::eventCall, Time, "a wait, a query, or a record without timing"},
      {"timed_event_call", &P::timedEventCall, Time, "a record with timing"},
      {"callback_call", &P::callbackCall, Time, "cudaLaunchHostFunc"},
      {"graph_call", &P::graphCall, Time, "cudaGraphLaunch"},
      {"graph_call_per_node", &P::graphCallPerNode, Time, "more for each node"},
      {"instantiate_per_node", &P::instantiatePerNode, Time, "to capture and instantiate a graph"},
      {"update_per_node", &P::updatePerNode, Time, "to capture a graph and update another"},
      {"batch_call_per_copy", &P::batchCallPerCopy, Time, "what a batch adds to copy_call"},
      {"alloc_call", &P::allocCall, Time, "cudaMalloc and related calls"},
      {"free_call", &P::freeCall, Time, "cudaFree and related calls, once the GPU is idle"},
      {"module_load", &P::moduleLoad, Time, "more for a cold kernel's launch"},
      {"sync_latency", &P::syncLatency, Time, "from the end of the work to the return of a sync"},
      {"thread_start", &P::threadStart, Time, "until a new thread's first traced call"},
      {"callback_wake", &P::callbackWake, Time, "until the sleeping callback thread runs"},
      {"flag_latency", &P::flagLatency, Time, "until a spin sees a signal"},

      {"fault_start", &P::faultStart, Time, "what faulting a region in takes beyond its bytes"},
      {"launch_latency", &P::launchLatency, Time, "from a call's return to its work's start"},
      {"stream_gap", &P::streamGap, Time, "between operations of a stream in one queue"},
      {"cross_gap", &P::crossGap, Time, "between dependent operations in different queues"},
      {"graph_gap", &P::graphGap, Time, "between dependent kernels of a graph"},
      {"block_overhead", &P::blockOverhead, Time, "what a block takes beyond its work"},
      {"copy_overhead", &P::copyOverhead, Time, "what a copy takes beyond its bytes"},
      {"batched_copy", &P::batchedCopy, Time, "the least that a copy of a batch takes"},
      {"memory_latency", &P::memoryLatency, Time,
       "for each word that a thread reads from device memory"},
      {"l2_latency", &P::l2Latency, Time, "likewise from L2"},
      {"link_latency", &P::linkLatency, Time, "likewise from the host"},
      {"blocks_per_us", &P::blockRate, PerMicrosecond, "that can be placed"},
      {"rows_per_us", &P::rowRate, PerMicrosecond, "of a 2D copy on an engine"},

      {"memory_gb_per_s", &P::memoryRate, GbPerSecond, "device memory, reads and writes together"},
      {"sm_gb_per_s", &P::smRate, GbPerSecond, "what one SM can move"},
      {"upload_gb_per_s", &P::uploadRate, GbPerSecond, "pinned, host to device"},
      {"download_gb_per_s", &P::downloadRate, GbPerSecond, "pinned, device to host"},
      {"upload_in_duplex", &P::uploadInDuplex, Share, "its share of that speed during a download"},
      {"download_in_duplex", &P::downloadInDuplex, Share,
       "its share of that speed during an upload"},
      {"peer_gb_per_s", &P::peerRate, GbPerSecond, "GPU to GPU; left out, the link's speed"},
      {"stage_up_gb_per_s", &P::stageUpRate, GbPerSecond, "the host filling a staging buffer"},
      {"stage_down_gb_per_s", &P::stageDownRate, GbPerSecond, "the host emptying one"},
      {"stage_up_rows_per_us", &P::stageUpRowRate, PerMicrosecond,
       "rows of 256 bytes, on top of the bytes"},
      {"stage_down_rows_per_us", &P::stageDownRowRate, PerMicrosecond, "likewise"},
      {"host_copy_gb_per_s", &P::hostCopyRate, GbPerSecond, "memcpy"},
      {"fault_read_gb_per_s", &P::faultReadRate, GbPerSecond, "a kernel reading managed pages in"},
      {"fault_write_gb_per_s", &P::faultWriteRate, GbPerSecond, "a kernel writing to them"},
      {"host_fault_gb_per_s", &P::hostFaultRate, GbPerSecond, "the host faulting them back"},
      {"prefetch_up_gb_per_s", &P::prefetchUpRate, GbPerSecond,
       "cudaMemPrefetchAsync to the device"},
      {"prefetch_down_gb_per_s", &P::prefetchDownRate, GbPerSecond, "and to the host"},
      {"pin_gb_per_s", &P::pinRate, GbPerSecond, "cudaMallocHost"},
      {"unpin_gb_per_s", &P::unpinRate, GbPerSecond, "cudaFreeHost"},
      {"register_gb_per_s", &P::registerRate, GbPerSecond, "cudaHostRegister"},
      {"unregister_gb_per_s", &P::unregisterRate, GbPerSecond, "cudaHostUnregister"},
  };
  return kFields;
}

}  // namespace streamscope
