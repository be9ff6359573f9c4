#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <mutex>
#include <span>
#include <vector>

#include <cupti_activity.h>

#include "core/3_trace/records/records.h"

namespace streamscope {

/// Lends CUPTI its buffers and decodes them on their return. CUPTI asks for one in the middle of a
/// CUDA call, where allocating and touching memory would stall the very call being measured, so
/// they are kept ready. Its memory is bounded: past that, records are dropped and counted.
class Collector {
 public:
  struct Limits {
    std::size_t bufferBytes = 0;
    std::size_t buffers = 0;
    std::size_t waitingRecords = 0;  ///< That have been decoded and not taken.
  };

  /// CUPTI's callbacks carry no context, and may come while the process is exiting.
  static Collector& instance();

  /// `limits` must be the same each time.
  CUptiResult start(Limits limits);
  void reserve(std::size_t buffers);
  /// CUPTI's work on a full buffer slows the calls that are made meanwhile, so fewer and larger
  /// buffers are cheaper. But more is hidden in them from `readAhead`. These go only to a thread
  /// that will fill one in a moment, to judge by its last.
  void reserveLarge(std::size_t buffers, std::size_t bytes);

  /// CUPTI keeps a buffer until every record in it is complete, which with a busy GPU can be for
  /// ever, and a forced flush would lose the times of what is still running. So this reads the
  /// buffers that are out, each up to its first incomplete record. Call it after a plain flush,
  /// which completes the records that it can. Returns whether any buffer is out.
  bool readAhead();

  /// The records since the last time.
  activity::Records take();

 private:
  struct Buffer {
    std::vector<std::uint8_t> bytes;  ///< Zeros, beyond what CUPTI has written.
    std::size_t decoded = 0;          ///< Records that were read ahead.
    bool isOut = false;
  };

  static void CUPTIAPI lend(std::uint8_t** bytes, std::size_t* size, std::size_t* mostRecords);
  static void CUPTIAPI takeBack(CUcontext context, std::uint32_t stream, std::uint8_t* bytes,
                                std::size_t size, std::size_t used);
  void addBuffer(std::size_t bytes);
  std::vector<Buffer*>& idleOf(std::size_t bytes);
  void decode(Buffer& buffer, std::span<CUpti_Activity* const> records);

  Limits limits_;
  std::mutex recordsMutex_;  ///< Is locked first. Lending never waits for it, nor so for decoding.
  activity::Records records_;
  std::mutex poolMutex_;
  std::map<const std::uint8_t*, Buffer> buffers_;
  std::vector<Buffer*> idle_;
  std::vector<Buffer*> idleLarge_;
};

}  // namespace streamscope
