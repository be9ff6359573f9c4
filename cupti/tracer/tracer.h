#pragma once

#include <cstddef>
#include <cstdint>

#include "core/3_trace/records/records.h"

namespace streamscope {

/// CUPTI activity tracing of this process, for as long as it lives. There can be one at a time.
/// Start it before the CUDA context and its streams, which are described only as they are made.
class Tracer {
 public:
  /// Sets aside buffers for `expectedCalls` between collections. Throws `Error`.
  explicit Tracer(std::size_t expectedCalls);
  Tracer(const Tracer&) = delete;
  Tracer& operator=(const Tracer&) = delete;
  ~Tracer();

  /// Sets aside more buffers, if so many calls need them.
  static void expect(std::size_t calls);

  /// Adds the GPUs' page faults, if the driver tells of them. Call it after CUDA has been
  /// initialised, and before there is a context.
  bool tracePageFaults();

  /// The records since the last collection, and all streams and contexts so far. Call it only when
  /// the GPU is idle: work that is still running would come without times, and never come again.
  /// The next CUDA call after it is slow, by some hundreds of microseconds.
  activity::Records collect();

  /// The time on the records' clock.
  static Nanos now();
  static std::uint32_t version();

  /// Gives a number to the CUDA calls that this thread makes while it lives.
  class Tag {
   public:
    explicit Tag(std::uint64_t value);
    Tag(const Tag&) = delete;
    Tag& operator=(const Tag&) = delete;
    ~Tag();
  };

 private:
  std::vector<activity::Stream> streams_;
  std::vector<activity::Context> contexts_;
};

}  // namespace streamscope
