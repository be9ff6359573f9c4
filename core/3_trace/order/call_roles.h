#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "core/3_trace/trace.h"

namespace streamscope {

/// What a call's name says of it, in the runtime API, the driver API and HIP alike.
enum class CallRole : std::uint8_t {
  Other,
  NotCuda,
  PlainCopy,  ///< Or memset: the call without Async.
  Release,    ///< Frees or unpins memory, and so may wait for the whole device.
  InStream,   ///< Takes its turn in a stream, even if it leaves no record there, as do the next
              ///< four.
  GraphLaunch,
  Prefetch,
  ValueWait,
  Callback,
  EventRecord,
  StreamWait,
  EventSync,
  StreamSync,
  DeviceSync,
};

constexpr bool takesTurn(CallRole role) {
  return role >= CallRole::InStream && role <= CallRole::Callback;
}

constexpr bool isSync(CallRole role) {
  return role >= CallRole::EventSync;
}

CallRole roleOf(std::string_view callName);

/// `roleOf` for the calls of a trace, worked out once for each name.
class CallRoles {
 public:
  explicit CallRoles(const Trace& trace) : trace_(trace), known_(trace.strings.size()) {}

  CallRole operator[](CallId call) {
    const StringId name = trace_.calls[call].name;
    if (!name) {
      return CallRole::Other;
    }
    std::optional<CallRole>& role = known_[name.value()];
    return role ? *role : role.emplace(roleOf(trace_.strings[name]));
  }

 private:
  const Trace& trace_;
  std::vector<std::optional<CallRole>> known_;
};

/// Whether the driver moves it through a pinned buffer of its own.
constexpr bool isPageableTransfer(const Op& op) {
  return (op.direction == CopyDirection::HostToDevice && op.from == Memory::Pageable) ||
         (op.direction == CopyDirection::DeviceToHost && op.to == Memory::Pageable);
}

/// Whether the launches waited for their kernels, as under CUDA_LAUNCH_BLOCKING. No record says so,
/// but nearly every kernel then ends before its call does. O(n).
bool launchesBlock(const Trace& trace);

}  // namespace streamscope
