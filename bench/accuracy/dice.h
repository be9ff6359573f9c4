#pragma once

#include <cmath>
#include <cstdint>
#include <initializer_list>
#include <random>

namespace streamscope::accuracy {

/// Random draws that a seed fixes on every platform, as the standard distributions do not.
class Dice {
 public:
  explicit Dice(std::uint64_t seed) : engine_(seed) {}

  /// From `least` to `most`, both included.
  std::int64_t between(std::int64_t least, std::int64_t most) {
    return least +
           static_cast<std::int64_t>(engine_() % static_cast<std::uint64_t>(most - least + 1));
  }
  std::int64_t below(std::int64_t count) { return between(0, count - 1); }

  /// Likewise, but each doubling is as likely as the next.
  std::int64_t scale(double least, double most) {
    constexpr std::int64_t kSteps = 1000;
    return std::llround(least *
                        std::pow(most / least, static_cast<double>(between(0, kSteps)) / kSteps));
  }

  bool percent(int chance) { return below(100) < chance; }

  template <class T>
  T oneOf(std::initializer_list<T> choices) {
    return choices.begin()[below(static_cast<std::int64_t>(choices.size()))];
  }

 private:
  std::mt19937_64 engine_;
};

}  // namespace streamscope::accuracy
