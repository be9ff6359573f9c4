#pragma once

#include <cstddef>

#include "core/trace/trace.h"

namespace streamscope::bench {

inline constexpr std::size_t kStreams = 16;

/// Seeded random kernels and copies of 2 to 250 µs, each with its call, on `kStreams` streams.
Trace syntheticTrace(std::size_t ops);

}  // namespace streamscope::bench
