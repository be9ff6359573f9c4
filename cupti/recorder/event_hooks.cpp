// CUPTI has records of events and syncs, but to ask for either makes every launch slower.

#include <array>

#include <cupti.h>

#include "cupti/recorder/driver.h"
#include "cupti/recorder/hook.h"

namespace streamscope::recorder {
namespace {

using activity::Records;

/// Records count from before the delay, so that a wait for one does not seem to be for nothing.
void useEvent(const DriverCall& call, MarkKind kind, CUevent event,
              std::optional<activity::StreamKey> stream) {
  if (stream && Handles::instance().capture(event, kind, *stream)) {
    return call.add({.isCaptured = true});
  }
  activity::EventUse use = Handles::instance().use(event, kind);
  if (stream) {
    use.stream = *stream;
    call.add(&Records::eventUses, use);
  }
}

void recordEvent(const DriverCall& call) {
  const auto& record = call.arguments<cuEventRecord_params>();
  useEvent(call, MarkKind::Record, record.hEvent, call.keyOf(record.hStream));
}

/// An external record, which only a capture takes, leaves the event as it is until the graph runs.
void recordEventWithFlags(const DriverCall& call) {
  if ((call.arguments<cuEventRecordWithFlags_params>().flags & CU_EVENT_RECORD_EXTERNAL) != 0) {
    call.add({.isCaptured = true});
  } else {
    recordEvent(call);
  }
}

void waitForEvent(const DriverCall& call) {
  const auto& wait = call.arguments<cuStreamWaitEvent_params>();
  useEvent(call, MarkKind::Wait, wait.hEvent, call.keyOf(wait.hStream));
}

void syncEvent(const DriverCall& call) {
  useEvent(call, MarkKind::HostWait, call.arguments<CUevent>(), activity::StreamKey());
}

struct ContextAndEvent {
  CUcontext context;
  CUevent event;
};

template <MarkKind Kind, bool IsGreen>
void useInContext(const DriverCall& call) {
  auto [context, event] = call.arguments<ContextAndEvent>();
  if (IsGreen && driver().contextOfGreen(&context, context) != CUDA_SUCCESS) {
    return;
  }
  useEvent(
      call, Kind, event,
      Handles::instance().keyOf(nullptr, false, context != nullptr ? context : call.call.context));
}

void syncStream(const DriverCall& call) {
  call.add(&Records::hostSyncs, {call.keyOf(call.arguments<CUstream>())});
}

// A query whose answer is yes may be the end of a poll.

void eventQueried(const DriverCall& call) {
  if (call.succeeded()) {
    syncEvent(call);
    call.add(&Records::hostSyncs, {});
  }
}

void streamQueried(const DriverCall& call) {
  if (call.succeeded()) {
    syncStream(call);
  }
}

void eventMade(const DriverCall& call) {
  if (call.succeeded()) {
    Handles::instance().eventMade(*call.arguments<CUevent*>());
  }
}

void destroyEvent(const DriverCall& call) {
  Handles::instance().eventDestroyed(call.arguments<CUevent>());
}

void captureBegun(const DriverCall& call) {
  if (const auto stream =
          call.succeeded() ? call.keyOf(call.arguments<CUstream>()) : std::nullopt) {
    Handles::instance().captureBegun(*stream);
  }
}

/// A capture that has failed ends too. One that the wrong thread tries to end does not.
void captureEnded(const DriverCall& call) {
  const CUresult result = *static_cast<const CUresult*>(call.call.functionReturnValue);
  const auto stream = call.keyOf(call.arguments<CUstream>());
  if (stream && result != CUDA_ERROR_STREAM_CAPTURE_WRONG_THREAD &&
      result != CUDA_ERROR_STREAM_CAPTURE_UNMATCHED) {
    Handles::instance().captureEnded(*stream);
  }
}

constexpr std::array kEventHooks{
    Hook{"cuEventRecord", recordEvent},
    Hook{"cuEventRecordWithFlags", recordEventWithFlags},
    Hook{"cuStreamWaitEvent", waitForEvent},
    Hook{"cuCtxRecordEvent", useInContext<MarkKind::Record, false>},
    Hook{"cuCtxWaitEvent", useInContext<MarkKind::Wait, false>},
    Hook{"cuGreenCtxRecordEvent", useInContext<MarkKind::Record, true>},
    Hook{"cuGreenCtxWaitEvent", useInContext<MarkKind::Wait, true>},
    Hook{"cuEventSynchronize", syncEvent},
    Hook{"cuStreamSynchronize", syncStream},
    Hook{"cuEventQuery", nullptr, eventQueried},
    Hook{"cuStreamQuery", nullptr, streamQueried},
};

constexpr std::array kHandleHooks{
    Hook{"cuEventCreate", nullptr, eventMade},
    Hook{"cuEventDestroy_v2", destroyEvent},
    Hook{"cuStreamBeginCapture", nullptr, captureBegun},
    Hook{"cuStreamBeginCapture_v2", nullptr, captureBegun},
    Hook{"cuStreamBeginCaptureToGraph", nullptr, captureBegun},
    Hook{"cuStreamEndCapture", nullptr, captureEnded},
};

}  // namespace

std::span<const Hook> eventHooks() {
  return kEventHooks;
}

std::span<const Hook> handleHooks() {
  return kHandleHooks;
}

}  // namespace streamscope::recorder
