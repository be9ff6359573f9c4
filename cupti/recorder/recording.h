#pragma once

#include <atomic>
#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <string>

#include <semaphore.h>
#include <unistd.h>

#include "cupti/guest/spool_writer.h"
#include "cupti/guest/stacks/stacks.h"
#include "cupti/recorder/clock.h"

namespace streamscope::recorder {

/// The recording of the process that this library has been loaded into: its spool, and the thread
/// that writes to it. It is never destroyed, since the program's threads run until the very end.
class Recording {
 public:
  /// Makes it if there is none. Null if this process is not to be recorded.
  static Recording* instance();
  /// Null in a forked child, whose parent's recording is not its own.
  static Recording* existing();
  /// Null in a child of `vfork` too, which shares its parent's memory.
  static Recording* ofThisProcess();

  /// Call it within `cuInit`.
  void attachToCuda();

  /// For `cudaProfilerStart` and `cudaProfilerStop`, which count only on demand.
  void onProfilerStart();
  void onProfilerStop();

  /// Null if no stacks are taken.
  [[nodiscard]] Stacks* stacks() const { return stacks_.get(); }

  /// Whether it is after the delay and before the end, or within a capture.
  [[nodiscard]] bool isOn() const { return isOn_.load(std::memory_order_relaxed); }
  [[nodiscard]] Nanos now() const { return clock_.now(); }
  /// The calling thread's id. The first time, it notes the thread's name.
  std::uint32_t thisThread();

  /// What `add` adds goes out with the next batch, unless too much is waiting for that.
  template <class Add>
  void note(const Add& add) {
    const std::scoped_lock lock(pendingMutex_);
    if (waiting_ < kMostWaiting) {
      ++waiting_;
      add(pending_);
    } else {
      ++pending_.dropped;
    }
  }

  /// Says what the recording lacks.
  void noteLoss(std::string_view loss);

  /// Something has begun that leaves a record only when it ends. If the recording stops first,
  /// `describe` is given the time, and adds it as unfinished.
  using Describe = std::function<void(Nanos, activity::Records&)>;
  void begin(const void* key, Describe describe);
  void end(const void* key);
  /// CUPTI has seen a call, and so owes a record of it.
  void expectCall(std::uint32_t correlation) {
    expectedCall_.store(correlation, std::memory_order_relaxed);
  }

  /// `Perhaps` is for a process that may yet go on. Its spool is whole if it does not.
  enum class End : std::uint8_t { Perhaps, ForGood };
  /// Has the recording's own thread end it. Returns true once that is done, and false once that
  /// thread has stood still for a while. Safe in a signal handler.
  bool askToEnd(End end);

 private:
  static constexpr std::size_t kMostWaiting = 1'000'000;

  explicit Recording(std::string folder);

  static void finishAtExit();
  void watch();
  void sampleStacks();
  /// Returns whether there is more to record.
  bool tick();
  void beginCapture(const SpoolWriter::Request& request);
  void followWindow(Nanos time);
  void switchTracing(bool on);
  /// Returns whether CUPTI is holding back records.
  bool writeRecords();
  void pause();
  void finish();
  /// Writes all that there is, and closes the spool.
  void endSpool(bool forGood);

  bool gpuOnly_;
  std::atomic<bool> isOn_ = false;
  std::atomic<bool> hasCuda_ = false;
  std::atomic<bool> isFinished_ = false;
  std::atomic<std::uint32_t> expectedCall_ = 0;
  std::atomic<bool> isFinishWanted_ = false;
  std::atomic<bool> isPauseWanted_ = false;
  sem_t asked_{};
  pid_t pid_ = ::getpid();
  clockid_t watchersTime_{};  ///< The CPU time of the recording's thread.
  Clock clock_;
  std::unique_ptr<Stacks> stacks_;

  std::mutex spoolMutex_;  ///< Is locked first, and guards these.
  SpoolWriter spool_;
  TimeRange window_;
  std::optional<Nanos> offSince_;
  Nanos lastProgress_ = 0;
  Nanos interruptedAt_ = 0;
  bool isStuck_ = false;
  std::uint32_t lastCall_ = 0;
  std::size_t dropped_ = 0;

  std::mutex pendingMutex_;
  activity::Records pending_;
  std::size_t waiting_ = 0;
  std::string pendingLoss_;
  std::map<const void*, Describe> begun_;
};

}  // namespace streamscope::recorder
