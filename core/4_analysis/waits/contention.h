#pragma once

#include <map>
#include <optional>
#include <vector>

#include "core/4_analysis/waits/sm_load.h"
#include "core/4_analysis/waits/waits.h"

namespace streamscope {

/// Finds what kept an operation from an engine. Each question is about `idle`: the time from when
/// nothing else held the operation to its start. An answer covers the end of that time, and perhaps
/// not all of it. O(log n) each, after O(n log n) for the first.
class Contention {
 public:
  explicit Contention(const Trace& trace);

  /// Does now what the first questions would have to.
  void prepare();

  /// Of a copy or a callback: one before it that left the engine just then.
  std::optional<Wait> behindOnEngine(OpId id, TimeRange idle);
  std::optional<Wait> atKernelLimit(OpId id, TimeRange idle);

  struct SmWait {
    Wait wait;
    SmLoad::Room room;
  };
  std::optional<SmWait> forSms(OpId id, TimeRange idle);
  /// Of a kernel with clusters, or a cooperative one. It can lack room on a GPU that is far from
  /// full, so the evidence is only that another kernel ended just then.
  std::optional<Wait> forRoomTogether(OpId id, TimeRange idle);

  /// The operation of `engine` that ended last by `time`, if that was no longer than `within` ago.
  OpId lastEnded(DeviceId device, Engine engine, Nanos time, Nanos within);
  const EngineLog& logOf(DeviceId device, Engine engine);

 private:
  const SmLoad& loadOf(DeviceId device);
  const SmLoad& loadOfGreen(const Stream& stream);
  std::optional<SmWait> forSmsOf(const SmLoad& load, OpId id, TimeRange idle);
  double smShareOf(OpId id);
  std::optional<Wait> behindOn(const EngineLog& log, OpId id, TimeRange idle, Nanos handOver);

  const Trace& trace_;
  std::vector<EngineLog> logs_;
  std::vector<std::optional<SmLoad>> loads_;
  std::map<std::pair<std::uint32_t, std::uint32_t>, SmLoad>
      greenLoads_;                ///< By process and context.
  std::vector<double> smShares_;  ///< By operation; negative until asked for.
};

/// The callback thread wakes within this.
inline constexpr Nanos kLongestWakeUp = kMillisecond;

}  // namespace streamscope
