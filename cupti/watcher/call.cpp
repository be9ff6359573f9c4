#include "cupti/watcher/call.h"

#include <unistd.h>

namespace streamscope::watcher {

bool Call::enter(CUstream handle) {
  if (handle == nullptr) {
    handle = hasPerThreadDefault ? CU_STREAM_PER_THREAD
                                 : CU_STREAM_LEGACY;  // NOLINT(performance-no-int-to-ptr)
  }
  CUstreamCaptureStatus status = CU_STREAM_CAPTURE_STATUS_NONE;
  if (driver().cuStreamIsCapturing(handle, &status) != CUDA_SUCCESS) {
    return false;  // The call will fail too.
  }
  if (status != CU_STREAM_CAPTURE_STATUS_NONE) {
    captured = handle;
    return false;
  }
  const std::unique_lock held = watcher.lock();
  stream = watcher.streamFor(handle, data->context);
  return true;
}

bool Call::enterWork(CUstream handle) {
  thread_local const bool kIsMainThread = ::gettid() == ::getpid();
  if (!kIsMainThread) {
    watcher.hasThreads = true;
  }
  stack = watcher.journal.stackHere();
  return isWork = enter(handle);
}

void Call::beginWork() const {
  const Probe* const probe = isWork && stream ? stream->context->kernels.probe() : nullptr;
  if (probe != nullptr && watcher.journal.keepsWork()) {
    std::unique_lock held = watcher.lock();
    watcher.journal.awaitTimes(correlation, stream->key, spool::now());
    held.unlock();
    probe->tellTime(stream->handle, Journal::numberOfTime(correlation, false));
  }
}

void Call::nameCapturedNodes() const {
  if (captured != nullptr && succeeded()) {
    CUstreamCaptureStatus status{};
    const CUgraphNode* last = nullptr;
    const CUgraphEdgeData* edges = nullptr;
    std::size_t count = 0;
    driver().cuStreamGetCaptureInfo(captured, &status, nullptr, nullptr, &last, &edges, &count);
    const std::unique_lock held = watcher.lock();
    for (CUgraphNode node : std::span(last, count)) {
      watcher.nodeStacks[node] = stack;
    }
  }
}

void Call::leaveWork() {
  nameCapturedNodes();
  const Probe* const probe = stream ? stream->context->kernels.probe() : nullptr;
  if (probe != nullptr && watcher.journal.keepsWork()) {
    probe->tellTime(stream->handle, Journal::numberOfTime(correlation, true));
  }
  if (probe != nullptr && plans.tickets > 0) {
    probe->collect(stream->handle, plans.firstTicket, plans.tickets);
  }
}

races::Origin Call::originOf(std::string_view label) const {
  return {correlation, stream ? stream->key : activity::StreamKey(), label, stack};
}

void Call::describe(const Op& op, std::string_view label, bool hasEnded) const {
  watcher.journal.describe(correlation, op, label,
                           hasEnded ? std::optional(spool::now()) : std::nullopt);
}

void Call::addToJournal() const {
  const FrameId site = stack ? stack : watcher.journal.stackHere();
  const std::unique_lock held = watcher.lock();
  activity::Records& records = watcher.journal.records();
  records.calls.push_back({.time = {start, spool::now()},
                           .name = records.names.intern(withoutVersion(data->functionName)),
                           .thread = static_cast<std::uint32_t>(::gettid()),
                           .correlation = correlation});
  records.callStacks.push_back({correlation, site});
  if (stream && function.waitsFor == WaitsFor::Stream) {
    records.hostSyncs.push_back({stream->key, correlation});
  } else if (captured != nullptr) {
    records.details.push_back({.correlation = correlation, .isCaptured = true});
  } else if (stream && function.takesTurn()) {
    records.details.push_back(
        {.correlation = correlation, .stream = stream->key, .rows = transfer.op.rows});
  }
}

}  // namespace streamscope::watcher
