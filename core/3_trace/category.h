#pragma once

#include <cstdint>

#include "core/3_trace/rows.h"

namespace streamscope {

/// The kinds of work that timelines tell apart by colour, named as their legends name them.
enum class Category : std::uint8_t {
  Kernel,
  Upload,
  Download,
  OtherCopy,
  Memset,
  Callback,
  ApiCall,
  HostWait,
  HostWork,
  Overhead,
  Alone,
  Overlap,
  Annotation,
  Operator,
  Communication,
};
constexpr auto enumNames(Category /*tag*/) {
  return makeNames("kernel", "host to device", "device to host", "other copy", "memset", "callback",
                   "CUDA call", "host waits", "host work", "overhead", "alone", "overlapped",
                   "annotation", "operator", "communication");
}

constexpr Category categoryOf(const Op& op) {
  switch (op.kind) {
    case OpKind::Kernel:
      return op.collective == CollectiveKind::None ? Category::Kernel : Category::Communication;
    case OpKind::Memset:
      return Category::Memset;
    case OpKind::Callback:
      return Category::Callback;
    case OpKind::Copy:
      break;
  }
  if (op.direction == CopyDirection::HostToDevice) {
    return Category::Upload;
  }
  return op.direction == CopyDirection::DeviceToHost ? Category::Download : Category::OtherCopy;
}

constexpr Category categoryOf(const Call& call) {
  if (call.kind == CallKind::HostWork) {
    return Category::HostWork;
  }
  return call.kind == CallKind::Sync ? Category::HostWait : Category::ApiCall;
}

constexpr Category categoryOf(const Range& range) {
  if (range.kind == RangeKind::Graph) {
    return Category::Kernel;
  }
  return range.kind == RangeKind::Operator ? Category::Operator : Category::Annotation;
}

}  // namespace streamscope
