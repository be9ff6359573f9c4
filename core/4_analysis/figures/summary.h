#pragma once

#include <cstddef>
#include <span>
#include <string>

#include "core/3_trace/trace.h"
#include "core/4_analysis/figures/occupancy.h"

namespace streamscope {

/// `streams`, `span`, `busy` and `overlap` count kernels, copies and memsets, but not callbacks.
struct Summary {
  std::size_t kernels = 0;
  std::size_t copies = 0;
  std::size_t memsets = 0;
  std::size_t callbacks = 0;
  std::size_t streams = 0;
  std::size_t devices = 0;  ///< That were busy at all.
  Nanos wall = 0;           ///< From the first host call to the end of everything.
  Nanos span = 0;           ///< From the first start to the last end.
  Nanos busy = 0;           ///< With anything running on a device, summed over the devices.
  Nanos overlap = 0;        ///< With two things or more running, summed over the devices.

  /// Takes in the work of other devices. The wall time and the span stay as they are.
  void add(const Summary& other);
};

Summary summarise(const Trace& trace);
/// For a caller that has `occupancyByDevice(trace)` already.
Summary summarise(const Trace& trace, std::span<const Occupancy> occupancy);

/// "4 kernels and 8 copies on 3 streams".
std::string describeWork(const Summary& summary);

/// "wall 5.1 ms · GPU busy 5 ms · overlapped 3 ms (60%)".
std::string describeTimes(const Summary& summary);

struct Spread {
  Nanos least = 0;
  Nanos median = 0;
  Nanos most = 0;
};

/// Which of `times` is the median: the lower of the middle two, so that it is a run that happened.
/// `times` must not be empty.
std::size_t medianPosition(std::span<const Nanos> times);
Spread spreadOf(std::span<const Nanos> times);

/// "median of 5 runs, from 5.02 ms to 5.11 ms (spread 1.8%)"; empty for a single run.
std::string describeRuns(std::span<const Nanos> times);

}  // namespace streamscope
