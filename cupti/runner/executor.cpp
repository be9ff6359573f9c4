#include "cupti/runner/executor.h"

#include <algorithm>
#include <condition_variable>
#include <mutex>
#include <optional>

#include <unistd.h>

#include "core/1_base/overloaded.h"
#include "cupti/runner/cuda_check.h"
#include "cupti/runner/memory_calls.h"

namespace streamscope {

using namespace program;

/// One thread's part in one pass through the program.
class Executor::Issuer {
 public:
  Issuer(Executor& executor, std::vector<Issuer>& all, Index<program::Thread> thread)
      : executor_(executor),
        program_(executor.program_),
        resources_(executor.resources_),
        clock_(executor.clock_),
        all_(all),
        systemId_(executor.threads_.systemId(thread)) {
    // Made room for now, so that nothing is allocated between calls.
    spans_.reserve(std::ranges::count_if(program_.calls, [&](const program::Call& call) {
      return call.thread == thread && !call.isOperation();
    }));
  }

  /// Stops early at the time-out.
  void issueRange(std::size_t begin, std::size_t end) {
    for (position_ = begin; position_ < end && !clock_.pastDeadline(); ++position_) {
      issue();
    }
  }

  /// The wait for the devices, with which every program ends.
  void issueLast() {
    position_ = program_.calls.size() - 1;
    issue();
  }

  void report(Annotations& annotations) const {
    for (const Annotations::Span& span : spans_) {
      const bool isTimer = program_.calls[span.tag].is<StopTimer>();
      (isTimer ? annotations.timers : annotations.hostWork).push_back(span);
    }
  }

 private:
  void issue() {
    const program::Call& call = program_.calls[position_];
    std::optional<Tracer::Tag> tag;
    if (clock_.traced()) {
      tag.emplace(position_);
    }
    cudaStream_t stream = nullptr;
    if (call.stream) {
      useDevice(program_[call.stream].device);
      stream = resources_.stream(call.stream);
    }
    const cudaError_t status =
        std::visit([&](const auto& action) { return perform(action, stream); }, call.action);
    if (status != cudaSuccess) {
      check(status, fmt::format("run the step '{}'", call.label));
    }
  }

  /// Times what CUPTI has no record of.
  cudaError_t timed(CallKind kind, const auto& action) {
    const Nanos start = clock_.stamp();
    action();
    spans_.push_back({position_, {start, clock_.stamp()}, systemId_, kind});
    return cudaSuccess;
  }

  cudaError_t perform(const OneOf<Kernel, Copy, Memset, Callback> auto& /*operation*/,
                      cudaStream_t stream) {
    return executor_.issueOperation(program_.calls[position_], stream);
  }

  cudaError_t perform(const LaunchGraph& launch, cudaStream_t stream) {
    return cudaGraphLaunch(executor_.graphs_[launch.graph], stream);
  }

  cudaError_t perform(const BuildGraph& build, cudaStream_t /*stream*/) {
    executor_.graphs_.build(build);
    return cudaSuccess;
  }

  /// The tracer records only the runtime API.
  cudaError_t perform(const OneOf<WaitValue, WriteValue> auto& use, cudaStream_t stream) {
    cudaError_t status = cudaSuccess;
    timed(CallKind::Issue, [&] { status = executor_.launcher_.issue(use, stream); });
    return status;
  }

  cudaError_t perform(const CacheCall& /*call*/, cudaStream_t /*stream*/) {
    return timed(CallKind::HostWork, [] {});
  }

  cudaError_t perform(const Record& record, cudaStream_t stream) {
    return cudaEventRecord(resources_.event(record.event), stream);
  }

  cudaError_t perform(const Wait& wait, cudaStream_t stream) {
    return cudaStreamWaitEvent(stream, resources_.event(wait.event), 0);
  }

  cudaError_t ask(Index<Event> event, cudaStream_t stream) {
    return event ? cudaEventQuery(resources_.event(event)) : cudaStreamQuery(stream);
  }

