#include "core/2_rules/host_blocking.h"

namespace streamscope {
namespace {

HostWait completionIf(bool waits) {
  return waits ? HostWait::Completion : HostWait::None;
}

HostWait waitOfPageableCopy(bool isSynchronous, const Circumstances& call, Certainty certainty) {
  if (certainty == Certainty::Possible) {
    return HostWait::Completion;
  }
  if (call.direction == CopyDirection::DeviceToHost) {
    return completionIf(isSynchronous || certainty == Certainty::Usual);
  }
  // The source has been staged when the call returns, but it may not have arrived.
  return isSynchronous ? HostWait::EarlierWork : HostWait::None;
}

bool waitsAsLaunch(const CudaFunction& function, const Circumstances& call, Certainty certainty) {
  return call.launchesBlock && (function.isLaunch() || (function.issues == Issues::Memset &&
                                                        certainty != Certainty::Guaranteed));
}

}  // namespace

HostWait hostWaitOf(const CudaFunction& function, const Circumstances& call, Certainty certainty) {
  switch (reasonToBlock(function, call).value_or(Cause::Unknown)) {
    case Cause::ImplicitSync:
      return certainty == Certainty::Guaranteed ? HostWait::None : HostWait::Device;
    case Cause::PageableCopy:
      return waitOfPageableCopy(function.waitsFor == WaitsFor::OwnWork, call, certainty);
    case Cause::BlockingCopy: {
      const bool isManaged = call.from == Memory::Managed || call.to == Memory::Managed;
      return completionIf(
          isHostMemory(call.from) || isHostMemory(call.to) ||
          (isManaged && function.issues == Issues::Copy && certainty == Certainty::Possible) ||
          waitsAsLaunch(function, call, certainty));
    }
    case Cause::LaunchBlocking:
      return completionIf(waitsAsLaunch(function, call, certainty));
    default:
      return HostWait::None;
  }
}

}  // namespace streamscope
