#pragma once

#include <cstddef>

#include "core/4_scenario/sim/driver.h"

namespace streamscope::sim {

/// The program's threads, which make its calls one after another.
class Host {
 public:
  explicit Host(World& world)
      : world_(world),
        profile_(world.profile),
        driver_(world),
        workDue_(world.program.threads.size()) {}

  /// One thread's pass through the calls from `begin` up to `end`.
  Task run(std::size_t begin, std::size_t end);

 private:
  /// What holds the host between the start of a call and its return.
  Task perform(Driver::Site site);
  Task pause(Nanos duration);
  Task sync(Driver::Site site);
  Task work(const program::HostWork& work, Index<program::Thread> thread);
  Task allocate(const program::Buffer& buffer);
  Task free(const program::Call& call);
  /// With none, every GPU.
  Task drain(std::optional<std::uint32_t> only);
  Task release(const program::Call& call, std::optional<std::uint32_t> device, Nanos unpinning);
  Task runThreads(const program::Fork& fork);
  Task runThread(program::Fork::Branch branch, Counter& ended);

  World& world_;
  const Profile& profile_;
  Driver driver_;
  std::vector<Nanos> workDue_;  ///< By thread: when its last timed work was to end.
};

}  // namespace streamscope::sim
