#include "cupti/recorder/handles.h"

#include "cupti/tracer/cupti_library.h"

namespace streamscope::recorder {
namespace {

std::optional<activity::StreamKey> keyIn(CUcontext context, CUstream stream, bool perThread) {
  activity::StreamKey key;
  const bool found =
      cupti().cuptiGetContextId(context, &key.context) == CUPTI_SUCCESS &&
      cupti().cuptiGetStreamIdEx(context, stream, perThread ? 1 : 0, &key.stream) == CUPTI_SUCCESS;
  return found ? std::optional(key) : std::nullopt;
}

}  // namespace

Handles& Handles::instance() {
  static auto* const kInstance = new Handles();
  return *kInstance;
}

void Handles::streamMade(CUstream stream, CUcontext context) {
  const std::scoped_lock lock(mutex_);
  contexts_[stream] = context;
}

void Handles::streamDestroyed(CUstream stream) {
  const std::scoped_lock lock(mutex_);
  contexts_.erase(stream);
}

std::optional<activity::StreamKey> Handles::keyOf(CUstream stream, bool perThreadDefault,
                                                  CUcontext current) {
  const bool perThread = stream == CU_STREAM_PER_THREAD || (stream == nullptr && perThreadDefault);
  if (perThread || stream == nullptr || stream == CU_STREAM_LEGACY) {
    return keyIn(current, nullptr, perThread);
  }
  std::unique_lock lock(mutex_);
  const auto found = contexts_.find(stream);
  CUcontext context = found == contexts_.end() ? current : found->second;
  lock.unlock();  // CUPTI has locks of its own.
  return keyIn(context, stream, false);
}

void Handles::eventMade(CUevent event) {
  const std::scoped_lock lock(mutex_);
  events_[event] = {++eventsSeen_, 0};
}

void Handles::eventDestroyed(CUevent event) {
  const std::scoped_lock lock(mutex_);
  events_.erase(event);
  capturedEvents_.erase(event);
}

activity::EventUse Handles::use(CUevent event, MarkKind kind) {
  const std::scoped_lock lock(mutex_);
  Event& known = events_[event];
  if (known.number == 0) {
    known.number = ++eventsSeen_;
  }
  if (kind == MarkKind::Record) {
    known.latestRecord = ++recordsSeen_;
  }
  return {.kind = kind, .event = known.number, .syncId = known.latestRecord};
}

void Handles::captureBegun(activity::StreamKey stream) {
  const std::scoped_lock lock(mutex_);
  capturingStreams_[stream] = stream;
}

void Handles::captureEnded(activity::StreamKey stream) {
  const std::scoped_lock lock(mutex_);
  const auto isOfIt = [&](const auto& each) { return each.second == stream; };
  std::erase_if(capturingStreams_, isOfIt);
  std::erase_if(capturedEvents_, isOfIt);
}

bool Handles::isCapturing(activity::StreamKey stream) {
  const std::scoped_lock lock(mutex_);
  return capturingStreams_.contains(stream);
}

bool Handles::capture(CUevent event, MarkKind kind, activity::StreamKey stream) {
  const std::scoped_lock lock(mutex_);
  if (const auto own = capturingStreams_.find(stream); own != capturingStreams_.end()) {
    if (kind == MarkKind::Record) {
      capturedEvents_[event] = own->second;
    }
    return true;
  }
  if (kind == MarkKind::Record) {
    capturedEvents_.erase(event);
  }
  const auto joined = capturedEvents_.find(event);
  if (kind != MarkKind::Wait || joined == capturedEvents_.end()) {
    return false;
  }
  capturingStreams_[stream] = joined->second;
  return true;
}

}  // namespace streamscope::recorder
