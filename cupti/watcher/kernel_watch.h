#pragma once

#include <atomic>
#include <unordered_map>

#include "core/3_trace/races/race_finder.h"
#include "cupti/watcher/code_book.h"
#include "cupti/watcher/journal.h"
#include "cupti/watcher/memory_map.h"
#include "cupti/watcher/probe.h"

namespace streamscope::watcher {

struct Launch {
  std::shared_ptr<Kernel> kernel;
  Grid grid{};
  races::Words words;
  bool isDependent = false;

  [[nodiscard]] bool skipsWait() const { return isDependent && !kernel->facts.waitsForPrimary; }
};

/// Gets the footprints of the kernels of one context to the finder: from the GPU, from a forecast,
/// or else from their arguments. A patched kernel is slow even if nothing is noted, so this takes
/// the patches off modules whose launches are all foreseen. The watcher's lock guards it.
class KernelWatch {
 public:
  struct Shared {
    CodeBook& code;
    const MemoryMap& memory;
    races::RaceFinder& finder;
    Journal& journal;
    /// While a stream is captured, nothing can wait for the GPU.
    const std::atomic<int>& captures;
  };

  /// Of one launch, between the start of its call and the end.
  struct Plan {
    const Launch* launch = nullptr;  ///< Null for a wait for a value, which only takes its turn.
    races::Footprint footprint;      ///< As far as it is known without a ticket.
    bool isOfOtherContext = false;   ///< In a graph. Its patches could not reach this one's memory.
    Coverage coverage = Coverage::Instrumented;
    std::optional<std::uint32_t> ticket;
    const void* data = nullptr;  ///< For its patches.
  };

  /// Those of one call. Their tickets are consecutive.
  struct Plans {
    std::vector<Plan> each;
    std::uint32_t firstTicket = 0;
    std::uint32_t tickets = 0;
  };

  KernelWatch(CUcontext context, const Shared& shared);

  /// Null if the GPU cannot be watched.
  [[nodiscard]] const Probe* probe() const { return probe_.get(); }

  /// Completes plans that have only their launches, or their footprints.
  void prepare(Plans& plans);
  /// After the call, and before the lock is taken again.
  void endCall() { --calls_; }
  /// `work` is null if the launch was not made. Its ticket is still to be collected.
  void issued(Plan& plan, const races::WorkPtr& work);

  /// Returns whether the module is patched.
  bool ensurePatched(const std::shared_ptr<Module>& module);

  /// Takes what the GPU has sent. Returns whether there was any.
  bool harvest();
  [[nodiscard]] bool isWatching() const { return !watched_.empty(); }
  /// For launches that will never end.
  void giveUp();

 private:
  struct Watched {
    std::shared_ptr<Kernel> kernel;
    std::shared_ptr<races::Forecast> forecast;
    races::Arguments arguments;
    races::Footprint known;
    races::WorkPtr work;
    std::vector<races::Piece> pieces;
    Nanos since = spool::now();
  };

  bool needsWatching(Plan& plan);
  void watch(Plan& plan, std::uint32_t ticket);
  [[nodiscard]] std::optional<std::uint32_t> findTickets(std::uint32_t count) const;
  void finish(std::uint32_t ticket, bool isWhole);
  bool drain(Nanos patience);
  void unpatchIdleModules();

  Shared shared_;
  std::unique_ptr<Probe> probe_;
  bool watchesEveryLaunch_;
  std::uint64_t launches_ = 0;
  std::unordered_map<std::uint32_t, Watched> watched_;
  std::uint32_t nextTicket_ = 0;
  std::atomic<int> calls_ = 0;
  std::set<std::shared_ptr<Module>> patched_;  ///< Those that have had launches.
  Nanos nextUnpatching_ = 0;
  Nanos lastUnpatching_ = spool::now();
  bool isStuck_ = false;
};

}  // namespace streamscope::watcher
