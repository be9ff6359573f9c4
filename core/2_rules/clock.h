#pragma once

#include <cstdint>
#include <memory>
#include <vector>

namespace streamscope::check {

/// A moment on a chain. A chain is a series of moments that are all in order: the calls of one
/// thread, or the work that one thread gives to one stream. Ticks count from 1.
struct Epoch {
  std::uint32_t chain = 0;
  std::uint32_t tick = 0;
};

/// A vector clock: a moment, and for each chain the latest moment that comes before it. Copies
/// share their vector, so only a wait that teaches something new costs O(chains).
class Clock {
 public:
  [[nodiscard]] Epoch moment() const { return own_; }

  [[nodiscard]] std::uint32_t operator[](std::uint32_t chain) const {
    if (chain == own_.chain) {
      return own_.tick;
    }
    return others_ && chain < others_->size() ? (*others_)[chain] : 0;
  }
  /// Whether `other` is this moment or comes before it.
  [[nodiscard]] bool covers(Epoch other) const { return (*this)[other.chain] >= other.tick; }

  /// Moves on to a later moment, on any chain.
  void advanceTo(Epoch next);
  /// Comes after all that `other` does, as well.
  void join(const Clock& other);

 private:
  /// With room for `size` chains, and shared with no other clock.
  std::vector<std::uint32_t>& writable(std::size_t size);

  Epoch own_;
  std::shared_ptr<std::vector<std::uint32_t>> others_;
};

}  // namespace streamscope::check