  cudaError_t poll(Index<Event> event, cudaStream_t stream) {
    const HostClock::Clock::time_point since = HostClock::Clock::now();
    cudaError_t status = ask(event, stream);
    for (; status == cudaErrorNotReady && !clock_.pastDeadline(); status = ask(event, stream)) {
      clock_.pauseInPoll(since);
    }
    return status == cudaErrorNotReady ? cudaSuccess : status;
  }

  cudaError_t perform(const Sync& sync, cudaStream_t stream) {
    if (sync.polls) {
      return poll(sync.event, stream);
    }
    if (sync.event) {
      return cudaEventSynchronize(resources_.event(sync.event));
    }
    if (stream != nullptr) {
      return cudaStreamSynchronize(stream);
    }
    cudaError_t status = cudaSuccess;
    for (std::uint32_t device = 0; device < program_.devices && status == cudaSuccess; ++device) {
      if (sync.device.value_or(device) == device) {
        useDevice(device);
        status = cudaDeviceSynchronize();
      }
    }
    return status;
  }

  cudaError_t perform(const Query& query, cudaStream_t stream) {
    const cudaError_t status = ask(query.event, stream);
    return status == cudaErrorNotReady ? cudaSuccess : status;
  }

  cudaError_t perform(const HostWork& work, cudaStream_t /*stream*/) {
    return timed(CallKind::HostWork, [&] {
      if (work.duration) {
        workDue_ = clock_.spin(*work.duration, work.isPaced ? workDue_ : HostClock::Clock::now());
      } else {
        copyOnHost(work.accesses, resources_);
      }
    });
  }

  cudaError_t perform(const Alloc& alloc, cudaStream_t stream) {
    return resources_.allocate(alloc.buffer, stream);
  }

  cudaError_t perform(const Free& free, cudaStream_t stream) {
    return resources_.free(free.buffer, stream);
  }

  cudaError_t perform(const Register& pin, cudaStream_t /*stream*/) {
    return resources_.setRegistered(pin.buffer, true);
  }

  cudaError_t perform(const Unregister& unpin, cudaStream_t /*stream*/) {
    return resources_.setRegistered(unpin.buffer, false);
  }

  cudaError_t perform(const Prefetch& prefetch, cudaStream_t stream) {
    return issuePrefetch(prefetch, program_[program_.calls[position_].stream].device, resources_,
                         stream);
  }

  cudaError_t perform(const Persist& persist, cudaStream_t stream) {
    return setPersistingWindow(persist.region, resources_, stream);
  }

  cudaError_t perform(const Signal& signal, cudaStream_t /*stream*/) {
    return timed(CallKind::HostWork, [&] { executor_.launcher_.signal(signal.flag); });
  }

  cudaError_t perform(const Await& await, cudaStream_t /*stream*/) {
    return timed(CallKind::Sync, [&] {
      while (!executor_.launcher_.hasReached(await.flag, await.count) && !clock_.pastDeadline()) {
      }
    });
  }

  /// Joins them too, whatever befalls them.
  cudaError_t perform(const Fork& fork, cudaStream_t /*stream*/) {
    std::exception_ptr failure;
    position_ = fork.joinPosition();
    timed(CallKind::Sync, [&] {
      for (const Fork::Branch& branch : fork.branches) {
        executor_.threads_.start(branch.thread, [this, &branch] {
          all_[branch.thread.value()].issueRange(branch.begin, branch.end);
        });
      }
      for (const Fork::Branch& branch : fork.branches) {
        const std::exception_ptr thrown = executor_.threads_.join(branch.thread);
        failure = failure ? failure : thrown;
      }
    });
    if (failure) {
      std::rethrow_exception(failure);
    }
    return cudaSuccess;
  }

  static cudaError_t perform(const Join& /*join*/, cudaStream_t /*stream*/) { return cudaSuccess; }

  cudaError_t perform(const StartTimer& /*timer*/, cudaStream_t /*stream*/) {
    timerStarts_.push_back(clock_.stamp());
    return cudaSuccess;
  }

