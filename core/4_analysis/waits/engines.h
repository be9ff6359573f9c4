#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/3_trace/trace.h"
#include "core/4_analysis/waits/time_index.h"

namespace streamscope {

/// What does an operation's work, and so what it can find busy.
enum class Engine : std::uint8_t { Sms, Upload, Download, OtherCopy, CallbackThread, Host };
constexpr auto enumNames(Engine /*tag*/) {
  return makeNames("SMs", "host to device", "device to host", "other copies", "callbacks",
                   "host copies");
}

/// Memsets, copies within a GPU and small uploads take no copy engine.
constexpr Engine engineOf(const Op& op) {
  if (op.kind == OpKind::Callback) {
    return Engine::CallbackThread;
  }
  if (op.kind != OpKind::Copy || op.channelKind == ChannelKind::Compute) {
    return Engine::Sms;
  }
  switch (op.direction) {
    case CopyDirection::HostToDevice:
      return Engine::Upload;
    case CopyDirection::DeviceToHost:
      return Engine::Download;
    case CopyDirection::HostToHost:
      return Engine::Host;
    case CopyDirection::DeviceToDevice:
      return op.channelKind == ChannelKind::Copy ? Engine::OtherCopy : Engine::Sms;
    default:
      return Engine::OtherCopy;
  }
}

/// Numbers the engines of all GPUs from 0. One thread runs the callbacks of them all.
inline std::size_t engineNumber(DeviceId device, Engine engine) {
  return (engine >= Engine::CallbackThread ? 0 : device.value()) * kEnumNames<Engine>.size() +
         static_cast<std::size_t>(engine);
}
inline std::size_t engineNumber(const Trace& trace, const Op& op) {
  return engineNumber(trace.streams[op.stream].device, engineOf(op));
}
inline std::size_t engineCount(const Trace& trace) {
  return trace.devices.size() * kEnumNames<Engine>.size();
}

/// What one engine did, in the order of ending.
class EngineLog {
 public:
  struct Entry {
    Nanos end = 0;
    Nanos busySince = 0;  ///< With no pause longer than a hand-over.
    OpId op;
  };

  /// One for each engine number. O(n log n).
  static std::vector<EngineLog> of(const Trace& trace);

  [[nodiscard]] std::span<const Entry> entries() const { return entries_; }
  /// The last few to end by `time`, and the first few to end after it. O(log n).
  [[nodiscard]] std::span<const Entry> endedBy(Nanos time) const;
  [[nodiscard]] std::span<const Entry> endedAfter(Nanos time) const;

 private:
  std::vector<Entry> entries_;
  TimeIndex<Entry, &Entry::end> index_;
};

}  // namespace streamscope
