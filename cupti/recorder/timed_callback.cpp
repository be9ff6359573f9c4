#include "cupti/recorder/timed_callback.h"

#include <memory>
#include <utility>

#include "cupti/recorder/recording.h"

namespace streamscope::recorder {
namespace {

void runTimed(activity::Work work, const auto& function) {
  Recording& recording = *Recording::existing();
  work.op.start = recording.now();
  recording.begin(&work, [work](Nanos end, activity::Records& records) {
    Op& op = records.work.emplace_back(work).op;
    op.end = end;
    op.ending = Ending::Unfinished;
  });
  function();
  work.op.end = recording.now();
  recording.end(&work);
  recording.note([&](activity::Records& records) { records.work.push_back(work); });
}

template <class Function>
struct Once {
  Function function;
  void* data;
  activity::Work work;

  template <class... Arguments>
  static void run(void* wrapper, Arguments... arguments) {
    const std::unique_ptr<Once> self(static_cast<Once*>(wrapper));
    runTimed(self->work, [&] { self->function(arguments..., self->data); });
  }
};

}  // namespace

void timeOnce(CUhostFn& function, void*& data, const activity::Work& work) {
  data = new Once<CUhostFn>{function, data, work};
  function = [](void* wrapper) { Once<CUhostFn>::run(wrapper); };
}

void timeOnce(CUstreamCallback& function, void*& data, const activity::Work& work) {
  data = new Once<CUstreamCallback>{function, data, work};
  function = [](CUstream stream, CUresult status, void* wrapper) {
    Once<CUstreamCallback>::run(wrapper, stream, status);
  };
}

TimedNode* TimedNode::wrap(CUhostFn& function, void*& data) {
  auto* const node = new TimedNode();
  node->original_.fn =
      std::exchange(function, [](void* wrapper) { static_cast<TimedNode*>(wrapper)->run(); });
  node->original_.userData = std::exchange(data, node);
  return node;
}

void TimedNode::expect(const activity::Work& work) {
  const std::scoped_lock lock(mutex_);
  due_.push_back(work);
}

void TimedNode::takeBack() {
  const std::scoped_lock lock(mutex_);
  if (!due_.empty()) {
    due_.pop_back();
  }
}

void TimedNode::run() {
  activity::Work work;
  if (const std::scoped_lock lock(mutex_); !due_.empty()) {
    work = due_.front();
    due_.pop_front();
  }
  const auto call = [this] { original_.fn(original_.userData); };
  if (work.correlation == 0) {
    call();
  } else {
    runTimed(work, call);
  }
}

}  // namespace streamscope::recorder