  cudaError_t perform(const StopTimer& /*timer*/, cudaStream_t /*stream*/) {
    spans_.push_back({position_, {timerStarts_.back(), clock_.stamp()}});
    timerStarts_.pop_back();
    return cudaSuccess;
  }

  Executor& executor_;
  const Program& program_;
  Resources& resources_;
  const HostClock& clock_;
  std::vector<Issuer>& all_;
  std::uint32_t systemId_;
  std::size_t position_ = 0;
  HostClock::Clock::time_point workDue_;  ///< When its last timed work was to end.
  std::vector<Annotations::Span> spans_;
  std::vector<Nanos> timerStarts_;
};

Executor::Executor(const Program& program, Resources& resources)
    : program_(program),
      resources_(resources),
      launcher_(program, resources),
      callbacks_(program, clock_),
      threads_(program.threads.size()),
      graphs_(program, [this](const program::Call& call, cudaStream_t stream) {
        if (const cudaError_t status = issueOperation(call, stream); status != cudaSuccess) {
          check(status, fmt::format("capture the step '{}'", call.label));
        }
      }) {
  graphs_.prepare();
}

std::jthread Executor::releaseStreamsAfter(Nanos timeout) const {
  if (!hasStreamCall<WaitValue>(program_)) {
    return {};
  }
  return std::jthread([this, timeout](const std::stop_token& finished) {
    std::mutex mutex;
    std::unique_lock lock(mutex);
    for (Nanos pause = timeout; !finished.stop_requested(); pause = 100 * kMicrosecond) {
      std::condition_variable_any().wait_for(lock, finished, std::chrono::nanoseconds(pause),
                                             [] { return false; });
      if (!finished.stop_requested()) {
        launcher_.releaseStreams();
      }
    }
  });
}

cudaError_t Executor::issueOperation(const program::Call& call, cudaStream_t stream) {
  if (const auto* copy = call.as<Copy>()) {
    return copy->batch ? issueBatch(program_[copy->batch], resources_, stream)
                       : issueCopy(*copy, resources_, stream);
  }
  if (const auto* fill = call.as<Memset>()) {
    return issueMemset(*fill, resources_, stream);
  }
  return call.is<Kernel>() ? launcher_.launch(call, stream) : callbacks_.issue(call, stream);
}

void Executor::reset() {
  if (resources_.reset()) {
    graphs_.prepare();
  }
}

Execution Executor::run(const ExecutionOptions& options) {
  reset();
  resources_.beginRun();
  Execution result;
  result.annotations.process = ::getpid();
  result.annotations.thread = ::gettid();
  std::vector<Issuer> issuers;
  for (const auto thread : Indices<program::Thread>(program_.threads.size())) {
    issuers.emplace_back(*this, issuers, thread);
    result.annotations.threads.push_back({program_[thread].name, threads_.systemId(thread)});
  }
  threads_.setAlert(true);
  launcher_.startRun(options.timeout, options.longestSpin, options.warmUp);
  clock_ = HostClock(options.timeout, options.longestSpin, options.traced);
  const std::jthread releaser = releaseStreamsAfter(options.timeout);

  result.annotations.since = clock_.stamp();
  const HostClock::Clock::time_point start = HostClock::Clock::now();
  try {
    issuers.front().issueRange(0, program_.calls.size() - 1);
    issuers.front().issueLast();
  } catch (...) {
    cudaDeviceSynchronize();  // Callbacks that point into this executor may still be queued.
    throw;
  }
  result.wall = std::chrono::nanoseconds(HostClock::Clock::now() - start).count();
  threads_.setAlert(false);

  result.timedOut = clock_.pastDeadline() || launcher_.gaveUp();
  result.annotations.callbacks = callbacks_.collect();
  for (const Issuer& issuer : issuers) {
    issuer.report(result.annotations);
  }
  return result;
}

}  // namespace streamscope
