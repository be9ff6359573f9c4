#include "cupti/recorder/timed_callback.h"

#include <map>
#include <mutex>

#include "cupti/recorder/recording.h"
#include "cupti/tracer/record_decoder.h"

namespace streamscope::recorder {
namespace {

thread_local TimedCallback* beingIssued = nullptr;

/// Those of graphs, which can run again at any time, and so are kept for good.
struct Captured {
  std::mutex mutex;
  std::map<std::uint64_t, TimedCallback*> byNode;
};
Captured& captured() {
  static auto* const kCaptured = new Captured();
  return *kCaptured;
}

}  // namespace

void TimedCallback::wrap(CUhostFn& function, void*& data, const activity::Work& work) {
  data = beingIssued = new TimedCallback(data, work);
  beingIssued->hostFunction_ = std::exchange(function, [](void* wrapper) {
    auto& self = *static_cast<TimedCallback*>(wrapper);
    self.run([&] { self.hostFunction_(self.data_); });
  });
}

void TimedCallback::wrap(CUstreamCallback& function, void*& data, const activity::Work& work) {
  data = beingIssued = new TimedCallback(data, work);
  beingIssued->streamCallback_ =
      std::exchange(function, [](CUstream stream, CUresult status, void* wrapper) {
        auto& self = *static_cast<TimedCallback*>(wrapper);
        self.run([&] { self.streamCallback_(stream, status, self.data_); });
      });
}

void TimedCallback::endWrapping() {
  beingIssued = nullptr;
}

void TimedCallback::nodeMade(std::uint64_t node) {
  if (beingIssued != nullptr) {
    const std::scoped_lock lock(captured().mutex);
    captured().byNode[node] = beingIssued;
    beingIssued->work_.correlation = 0;
  }
}

void TimedCallback::nodeCopied(std::uint64_t original, std::uint64_t copy) {
  const std::scoped_lock lock(captured().mutex);
  if (const auto found = captured().byNode.find(original); found != captured().byNode.end()) {
    captured().byNode[copy] = found->second;
    found->second->work_.graph = graphOfNode(copy);
    found->second->work_.op.graphNode = numberOfNode(copy);
  }
}

void TimedCallback::run(const std::function<void()>& function) {
  Recording& recording = *Recording::existing();
  std::unique_lock lock(captured().mutex);
  activity::Work work = work_;
  lock.unlock();
  work.op.start = recording.now();
  recording.begin(this, [work](Nanos end, activity::Records& records) {
    Op& op = records.work.emplace_back(work).op;
    op.end = end;
    op.ending = Ending::Unfinished;
  });
  function();
  work.op.end = recording.now();
  recording.end(this);
  if (work.correlation != 0 || recording.isOn()) {
    recording.note([&](activity::Records& records) { records.work.push_back(work); });
  }
  if (work.correlation != 0) {
    delete this;
  }
}

}  // namespace streamscope::recorder
