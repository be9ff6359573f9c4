#pragma once

#include <array>
#include <cstddef>
#include <new>
#include <utility>

namespace streamscope::sim {

/// Keeps the frames of ended tasks for the next ones. Every operation makes a few, and a thousand
/// may be pending, which is more than malloc keeps at hand.
class FramePool {
 public:
  static FramePool& ofThisThread() {
    thread_local FramePool pool;
    return pool;
  }

  FramePool() = default;
  FramePool(const FramePool&) = delete;
  FramePool& operator=(const FramePool&) = delete;
  ~FramePool() {
    for (Spare* spare : spares_) {
      while (spare != nullptr) {
        ::operator delete(std::exchange(spare, spare->next));
      }
    }
  }

  void* take(std::size_t size) {
    const std::size_t units = unitsFor(size);
    if (units >= spares_.size() || spares_[units] == nullptr) {
      return ::operator new(units* kUnit);
    }
    return std::exchange(spares_[units], spares_[units]->next);
  }

  void giveBack(void* frame, std::size_t size) {
    if (const std::size_t units = unitsFor(size); units < spares_.size()) {
      spares_[units] = new (frame) Spare{spares_[units]};
    } else {
      ::operator delete(frame);
    }
  }

 private:
  struct Spare {
    Spare* next;
  };

  static constexpr std::size_t kUnit = 64;
#ifdef __SANITIZE_ADDRESS__
  static constexpr std::size_t kSizes = 0;  // It must see every frame freed.
#else
  static constexpr std::size_t kSizes = 32;
#endif

  static std::size_t unitsFor(std::size_t size) { return (size + kUnit - 1) / kUnit; }

  std::array<Spare*, kSizes> spares_{};
};

}  // namespace streamscope::sim
