#pragma once

#include <map>
#include <optional>
#include <vector>

#include "core/4_scenario/check/problem_list.h"

namespace streamscope::check {

/// Follows a walk's use of memory, and finds races and uses outside a buffer's life.
class MemoryWatch {
 public:
  MemoryWatch(const Program& program, ProblemList& problems);

  // As `Observer` has them.
  void called(const Moment& moment, Epoch work);
  void started(const Moment& moment);
  void worked(const Moment& moment);

 private:
  /// One buffer from an allocation to its free. A call uses the life that it is issued in.
  struct Life {
    std::uint32_t issueNumber = 0;
    CallPosition alloc;  ///< None if it was there from the start.
    Epoch allocCalled;
    std::optional<Epoch> allocated;
    CallPosition free;
    /// By chain: the tick of the last use, and who made it.
    std::map<std::uint32_t, std::pair<std::uint32_t, Actor>> lastUses;
    AccessLog accesses;
  };
  struct BufferState {
    std::vector<Life> lives;
    CallPosition firstAlloc;
    bool isEverFreed = false;
    CallPosition lastChange;  ///< The latest alloc or free.
    Epoch lastChangeCalled;
  };

  void checkAddressesAreKnown(const Moment& moment);
  Life* lifeAt(Index<program::Buffer> buffer, const Moment& moment);
  /// Null, after reporting that, if the buffer is not sure to be allocated.
  Life* use(Index<program::Buffer> buffer, const Moment& moment, Epoch end);
  void touch(const program::Region& region, program::Access access, const Moment& moment,
             Epoch end);
  void free(Index<program::Buffer> buffer, const Moment& moment);

  const Program& program_;
  ProblemList& problems_;
  std::vector<BufferState> buffers_;
};

}  // namespace streamscope::check
