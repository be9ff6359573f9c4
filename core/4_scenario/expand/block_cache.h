#pragma once

#include <map>
#include <set>
#include <vector>

#include "core/4_scenario/expand/field_reader.h"
#include "core/4_scenario/program/program.h"

namespace streamscope {

/// A caching allocator like PyTorch's. A block belongs to the stream that it was allocated for, and
/// once freed it goes straight to that stream's next allocation, with no wait for the GPU.
///
/// It runs as the scenario is expanded, so that every run and the checker see the same blocks. So
/// it cannot ask whether a recorded stream has finished, and goes by the host's syncs instead.
class BlockCache {
 public:
  explicit BlockCache(Program& program) : program_(program) {}

  // Each throws a `ScenarioError` at `fields`, its step.
  program::CacheCall allocate(Index<program::Buffer> buffer, Index<program::Stream> stream,
                              Index<program::Thread> thread, const FieldReader& fields);
  program::CacheCall free(Index<program::Buffer> buffer, Index<program::Thread> thread,
                          const FieldReader& fields);
  program::CacheCall recordStream(Index<program::Buffer> buffer, Index<program::Stream> stream,
                                  const FieldReader& fields);

  /// Must be told of every record and every sync.
  void observe(const program::Call& call);

  /// None unless the buffer is allocated now.
  [[nodiscard]] Index<program::Buffer> blockOf(Index<program::Buffer> buffer) const;

 private:
  using Streams = std::set<Index<program::Stream>>;
  /// Threads run in no known order, so each reuses only the blocks that it has freed itself.
  using Pool = std::pair<Index<program::Thread>, Index<program::Stream>>;

  struct Loan {
    Index<program::Buffer> block;
    Index<program::Stream> stream;
    Streams recorded;
  };
  struct HeldBack {
    Pool pool;
    std::size_t streamsLeft = 0;
  };
  struct Recorded {
    Pool where;
    std::size_t frees = 0;  ///< How many came before the record.
  };

  Loan& loanOf(Index<program::Buffer> buffer, const FieldReader& fields);
  Index<program::Buffer> newBlock(Index<program::Buffer> buffer, const FieldReader& fields);
  /// The thread has waited for what the stream held at each of the first `frees`.
  void release(Pool waited, std::size_t frees);

  Program& program_;
  std::map<Index<program::Buffer>, Loan> loans_;
  std::map<Pool, std::multimap<Bytes, Index<program::Buffer>>> spare_;
  std::map<Index<program::Buffer>, HeldBack> heldBack_;  ///< By block.
  /// The blocks that wait for a stream, by the number of their free.
  std::map<Pool, std::map<std::size_t, Index<program::Buffer>>> awaiting_;
  std::map<Index<program::Event>, Recorded> events_;
  std::size_t frees_ = 0;
  std::size_t blocks_ = 0;
};

}  // namespace streamscope
