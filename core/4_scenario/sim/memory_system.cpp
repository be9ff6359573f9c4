#include "core/4_scenario/sim/memory_system.h"

#include <algorithm>

namespace streamscope::sim {
namespace {

using program::Access;
using program::Region;

constexpr Bytes kPage = 64 << 10;

/// Kernels move the widest word that a region's alignment allows.
double wordOf(const Region& region) {
  constexpr Bytes kWidest = 16;
  return (region.offset | region.width | region.pitch) % kWidest == 0 ? kWidest : 1;
}

}  // namespace

Bytes ManagedPages::migrate(const Region& region, std::uint32_t to) {
  std::map<Bytes, std::uint32_t>& places = places_[region.buffer];
  const auto splitAt = [&](Bytes offset) {
    const auto next = places.upper_bound(offset);
    return places.try_emplace(next, offset,
                              next == places.begin() ? kHost : std::prev(next)->second);
  };
  const auto first = splitAt(region.offset / kPage * kPage);
  const auto end =
      splitAt(std::min((region.end() + kPage - 1) / kPage * kPage, program_[region.buffer].size));
  Bytes moved = 0;
  for (auto run = first; run != end; ++run) {
    moved += run->second == to ? 0 : std::next(run)->first - run->first;
  }
  places.erase(std::next(first), end);
  first->second = to;
  return moved;
}

MemorySystem::MemorySystem(Agenda& agenda, const Profile& profile, const Program& program,
                           ManagedPages& pages, Recorder& recorder, std::uint32_t device)
    : upload(agenda, profile.uploadRate),
      download(agenda, profile.downloadRate),
      peer(agenda, profile.peerRate > 0 ? profile.peerRate
                                        : std::min(profile.uploadRate, profile.downloadRate)),
      agenda_(agenda),
      profile_(profile),
      program_(program),
      pages_(pages),
      recorder_(recorder),
      device_(device),
      local_(agenda, profile.memoryRate),
      faults_(agenda, profile.faultReadRate),
      hasManagedMemory_(hasManagedMemory(program)) {
  upload.yieldTo(download, profile.uploadInDuplex);
  download.yieldTo(upload, profile.downloadInDuplex);
}

/// Half of L2 is taken to keep what was touched last, and all of a persisting window.
bool MemorySystem::hitsL2(const Region& region, Index<program::Stream> stream) {
  const double room = static_cast<double>(profile_.l2Cache) / 2;
  const auto [last, firstTime] = lastTouched_.try_emplace(region.buffer);
  const auto window = windows_.find(stream);
  const bool persists = window != windows_.end() && window->second == region.buffer;
  const double since = persists ? 0 : bytesThroughL2_ - last->second;
  last->second = bytesThroughL2_ += static_cast<double>(region.bytes());
  return !firstTime && since + static_cast<double>(region.bytes()) <= room;
}

void MemorySystem::addTraffic(const Region& region, Access access, Index<program::Stream> stream,
                              std::vector<Traffic>& traffic) {
  const bool reads = access == Access::Read;
  const auto add = [&](SharedRate& through, Nanos latency) {
    traffic.push_back(
        {&through, static_cast<double>(region.bytes()),
         reads ? wordOf(region) / static_cast<double>(latency) : SharedRate::kUnlimited});
  };
  if (region.memory == Memory::Managed) {
    // All faults share the driver's time, which is counted in bytes read.
    if (const Bytes missing = pages_.migrate(region, device_); missing > 0) {
      const Nanos start = std::min(profile_.faultStart, timeFor(missing, profile_.faultReadRate));
      const Nanos time =
          start + timeFor(missing, reads ? profile_.faultReadRate : profile_.faultWriteRate);
      traffic.push_back({.through = &faults_,
                         .bytes = static_cast<double>(time) * profile_.faultReadRate,
                         .isFaults = true});
    }
  } else if (region.memory != Memory::Device) {
    return add(reads ? upload : download, profile_.linkLatency);
  } else if (program_[region.buffer].device != device_) {
    return add(peer, profile_.linkLatency);
  }
  add(local_, hitsL2(region, stream) ? profile_.l2Latency : profile_.memoryLatency);
}

void MemorySystem::beginFaulting() {
  faultingSince_ = faulting_++ == faultsEnded_.value() ? agenda_.now() : faultingSince_;
}

void MemorySystem::endFaulting() {
  faultsEnded_.increment(agenda_);
  if (faultsEnded_.value() == faulting_) {
    recorder_.addPageFaults(device_, faultingSince_);
  }
}

/// The driver moves one range at a time.
Task MemorySystem::prefetch(Bytes bytes, bool toHost) {
  SharedRate& link = toHost ? download : upload;
  co_await prefetching_.acquire();
  co_await link.transfer(static_cast<double>(bytes),
                         toHost ? profile_.prefetchDownRate : profile_.prefetchUpRate);
  prefetching_.release(agenda_);
}

}  // namespace streamscope::sim
