#pragma once

#include <chrono>
#include <vector>

#include <benchmark/benchmark.h>

#include "core/1_base/percentile.h"

namespace streamscope::bench {

template <class Work>
double millisecondsOf(const Work& work) {
  const auto before = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - before)
      .count();
}

inline void reportPercentiles(benchmark::State& state, const std::vector<double>& milliseconds) {
  state.counters["median_ms"] = median(milliseconds);
  state.counters["p95_ms"] = percentile(milliseconds, 95);
}

}  // namespace streamscope::bench
