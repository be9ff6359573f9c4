#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "core/4_scenario/profile/profile.h"
#include "core/4_scenario/program/accesses.h"
#include "core/4_scenario/sim/recorder.h"
#include "core/4_scenario/sim/shared_rate.h"
#include "core/4_scenario/sim/waiting.h"

namespace streamscope::sim {

/// Where the pages of each managed buffer are. They start on the host.
class ManagedPages {
 public:
  static constexpr std::uint32_t kHost = ~0U;

  explicit ManagedPages(const Program& program) : program_(program) {}

  /// Moves a region's pages to a GPU or to the host, and returns how many bytes were elsewhere.
  Bytes migrate(const program::Region& region, std::uint32_t to);
  void forget(Index<program::Buffer> buffer) { places_.erase(buffer); }

 private:
  const Program& program_;
  /// From each offset up to the next, the pages are in that place.
  std::map<Index<program::Buffer>, std::map<Bytes, std::uint32_t>> places_;
};

/// What a kernel moves through one of the GPU's bandwidths.
struct Traffic {
  SharedRate* through = nullptr;
  double bytes = 0;
  double perThread = SharedRate::kUnlimited;  ///< A thread waits for each word that it reads.
  bool isFaults = false;  ///< These come only once, and the driver sets their pace.
};

/// One GPU's bandwidths: to its own memory, to the host, and to its peers.
class MemorySystem {
 public:
  MemorySystem(Agenda& agenda, const Profile& profile, const Program& program, ManagedPages& pages,
               Recorder& recorder, std::uint32_t device);

  /// Adds what it takes for a kernel in `stream` to touch a region, faulting in its pages now.
  void addTraffic(const program::Region& region, program::Access access,
                  Index<program::Stream> stream, std::vector<Traffic>& traffic);
  void persist(Index<program::Stream> stream, const program::Region& region) {
    windows_[stream] = region.buffer;
  }

  /// SMs that wait for pages hold up other kernels' memory accesses, so between these two calls
  /// `unstalled` waits.
  void beginFaulting();
  void endFaulting();
  [[nodiscard]] auto unstalled() { return faultsEnded_.reached(faulting_); }
  [[nodiscard]] bool canStall() const { return hasManagedMemory_; }

  /// Returns once the pages have moved.
  Task prefetch(Bytes bytes, bool toHost);

  SharedRate upload;
  SharedRate download;
  SharedRate peer;

 private:
  bool hitsL2(const program::Region& region, Index<program::Stream> stream);

  Agenda& agenda_;
  const Profile& profile_;
  const Program& program_;
  ManagedPages& pages_;
  Recorder& recorder_;
  std::uint32_t device_;
  SharedRate local_;
  SharedRate faults_;
  bool hasManagedMemory_;
  std::uint64_t faulting_ = 0;
  Nanos faultingSince_ = 0;
  Counter faultsEnded_;
  Semaphore prefetching_{1};
  std::map<Index<program::Stream>, Index<program::Buffer>> windows_;
  double bytesThroughL2_ = 0;
  std::map<Index<program::Buffer>, double> lastTouched_;  ///< What `bytesThroughL2_` was then.
};

}  // namespace streamscope::sim
