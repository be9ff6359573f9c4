#pragma once

#include <atomic>
#include <map>

#include "core/3_trace/races/race_tally.h"
#include "cupti/guest/spool_writer.h"
#include "cupti/guest/stacks/stack_log.h"

namespace streamscope::watcher {

/// What the watcher writes to its spool. The watcher's lock guards all but `stackHere`.
class Journal {
 public:
  explicit Journal(std::string folder);

  [[nodiscard]] bool isOpen() const { return spool_.isOpen(); }
  /// Whether it takes calls and work, for a timeline.
  [[nodiscard]] bool keepsWork() const { return keepsWork_; }
  activity::Records& records() { return records_; }

  FrameId stackHere();

  void count(std::string_view kernel, Coverage coverage) { ++kernels_[{kernel, coverage}]; }
  /// Says what was not checked.
  void noteLoss(std::string_view loss);

  /// The GPU tells two times for the work of a call, whose numbers these are.
  static std::uint64_t numberOfTime(std::uint32_t correlation, bool isEnd) {
    return std::uint64_t{correlation} * 2 + (isEnd ? 1 : 0);
  }
  /// Work that is written once both have arrived.
  void awaitTimes(std::uint32_t correlation, activity::StreamKey stream, Nanos issued);
  void describe(std::uint32_t correlation, const Op& op, std::string_view label,
                std::optional<Nanos> endedBy);
  void onTime(std::uint64_t number, Nanos onGpu);
  [[nodiscard]] bool awaitsTimes() const { return !timing_.empty(); }

  void write(races::RaceTally& tally, bool isLast);
  /// In a forked child.
  void abandon() { spool_.close(); }
  [[nodiscard]] bool isAskedToStop() const { return spool_.isAsked(spool::kStopFile); }

 private:
  struct Timing {
    activity::Work work;
    std::string_view label;
    Nanos issued = 0;
    std::optional<Nanos> endedBy;
    bool isDescribed = false;
  };

  recorder::SpoolWriter spool_;
  bool keepsWork_;
  recorder::StackLog stacks_;
  std::atomic<FrameId> latestOfPython_;
  activity::Records records_;
  std::map<std::pair<std::string_view, Coverage>, std::uint64_t> kernels_;
  std::set<std::string, std::less<>> losses_;
  std::map<std::uint32_t, Timing> timing_;
  std::map<std::uint32_t, Nanos> clockOffsets_;  ///< By context.
  Nanos madeAt_ = spool::now();
  Nanos lastTotals_ = 0;
};

}  // namespace streamscope::watcher
