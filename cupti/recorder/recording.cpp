#include "cupti/recorder/recording.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <csignal>
#include <cstdio>
#include <thread>

#include <pthread.h>

#include "core/1_base/environment.h"
#include "core/3_trace/functions_by_name.h"
#include "cupti/guest/host_process.h"
#include "cupti/recorder/call_hooks.h"
#include "cupti/recorder/cuda_tracing.h"
#include "cupti/recorder/fatal_signals.h"
#include "cupti/tracer/collector.h"
#include "cupti/tracer/cupti_library.h"

namespace streamscope::recorder {
namespace {

/// After Ctrl-C, a GPU that has work and completes none for this long is taken to hang.
constexpr Nanos kStuckAfter = 2 * kSecond;

std::atomic<Recording*> current = nullptr;
/// A child that is forked once CUDA has started can use neither it nor CUPTI.
std::atomic<bool> hasTried = false;

Nanos numberIn(const char* variable) {
  const std::string_view text = environmentVariable(variable);
  Nanos number = 0;
  std::from_chars(text.begin(), text.end(), number);
  return number;
}

/// For a CUPTI that cannot be told to leave them out.
void dropNoise(activity::Records& records) {
  FunctionsByName functions(records.names);
  std::erase_if(records.calls, [&](const activity::ApiCall& call) {
    return functions[call.name].tells == Tells::Noise;
  });
}

}  // namespace

Recording* Recording::existing() {
  return current.load(std::memory_order_acquire);
}

Recording* Recording::ofThisProcess() {
  Recording* const recording = existing();
  return recording != nullptr && recording->pid_ == ::getpid() ? recording : nullptr;
}

Recording* Recording::instance() {
  if (hasTried) {
    return existing();
  }
  static std::mutex mutex;
  const std::scoped_lock lock(mutex);
  const std::string folder(environmentVariable(spool::kFolderVariable));
  const Nanos until = numberIn(spool::kUntilVariable);
  if (!hasTried && !folder.empty() && (until == 0 || spool::now() < until)) {
    current = new Recording(folder);
  }
  hasTried = true;
  return existing();
}

Recording::Recording(std::string folder)
    : gpuOnly_(numberIn(spool::kGpuOnlyVariable) != 0),
      spool_(std::move(folder)),
      window_{numberIn(spool::kFromVariable), numberIn(spool::kUntilVariable)} {
  if (!spool_.isOnDemand() && !spool_.open()) {
    isFinished_ = true;
    return;
  }
  spool_.write(describeProcess());
  followWindow(spool::now());

  ::sem_init(&asked_, 0, 0);

  [[maybe_unused]] static const int kOnce = ::pthread_atfork(nullptr, nullptr, [] {
    if (Recording* parents = current.exchange(nullptr)) {
      parents->spool_.close();
      hasTried = parents->hasCuda_.load();
    }
  });
  finishAtExit();
  finishOnFatalSignals();
  watchersTime_ = startOwnThread([this] { watch(); });
}

void Recording::attachToCuda() {
  const std::scoped_lock lock(spoolMutex_);
  if (isFinished_ || hasCuda_) {
    return;
  }
  if (const StackChoice choice = spool_.stackChoice(); choice != StackChoice::None && !gpuOnly_) {
    stacks_ = std::make_unique<Stacks>(choice);
  }
  const std::string refusal = startTracing(gpuOnly_);
  spool_.write({.facts = {.cuptiVersion = cupti().version}, .loss = refusal});
  if (refusal.empty()) {
    clock_.followCupti();
    hasCuda_ = true;
  }
  if (hasCuda_ && !gpuOnly_ && !spool_.isOnDemand()) {
    switchHooks(HookGroup::ForRecords, true);  // Events that are recorded during a delay count.
  }
  if (hasCuda_ && isOn_) {
    switchTracing(true);
  }
  if (hasCuda_ && stacks_) {
    startOwnThread([this] { sampleStacks(); });
  }
  // Again, so that it comes before what was registered since, such as CUPTI's own shutdown.
  finishAtExit();
}

void Recording::finishAtExit() {
  constexpr auto kFinish = [] {
    if (Recording* own = existing()) {
      own->finish();
      dieOfPendingSignal();
    }
  };
  std::atexit(kFinish);
  std::at_quick_exit(kFinish);
}

std::uint32_t Recording::thisThread() {
  thread_local const Recording* knownTo = nullptr;
  thread_local std::uint32_t id = 0;
  if (std::exchange(knownTo, this) != this) {
    id = static_cast<std::uint32_t>(::gettid());
    prepareForOverflow();
    std::array<char, 16> name{};
    ::pthread_getname_np(::pthread_self(), name.data(), name.size());
    const bool isOwnName =
        ::gettid() != ::getpid() &&
        !std::string_view(program_invocation_short_name).starts_with(name.data());
    note([&](activity::Records& records) {
      records.threads.push_back({id, records.names.intern(isOwnName ? name.data() : "")});
    });
  }
  return id;
}

void Recording::noteLoss(std::string_view loss) {
  const std::scoped_lock lock(pendingMutex_);
  pendingLoss_ = loss;
}

void Recording::begin(const void* key, Describe describe) {
  const std::scoped_lock lock(pendingMutex_);
  begun_.emplace(key, std::move(describe));
}

void Recording::end(const void* key) {
  const std::scoped_lock lock(pendingMutex_);
  begun_.erase(key);
}

void Recording::watch() {
  while (!isFinished_) {
    const Nanos next = spool::now() + spool::kTick;
    const timespec wakeAt{next / kSecond, next % kSecond};
    ::sem_timedwait(&asked_, &wakeAt);
    if (isFinishWanted_ || !tick()) {
      finish();
    } else if (isPauseWanted_) {
      pause();
    }
  }
  if (isStuck_) {
    // Its own handler has had its chance. Python's, for one, cannot run until the CUDA call
    // returns.
    std::fprintf(stderr, "streamscope: process %d is stuck on the GPU, and is ended\n", ::getpid());
    dieOf(SIGINT);
  }
}

bool Recording::tick() {
  const std::scoped_lock lock(spoolMutex_);
  if (isFinished_) {
    return false;
  }
  const Nanos time = spool::now();
  if (spool_.isOnDemand() && !spool_.isOpen()) {
    if (const std::optional<SpoolWriter::Request> request = spool_.takeRequest()) {
      beginCapture(*request);
    }
  }
  followWindow(time);
  const bool isHolding = writeRecords();
  interruptedAt_ =
      interruptedAt_ == 0 && spool_.isAsked(spool::kInterruptFile) ? time : interruptedAt_;
  if (interruptedAt_ != 0 && isHolding &&
      time - std::max(interruptedAt_, lastProgress_) > kStuckAfter) {
    isStuck_ = true;
    return false;
  }
  const bool isOver = window_.end != 0 && time > window_.end + (isHolding ? spool::kGrace : 0);
  if (spool_.isOnDemand() && spool_.isOpen() && (isOver || spool_.isCaptureStopped())) {
    endSpool(false);
  }
  return (spool_.isOnDemand() || (!isOver && spool_.isOpen())) && !spool_.isAsked(spool::kStopFile);
}

void Recording::sampleStacks() {
  while (!isFinished_) {
    if (isOn()) {
      stacks_->sample();
    } else {
      stacks_->pause();
    }
    switchHooks(HookGroup::ForStacks, isOn() && stacks_->wantsQuickCalls());
    // `isOn_` is not waited for, so that nothing has to wake this thread as the process ends.
    std::this_thread::sleep_for(std::chrono::nanoseconds(Stacks::kPeriod * (isOn() ? 1 : 10)));
  }
}

void Recording::beginCapture(const SpoolWriter::Request& request) {
  writeRecords();
  if (spool_.open(request.folder)) {
    window_ = {0, request.until};
    followWindow(spool::now());
  }
}

void Recording::onProfilerStart() {
  const std::scoped_lock lock(spoolMutex_);
  if (!spool_.isOnDemand() || isFinished_ || (isOn_ && window_.end == 0)) {
    return;
  }
  // The program knows best what is worth seeing, so any other capture makes way.
  if (spool_.isOpen()) {
    const bool hadStopped = !isOn_;
    switchCalls(false);
    if (writeRecords() && hadStopped) {
      noteLoss("the next capture began before all the work of this one had ended");
    }
    endSpool(false);
  }
  beginCapture(spool_.requestOfProfiler());
}

void Recording::onProfilerStop() {
  const std::scoped_lock lock(spoolMutex_);
  if (spool_.isOnDemand() && isOn_ && window_.end == 0) {
    window_.end = spool::now();
    followWindow(window_.end);
  }
}

void Recording::followWindow(Nanos time) {
  const bool wanted =
      spool_.isOpen() && time >= window_.start && (window_.end == 0 || time < window_.end);
  if (isOn_.exchange(wanted) != wanted && hasCuda_) {
    switchTracing(wanted);
  }
}

// So that no work is recorded without its call, calls come on first, and stay on until `endSpool`:
// one may be under way as work goes off. `writeRecords` leaves out those that begin later.
void Recording::switchTracing(bool on) {
  if (on && !gpuOnly_) {
    switchHooks(HookGroup::ForRecords, true);
    switchHooks(HookGroup::ForStacks, stacks_ != nullptr);
    switchCalls(true);
  }
  switchWork(on);
  offSince_ = on ? std::nullopt : std::optional(now());
}

bool Recording::writeRecords() {
  bool isHolding = false;
  if (hasCuda_) {
    cupti().cuptiActivityFlushAll(0);
    isHolding = Collector::instance().readAhead();
    spool::Batch batch{.records = Collector::instance().take()};
    clock_.adjust(batch.records);
    lastProgress_ = batch.records.work.empty() && isHolding ? lastProgress_ : spool::now();
    dropped_ += batch.records.dropped;
    for (const activity::ApiCall& call : batch.records.calls) {
      lastCall_ = std::max(lastCall_, call.correlation);
    }
    if (cupti().switchDriverCall == nullptr) {
      dropNoise(batch.records);
    }
    if (offSince_) {
      const auto isLate = [off = *offSince_](const auto& each) { return each.time.start > off; };
      std::erase_if(batch.records.calls, isLate);
      std::erase_if(batch.records.overheads, isLate);
    }
    spool_.write(batch);
  }
  if (stacks_) {
    spool_.write(stacks_->take());
  }
  std::unique_lock lock(pendingMutex_);
  const spool::Batch batch{.loss = std::exchange(pendingLoss_, {}),
                           .records = std::exchange(pending_, {})};
  waiting_ = 0;
  lock.unlock();
  spool_.write(batch);
  return isHolding;
}

void Recording::pause() {
  const std::scoped_lock lock(spoolMutex_);
  writeRecords();
  spool_.write({.facts = {.stoppedAt = now()}});
  isPauseWanted_ = false;
}

void Recording::finish() {
  const std::scoped_lock lock(spoolMutex_);
  if (!isFinished_) {
    endSpool(true);
    isFinished_ = true;
  }
}

void Recording::endSpool(bool forGood) {
  constexpr std::uint32_t kCallsInFlight = 16;
  const std::uint32_t expected = expectedCall_;
  if (isOn_.exchange(false) && hasCuda_) {
    switchTracing(false);
  }
  if (hasCuda_) {
    switchCalls(false);
  }
  if (hasCuda_ && forGood) {
    cupti().cuptiActivityFlushAll(CUPTI_ACTIVITY_FLAG_FLUSH_FORCED);
  }
  writeRecords();
  spool::Batch last{.facts = {.stoppedAt = now()}};
  if (forGood && expected > lastCall_ + kCallsInFlight && dropped_ == 0) {
    last.loss = kOtherProfiler;
  }
  {
    const std::scoped_lock pendingLock(pendingMutex_);
    for (const auto& [key, describe] : begun_) {
      describe(last.facts.stoppedAt, last.records);
    }
  }
  spool_.write(last);
  spool_.close();
  if (hasCuda_ && !forGood) {
    switchHooks(HookGroup::ForRecords, false);
    const std::scoped_lock pendingLock(pendingMutex_);
    begun_.clear();  // Their ends will not be seen.
  }
}

bool Recording::askToEnd(End end) {
  constexpr timespec kNap{0, kMillisecond};
  constexpr int kMostIdleNaps = 100;
  (end == End::ForGood ? isFinishWanted_ : isPauseWanted_) = true;
  ::sem_post(&asked_);
  timespec worked{};
  for (int idle = 0; idle < kMostIdleNaps; ++idle) {
    if (isFinished_ || (end == End::Perhaps && !isPauseWanted_)) {
      return true;
    }
    ::nanosleep(&kNap, nullptr);
    const timespec before = worked;
    ::clock_gettime(watchersTime_, &worked);
    idle = worked.tv_nsec == before.tv_nsec ? idle : 0;
  }
  return false;
}

}  // namespace streamscope::recorder
