#include "cupti/guest/stacks/stacks.h"

#include <algorithm>

#include "cupti/guest/stacks/native_sampler.h"

namespace streamscope::recorder {
namespace {

/// The allowance grows by half a percent of the time, up to a limit. It starts higher, so that a
/// short program has all its stacks.
constexpr Nanos kAllowancePerPeriod = Stacks::kPeriod / 200;
constexpr Nanos kFullAllowance = 300 * kMicrosecond;
constexpr Nanos kFirstAllowance = 3 * kMillisecond;

constexpr Nanos kSlowCall = 20 * kMicrosecond;

}  // namespace

struct Stacks::Thread {
  std::uint32_t id = static_cast<std::uint32_t>(::gettid());
  std::atomic<Address> pythonState = 0;
  std::atomic<bool> isInSlowCall = false;
  std::atomic<bool> hasEnded = false;

  // For the thread itself.
  std::vector<CodePoint> points;
  std::vector<CodePoint> pythonPoints;
  StackLog::Recent recentCall;
  std::optional<Nanos> stacklessSince;

  // For the sampling thread.
  StackLog::Recent recentSample;
  std::optional<NativeSampler> native;
};

Stacks::Stacks(StackChoice choice)
    : takesNative_(choice == StackChoice::All || python_ == nullptr),
      isThrifty_(choice == StackChoice::Auto && takesNative_),
      allowance_(kFirstAllowance) {
  for (const LoadedModule& module : loadedModules()) {
    if (python_ != nullptr && module.holds(python_->interpreter())) {
      interpreter_ = module;
    }
  }
}

Stacks::Thread& Stacks::thisThread() {
  // The pointer outlives the notice, since destructors that run after that can still call CUDA.
  thread_local Thread* own = nullptr;
  if (own != nullptr) {
    return *own;
  }
  const auto thread = std::make_shared<Thread>();
  if (python_ == nullptr) {
    thread->native.emplace();
  }
  thread_local const std::unique_ptr<Thread, void (*)(Thread*)> kNotice(
      thread.get(), [](Thread* ending) { ending->hasEnded = true; });
  const std::scoped_lock lock(mutex_);
  return *(own = threads_.emplace_back(thread).get());
}

void Stacks::takeStack(Thread& thread, std::uint32_t correlation) {
  const Address state = python_ == nullptr ? 0 : python_->stateOfThisThread();
  thread.pythonState.store(state, std::memory_order_relaxed);
  thread.pythonPoints.clear();
  if (state != 0) {
    python_->walkOwn(state, thread.pythonPoints);
  }
  if (takesNative_) {
    walkNative(interpreter_, thread.points);
    thread.points.insert(thread.points.end(), thread.pythonPoints.begin(),
                         thread.pythonPoints.end());
  }
  log_.addCall(correlation, takesNative_ ? thread.points : thread.pythonPoints, thread.recentCall);
}

void Stacks::callBegins(std::uint32_t correlation, CallKind kind) {
  Thread& thread = thisThread();
  thread.isInSlowCall.store(kind == CallKind::Slow, std::memory_order_relaxed);
  if (!isThrifty_ || kind == CallKind::Slow) {
    takeStack(thread, correlation);
  } else if (wantsQuickCalls_ && allowance_ > 0) {
    const Nanos start = spool::now();
    takeStack(thread, correlation);
    allowance_ -= std::clamp<Nanos>(spool::now() - start, 0, kSlowCall);
  } else if (kind == CallKind::MayBlock) {
    thread.stacklessSince = spool::now();
  }
}

void Stacks::callEnds(std::uint32_t correlation) {
  Thread& thread = thisThread();
  thread.isInSlowCall.store(false, std::memory_order_relaxed);
  if (const std::optional<Nanos> start = std::exchange(thread.stacklessSince, {});
      start && spool::now() - *start > kSlowCall) {
    takeStack(thread, correlation);
  }
}

std::vector<std::shared_ptr<Stacks::Thread>> Stacks::liveThreads() {
  const std::scoped_lock lock(mutex_);
  std::erase_if(threads_, [](const auto& thread) {
    return thread->hasEnded && ::tgkill(::getpid(), static_cast<pid_t>(thread->id), 0) != 0;
  });
  return threads_;
}

void Stacks::sample() {
  if (allowance_ <= 0 || allowance_ >= kFullAllowance) {
    wantsQuickCalls_ = allowance_ > 0;
  }
  allowance_ += allowance_ < kFullAllowance ? kAllowancePerPeriod : 0;

  std::vector<CodePoint> points;
  for (const auto& thread : liveThreads()) {
    const Nanos now = spool::now();
    const TimeRange period{now - kPeriod / 2, now + kPeriod / 2};
    if (thread->isInSlowCall || thread->hasEnded) {
      continue;
    }
    if (thread->native) {
      thread->native->sample(period, log_);
    } else if (const Address state = thread->pythonState; state != 0) {
      python_->walkOther(state, points);
      log_.addSample(period, thread->id, points, thread->recentSample);
    }
  }
}

void Stacks::pause() {
  for (const auto& thread : liveThreads()) {
    if (thread->native) {
      thread->native->pause();
    }
  }
}

}  // namespace streamscope::recorder
