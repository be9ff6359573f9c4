#include "cupti/watcher/watcher.h"

#include <algorithm>
#include <cstring>
#include <thread>
#include <utility>

#include <pthread.h>
#include <unistd.h>

#include "cupti/guest/host_process.h"

namespace streamscope::watcher {
namespace {

/// In each context. Other streams are numbered from there.
constexpr std::uint32_t kLegacyStream = 1;

std::atomic<Watcher*> current = nullptr;

}  // namespace

Watcher* Watcher::start() {
  const std::string folder(environmentVariable(spool::kFolderVariable));
  if (folder.empty() || current != nullptr) {
    return nullptr;
  }
  auto* const watcher = new Watcher(folder);
  current = watcher;
  ::pthread_atfork(nullptr, nullptr, [] {
    if (Watcher* parents = current.exchange(nullptr)) {
      parents->journal.abandon();
    }
  });
  constexpr auto kFinish = [] {
    if (Watcher* own = existing()) {
      own->awaitKernels();
      own->finish();
    }
  };
  std::atexit(kFinish);
  std::at_quick_exit(kFinish);
  recorder::startOwnThread([watcher] { watcher->work(); });
  return watcher;
}

Watcher* Watcher::existing() {
  return current.load(std::memory_order_acquire);
}

void Watcher::hostWasTold(races::WorkPtr work) {
  const std::scoped_lock guard(toldMutex_);
  told_.push_back(std::move(work));
}

std::unique_lock<std::mutex> Watcher::lock() {
  std::unique_lock held(mutex_);
  const std::scoped_lock guard(toldMutex_);
  order.hostWaitsFor(std::exchange(told_, {}));
  return held;
}

void Watcher::awaitKernels() {
  isBusy_ = true;
  for (const Nanos until = spool::now() + 10 * kSecond;
       isBusy_ && existing() != nullptr && spool::now() < until;) {
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
}

const std::shared_ptr<Context>& Watcher::contextFor(CUcontext handle) {
  if (!contexts_.contains(handle)) {
    const InContext asked(handle);
    CUdevice device = 0;
    driver().cuCtxGetDevice(&device);
    const auto same =
        std::ranges::find(contexts_, device, [](const auto& each) { return each.second->device; });
    if (same == contexts_.end()) {
      addContext(handle, device);
    } else {
      contexts_[handle] = same->second;
    }
  }
  return contexts_[handle];
}

void Watcher::addContext(CUcontext handle, CUdevice device) {
  const std::shared_ptr<Context> context(new Context{
      handle, ++contextsSeen_, device, {handle, {code, memory, finder, journal, captures}}});
  contexts_[handle] = context;
  if (context->kernels.probe() == nullptr) {
    journal.noteLoss("no kernel could be instrumented, as the GPU had no room for the check");
  }
  journal.records().contexts.push_back(
      {context->id, static_cast<std::uint32_t>(device), kLegacyStream});
  describeGpu(device);
}

void Watcher::describeGpu(CUdevice device) {
  const auto ask = [&](CUdevice_attribute attribute) {
    int value = 0;
    driver().cuDeviceGetAttribute(&value, attribute, device);
    return static_cast<std::uint32_t>(value);
  };
  std::array<char, 256> name{};
  driver().cuDeviceGetName(name.data(), name.size(), device);
  activity::Gpu& gpu = journal.records().gpus.emplace_back();
  gpu.device.name = journal.records().names.intern(name.data());
  gpu.device.ordinal = static_cast<std::uint32_t>(device);
  gpu.device.multiprocessors = ask(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT);
  gpu.device.threadsPerMultiprocessor = ask(CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR);
  gpu.device.blocksPerMultiprocessor = ask(CU_DEVICE_ATTRIBUTE_MAX_BLOCKS_PER_MULTIPROCESSOR);
  CUuuid identity{};
  driver().cuDeviceGetUuid(&identity, device);
  std::memcpy(gpu.identity.data(), &identity, gpu.identity.size());
}

void Watcher::removeContext(CUcontext handle) {
  if (const auto found = contexts_.find(handle); found != contexts_.end()) {
    const std::shared_ptr<Context> context = found->second;
    context->kernels.giveUp();
    order.hostWaitsFor(order.lastIn(context->id));
    std::erase_if(streams_, [&](const auto& each) { return each.second.context == context; });
    std::erase_if(contexts_, [&](const auto& each) { return each.second == context; });
  }
}

const Stream& Watcher::streamFor(CUstream handle, CUcontext ofThread) {
  // NOLINTBEGIN(performance-no-int-to-ptr): the handles of default streams are numbers.
  const bool isLegacy = handle == CU_STREAM_LEGACY;
  const bool isPerThread = handle == CU_STREAM_PER_THREAD;
  // NOLINTEND(performance-no-int-to-ptr)
  const auto [known, isNew] = streams_.try_emplace(
      {handle, isLegacy || isPerThread ? ofThread : nullptr, isPerThread ? ::gettid() : 0});
  Stream& stream = known->second;
  if (!isNew) {
    return stream;
  }
  if (isPerThread) {
    thread_local const std::unique_ptr<Watcher, void (*)(Watcher*)> kNotice(this, [](Watcher* own) {
      if (existing() != nullptr) {
        const std::unique_lock held = own->lock();
        own->removeStreamsOfThisThread();
      }
    });
  }
  CUcontext owner = ofThread;
  unsigned flags = 0;
  int priority = 0;
  if (!isLegacy && !isPerThread) {
    driver().cuStreamGetCtx(handle, &owner);
    driver().cuStreamGetFlags(handle, &flags);
    driver().cuStreamGetPriority(handle, &priority);
  }
  StreamKind kind =
      (flags & CU_STREAM_NON_BLOCKING) != 0 ? StreamKind::NonBlocking : StreamKind::Blocking;
  kind = isPerThread ? StreamKind::PerThread : kind;
  kind = isLegacy ? StreamKind::Legacy : kind;
  const std::shared_ptr<Context>& context = contextFor(owner);
  stream = {handle,
            order.addStream(kind, context->id),
            {context->id, kLegacyStream + (isLegacy ? 0 : ++streamsSeen_)},
            context};
  journal.records().streams.push_back({stream.key, kind, priority});
  return stream;
}

void Watcher::removeStream(CUstream handle) {
  if (const auto stream = streams_.extract({handle, nullptr, 0})) {
    order.retire(stream.mapped().number);
  }
}

void Watcher::removeStreamsOfThisThread() {
  for (const auto& [handle, context] : contexts_) {
    if (const auto stream = streams_.extract(
            {CU_STREAM_PER_THREAD, handle, ::gettid()})) {  // NOLINT(performance-no-int-to-ptr)
      order.retire(stream.mapped().number);
    }
  }
}

bool Watcher::harvest() {
  bool hasNews = false;
  bool isBusy = journal.awaitsTimes();
  for (const auto& [handle, context] : contexts_) {
    hasNews = context->kernels.harvest() || hasNews;
    isBusy = isBusy || context->kernels.isWatching();
  }
  isBusy_ = isBusy;
  return hasNews;
}

void Watcher::saveNewRaces() {
  harvest();
  if (finder.tally().hasNewRaces()) {
    journal.write(finder.tally(), false);
  }
}

void Watcher::catchUp() {
  while (harvest()) {
  }
  finder.endRound();
  finder.endRound();
}

void Watcher::work() {
  constexpr Nanos kRound = 5 * kMillisecond;
  Nanos lastRound = 0;
  Nanos lastWriting = 0;
  for (bool hasNews = false; existing() != nullptr;) {
    std::this_thread::sleep_for(std::chrono::microseconds(hasNews ? 50 : 1000));
    std::unique_lock held = lock();
    hasNews = harvest();
    const Nanos now = spool::now();
    if (now - lastRound > kRound) {
      lastRound = now;
      finder.endRound();
    }
    if (now - lastWriting > spool::kTick && journal.isOpen()) {
      lastWriting = now;
      journal.write(finder.tally(), false);
      if (journal.isAskedToStop()) {
        journal.noteLoss("a process was still running when the check ended");
        held.unlock();
        finish();
      }
    }
  }
}

void Watcher::finish() {
  const std::unique_lock held = lock();
  if (current.exchange(nullptr) != nullptr) {
    catchUp();
    for (const auto& [handle, context] : contexts_) {
      context->kernels.giveUp();
    }
    catchUp();
    if (!hasBeenCalled) {
      journal.noteLoss(
          "a process reported no calls: it found no GPU, or another profiler was attached");
    }
    journal.write(finder.tally(), true);
  }
}

}  // namespace streamscope::watcher
