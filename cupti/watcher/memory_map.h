#pragma once

#include <mutex>

#include "core/3_trace/races/arguments.h"

namespace streamscope::watcher {

/// The program's allocations. It has a lock of its own, so the driver's callbacks can use it.
class MemoryMap {
 public:
  void add(races::Address start, Bytes size, Memory kind) {
    const std::scoped_lock lock(mutex_);
    allocations_.set(start, start + size, kind);
  }

  void remove(races::Address start, Bytes size) {
    const std::scoped_lock lock(mutex_);
    allocations_.erase(start, start + size);
  }

  /// `Unknown` for memory that CUDA did not make or pin.
  [[nodiscard]] Memory kindAt(races::Address address) const {
    const std::scoped_lock lock(mutex_);
    const races::Allocations::Run* const found = allocations_.find(address);
    return found == nullptr ? Memory::Unknown : found->value;
  }

  [[nodiscard]] races::Arguments argumentsOf(races::Words words) const {
    const std::scoped_lock lock(mutex_);
    return {std::move(words), allocations_};
  }

 private:
  mutable std::mutex mutex_;
  races::Allocations allocations_;
};

}  // namespace streamscope::watcher
