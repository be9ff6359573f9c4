#pragma once

#include <string>

#include "core/3_trace/trace.h"

namespace streamscope {

/// How long one contiguous copy of pinned memory would take: at the best rate that the trace shows,
/// or else at that of the PCIe of its GPU's generation.
class LinkSpeed {
 public:
  explicit LinkSpeed(const Trace& trace);
  [[nodiscard]] Nanos timeFor(Bytes bytes) const;
  [[nodiscard]] double gbPerSecond() const { return rate_; }

 private:
  double rate_ = 0;
};

/// Migrations do too, but the program has no say in their sizes.
constexpr bool crossesLink(const Op& op) {
  return op.migration == Migration::None && (op.direction == CopyDirection::HostToDevice ||
                                             op.direction == CopyDirection::DeviceToHost);
}

/// Up to this size, a copy's fixed cost outweighs its bytes.
inline constexpr Bytes kSmallCopyBytes = 64 << 10;

constexpr bool isSmallCopy(const Op& op) {
  return crossesLink(op) && op.bytes <= kSmallCopyBytes;
}

/// Such as that of one number, which the host wants to read.
constexpr bool isSmallDownload(const Op& op) {
  return isSmallCopy(op) && op.direction == CopyDirection::DeviceToHost;
}

/// "12.1 GB/s".
std::string rateOf(Bytes bytes, Nanos time);

}  // namespace streamscope
