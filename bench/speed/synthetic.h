#pragma once

#include <cstddef>

#include "core/3_trace/trace.h"

namespace streamscope::bench {

inline constexpr std::size_t kStreams = 16;

/// Seeded random kernels and copies of 2 to 250 µs, each with its call, on `kStreams` streams.
Trace syntheticTrace(std::size_t ops);

/// A simulated run in which chunks are dealt out to `streams` streams. Each is uploaded, worked on
/// by two kernels and downloaded, and waits by an event for the chunk before. They contend for the
/// copy engines and the SMs, and the host waits after each thousand. `ops` is a multiple of 4,000.
Trace simulatedPipeline(std::size_t ops, std::size_t streams);

/// A simulated run of grids that all contend for the SMs, issued faster than they can run.
Trace simulatedCrowd(std::size_t ops, std::size_t streams);

}  // namespace streamscope::bench
