#include <array>

#include "cupti/watcher/call.h"

namespace streamscope::watcher {
namespace {

/// Returns the event, and notes its use for the timeline.
Event& use(const Call& call, CUevent handle, MarkKind kind) {
  Event& event = call.watcher.events[handle];
  event.number = event.number != 0 ? event.number : ++call.watcher.eventsSeen;
  event.correlation = kind == MarkKind::Record ? call.correlation : event.correlation;
  if (call.watcher.journal.keepsWork() && call.stream.has_value() == (kind != MarkKind::HostWait)) {
    call.watcher.journal.records().eventUses.push_back(
        {kind, call.originOf({}).stream, event.number, event.correlation, call.correlation});
  }
  return event;
}

void afterRecord(Call& call) {
  const auto& arguments = call.arguments<cuEventRecord_params>();
  if (call.succeeded() && call.enter(arguments.hStream)) {
    const std::unique_lock held = call.watcher.lock();
    use(call, arguments.hEvent, MarkKind::Record).covered = {
        call.watcher.order.mark(call.stream->number)};
  }
}

/// Only its end shows whether the stream has joined a capture.
void afterWait(Call& call) {
  const auto& arguments = call.arguments<cuStreamWaitEvent_params>();
  if (call.succeeded() && call.enter(arguments.hStream)) {
    const std::unique_lock held = call.watcher.lock();
    call.watcher.order.mark(call.stream->number,
                            use(call, arguments.hEvent, MarkKind::Wait).covered);
  }
}

std::uint32_t idOf(Call& call, CUcontext context) {
  return call.watcher.contextFor(context != nullptr ? context : call.data->context)->id;
}

std::uint32_t idOf(Call& call, CUgreenCtx green) {
  CUcontext context = nullptr;
  driver().cuCtxFromGreenCtx(&context, green);
  return idOf(call, context);
}

template <class Arguments>
void afterRecordOfContext(Call& call) {
  if (const auto& arguments = call.arguments<Arguments>(); call.succeeded()) {
    const std::unique_lock held = call.watcher.lock();
    use(call, arguments.hEvent, MarkKind::Record).covered =
        call.watcher.order.lastIn(idOf(call, arguments.hCtx));
  }
}

template <class Arguments>
void afterWaitOfContext(Call& call) {
  if (const auto& arguments = call.arguments<Arguments>(); call.succeeded()) {
    const std::unique_lock held = call.watcher.lock();
    call.watcher.order.holdAllIn(idOf(call, arguments.hCtx),
                                 use(call, arguments.hEvent, MarkKind::Wait).covered);
  }
}

// A sync waits for what was issued before it began. A query whose answer is yes is a sync.

void beforeEventSync(Call& call) {
  const std::unique_lock held = call.watcher.lock();
  CUevent handle = call.arguments<cuEventSynchronize_params>().hEvent;
  call.awaited =
      (call.function.isSync() ? use(call, handle, MarkKind::HostWait) : call.watcher.events[handle])
          .covered;
}

void beforeStreamSync(Call& call) {
  if (call.enter(call.arguments<cuStreamSynchronize_params>().hStream)) {
    const std::unique_lock held = call.watcher.lock();
    call.awaited = {call.watcher.order.lastOf(call.stream->number)};
  }
}

void beforeContextSync(Call& call, CUcontext context) {
  if (context != nullptr || call.data->context != nullptr) {
    const std::unique_lock held = call.watcher.lock();
    call.awaited = call.watcher.order.lastIn(idOf(call, context));
  }
}

void afterSync(Call& call) {
  if (call.succeeded()) {
    const std::unique_lock held = call.watcher.lock();
    call.watcher.order.hostWaitsFor(std::move(call.awaited));
    call.watcher.saveNewRaces();
  }
}

void afterQuery(Call& call) {
  if (call.succeeded()) {
    const std::unique_lock held = call.watcher.lock();
    if (call.watcher.order.withholdsYes(call.awaited)) {
      call.returnInstead(CUDA_ERROR_NOT_READY);
    }
  }
  afterSync(call);
}

void beforeEventEnds(Call& call) {
  const std::unique_lock held = call.watcher.lock();
  call.watcher.events.erase(call.arguments<cuEventDestroy_v2_params>().hEvent);
}

void beforeStreamEnds(Call& call) {
  const std::unique_lock held = call.watcher.lock();
  call.watcher.removeStream(call.arguments<cuStreamDestroy_v2_params>().hStream);
}

constexpr std::array kOrderHooks{
    Hook{"cuEventRecord*", nullptr, afterRecord},
    Hook{"cuStreamWaitEvent", nullptr, afterWait},
    Hook{"cuCtxRecordEvent", nullptr, afterRecordOfContext<cuCtxRecordEvent_params>},
    Hook{"cuCtxWaitEvent", nullptr, afterWaitOfContext<cuCtxWaitEvent_params>},
    Hook{"cuGreenCtxRecordEvent", nullptr, afterRecordOfContext<cuGreenCtxRecordEvent_params>},
    Hook{"cuGreenCtxWaitEvent", nullptr, afterWaitOfContext<cuGreenCtxWaitEvent_params>},
    Hook{"cuEventSynchronize", beforeEventSync, afterSync},
    Hook{"cuEventQuery", beforeEventSync, afterQuery},
    Hook{"cuStreamSynchronize", beforeStreamSync, afterSync},
    Hook{"cuStreamQuery", beforeStreamSync, afterQuery},
    Hook{"cuCtxSynchronize", [](Call& call) { beforeContextSync(call, nullptr); }, afterSync},
    Hook{"cuCtxSynchronize_v2",
         [](Call& call) {
           beforeContextSync(call, call.arguments<cuCtxSynchronize_v2_params>().ctx);
         },
         afterSync},
    Hook{"cuEventDestroy*", beforeEventEnds},
    Hook{"cuStreamDestroy*", beforeStreamEnds},
};

}  // namespace

std::span<const Hook> orderHooks() {
  return kOrderHooks;
}

}  // namespace streamscope::watcher
