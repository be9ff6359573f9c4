#include "core/4_scenario/expand/block_cache.h"

#include <fmt/core.h>

#include "core/4_scenario/program/limits.h"

namespace streamscope {

using namespace program;

Index<Buffer> BlockCache::blockOf(Index<Buffer> buffer) const {
  const auto loan = loans_.find(buffer);
  return loan == loans_.end() ? Index<Buffer>() : loan->second.block;
}

BlockCache::Loan& BlockCache::loanOf(Index<Buffer> buffer, const FieldReader& fields) {
  if (!blockOf(buffer)) {
    fields.fail("buffer", fmt::format("'{}' is not allocated here", program_[buffer].name));
  }
  return loans_.at(buffer);
}

Index<Buffer> BlockCache::newBlock(Index<Buffer> buffer, const FieldReader& fields) {
  if (program_.buffers.size() >= limits::kBuffers) {
    fields.fail("buffer", fmt::format("with the caching allocator's blocks there are more than {} "
                                      "buffers; sync the recorded streams now and then",
                                      limits::kBuffers));
  }
  program_.buffers.push_back({.name = fmt::format("cached block {}", blocks_++),
                              .memory = Memory::Device,
                              .size = program_[buffer].size,
                              .device = program_[buffer].device,
                              .isCacheBlock = true});
  return Index<Buffer>(program_.buffers.size() - 1);
}

CacheCall BlockCache::allocate(Index<Buffer> buffer, Index<program::Stream> stream,
                               Index<program::Thread> thread, const FieldReader& fields) {
  auto& spare = spare_[{thread, stream}];
  const auto smallest = spare.lower_bound(program_[buffer].size);
  const Index<Buffer> block =
      smallest == spare.end() ? newBlock(buffer, fields) : spare.extract(smallest).mapped();
  loans_[buffer] = {block, stream};
  return {CacheCall::Kind::Alloc, buffer, block, stream};
}

CacheCall BlockCache::free(Index<Buffer> buffer, Index<program::Thread> thread,
                           const FieldReader& fields) {
  const auto [block, stream, recorded] = loanOf(buffer, fields);
  loans_.erase(buffer);
  if (recorded.empty()) {
    spare_[{thread, stream}].emplace(program_[block].size, block);
  } else {
    heldBack_[block] = {{thread, stream}, recorded.size()};
  }
  for (const Index<program::Stream> user : recorded) {
    awaiting_[{thread, user}][frees_] = block;
  }
  ++frees_;
  return {CacheCall::Kind::Free, buffer, block, stream};
}

CacheCall BlockCache::recordStream(Index<Buffer> buffer, Index<program::Stream> stream,
                                   const FieldReader& fields) {
  if (!program_[buffer].isCached) {  // As in PyTorch, it does nothing then.
    return {CacheCall::Kind::RecordStream, buffer, buffer, stream};
  }
  Loan& loan = loanOf(buffer, fields);
  if (stream != loan.stream) {
    loan.recorded.insert(stream);
  }
  return {CacheCall::Kind::RecordStream, buffer, loan.block, loan.stream};
}

void BlockCache::release(Pool waited, std::size_t frees) {
  auto& blocks = awaiting_[waited];
  while (!blocks.empty() && blocks.begin()->first < frees) {
    const Index<Buffer> block = blocks.extract(blocks.begin()).mapped();
    if (HeldBack& held = heldBack_.at(block); --held.streamsLeft == 0) {
      spare_[held.pool].emplace(program_[block].size, block);
    }
  }
}

void BlockCache::observe(const program::Call& call) {
  if (frees_ == 0) {
    return;
  }
  if (const auto* record = call.as<Record>()) {
    events_[record->event] = {{call.thread, call.stream}, frees_};
    return;
  }
  const Sync& sync = *call.as<Sync>();
  if (const auto event = events_.find(sync.event);
      event != events_.end() && event->second.where.first == call.thread) {
    release(event->second.where, event->second.frees);
  } else if (call.stream) {
    release({call.thread, call.stream}, frees_);
  } else if (!sync.event) {
    for (const auto& [where, blocks] : awaiting_) {
      const std::uint32_t device = program_[where.second].device;
      if (where.first == call.thread && sync.device.value_or(device) == device) {
        release(where, frees_);
      }
    }
  }
}

}  // namespace streamscope
