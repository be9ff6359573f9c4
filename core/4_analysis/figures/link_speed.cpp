#include "core/4_analysis/figures/link_speed.h"

#include <algorithm>

#include "core/3_trace/order/call_facts.h"

namespace streamscope {
namespace {

double bytesPerNanosecond(Bytes bytes, Nanos time) {
  return static_cast<double>(bytes) / static_cast<double>(std::max<Nanos>(time, 1));
}

/// PCIe 3 up to Turing, 4 for Ampere and Ada, and 5 since; that too if the GPU is not known.
double usualLinkRate(const Trace& trace) {
  const std::uint32_t major = trace.devices.empty() ? 0 : trace.devices[DeviceId(0)].computeMajor;
  if (major == 0 || major >= 9) {
    return 50;
  }
  return major == 8 ? 25 : 12;
}

}  // namespace

LinkSpeed::LinkSpeed(const Trace& trace) {
  constexpr Bytes kLargeEnough = 1 << 20;
  for (const Op op : trace.ops) {
    if (crossesLink(op) && op.bytes >= kLargeEnough && op.rows == 0 && !isPageableTransfer(op)) {
      rate_ = std::max(rate_, bytesPerNanosecond(op.bytes, op.end - op.start));
    }
  }
  rate_ = rate_ > 0 ? rate_ : usualLinkRate(trace);
}

Nanos LinkSpeed::timeFor(Bytes bytes) const {
  constexpr Nanos kOverhead = 3 * kMicrosecond;
  constexpr double kLongest = 1e15;
  return kOverhead + static_cast<Nanos>(std::min(static_cast<double>(bytes) / rate_, kLongest));
}

std::string rateOf(Bytes bytes, Nanos time) {
  return formatRate(bytesPerNanosecond(bytes, time));
}

}  // namespace streamscope
