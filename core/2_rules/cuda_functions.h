#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <string_view>

// What each function of CUDA does, as far as streams are concerned. The recorder, the importers,
// the analysis, the checker and the simulator all read this one table.
namespace streamscope {

/// What a call adds to a stream.
enum class Issues : std::uint8_t {
  Nothing,
  Kernel,
  Graph,
  Copy,
  Memset,
  Callback,
  Prefetch,
  ValueWait,
  ValueWrite,
  EventRecord,
  EventWait,
  /// Anything else that takes its turn in a stream, such as a stream-ordered allocation.
  OtherWork,
};

/// What the calling thread waits for. host_blocking.h adds what depends on the arguments.
enum class WaitsFor : std::uint8_t {
  Nothing,
  OwnWork,
  Event,
  Stream,
  Device,
  /// The driver waits for the device before it releases memory, although CUDA does not promise to.
  DeviceImplicitly,
};

/// What else a recording learns from a call.
enum class Tells : std::uint8_t {
  Nothing,
  /// The event record or wait applies to a whole context, not to one stream.
  WholeContext,
  CaptureBegins,
  CaptureEnds,
  /// It asks whether work has ended. CUPTI reports it as a wait if the answer is yes.
  Query,
  /// Frameworks make several such calls for each launch, so recordings leave them out.
  Noise,
  /// It has the driver allocate or pin memory, which is slow.
  Allocates,
};

enum class Api : std::uint8_t { None, Runtime, Driver };

struct CudaFunction {
  /// Without "cuda", "cu" or "hip". A "*" matches any text.
  std::string_view pattern;
  Issues issues = Issues::Nothing;
  WaitsFor waitsFor = WaitsFor::Nothing;
  Tells tells = Tells::Nothing;
  Api api = Api::None;

  [[nodiscard]] constexpr bool isCuda() const { return api != Api::None; }
  [[nodiscard]] constexpr bool isLaunch() const {
    return issues == Issues::Kernel || issues == Issues::Graph;
  }
  [[nodiscard]] constexpr bool usesEvent() const {
    return issues == Issues::EventRecord || issues == Issues::EventWait;
  }
  /// Whether it takes a turn in its stream even where a trace has no record of its work.
  [[nodiscard]] constexpr bool takesTurn() const {
    return issues != Issues::Nothing && !usesEvent() && waitsFor == WaitsFor::Nothing;
  }
  /// Whether all that it does is wait.
  [[nodiscard]] constexpr bool isSync() const {
    return waitsFor == WaitsFor::Event || waitsFor == WaitsFor::Stream ||
           waitsFor == WaitsFor::Device;
  }
};

/// The first row that matches a name describes it. A function with no row issues nothing and waits
/// for nothing.
inline constexpr auto kCudaFunctions = std::to_array<CudaFunction>({
    // Questions and settings.
    {"*Get*", {}, {}, Tells::Noise},
    {"PeekAtLastError", {}, {}, Tells::Noise},
    {"Occupancy*", {}, {}, Tells::Noise},
    {"Ctx*Current", {}, {}, Tells::Noise},
    {"CtxFromGreenCtx", {}, {}, Tells::Noise},
    {"*CallConfiguration", {}, {}, Tells::Noise},
    {"*SetAttribute*", {}, {}, Tells::Noise},
    {"EventQuery", {}, {}, Tells::Query},
    {"StreamQuery", {}, {}, Tells::Query},

    // Graphs. Functions that build or change a node do none of the node's work.
    {"StreamBeginCapture*", {}, {}, Tells::CaptureBegins},
    {"StreamEndCapture", {}, {}, Tells::CaptureEnds},
    {"StreamIsCapturing", {}, {}, Tells::Noise},
    {"ThreadExchangeStreamCaptureMode", {}, {}, Tells::Noise},
    {"GraphHostNodeSetParams", {}, {}, Tells::Noise},
    {"*Node*"},
    {"GraphLaunch", Issues::Graph},

    // Work.
    {"LaunchHostFunc", Issues::Callback},
    {"StreamAddCallback", Issues::Callback},
    {"*Launch*Kernel*", Issues::Kernel},
    {"*Launch*", Issues::OtherWork},
    {"Memcpy*Async", Issues::Copy},
    {"Memset*Async", Issues::Memset},
    {"Mem*Prefetch*", Issues::Prefetch},
    {"StreamWaitValue*", Issues::ValueWait},
    {"StreamWriteValue*", Issues::ValueWrite},
    {"*Async*", Issues::OtherWork},
    {"*Memcpy*", Issues::Copy, WaitsFor::OwnWork},
    {"Memset*", Issues::Memset, WaitsFor::OwnWork},

    // Memory.
    {"Malloc*", {}, {}, Tells::Allocates},
    {"*Alloc*", {}, {}, Tells::Allocates},
    {"*HostRegister", {}, {}, Tells::Allocates},
    {"MemCreate", {}, {}, Tells::Allocates},
    // Events.
    {"EventRecord*", Issues::EventRecord},
    {"StreamWaitEvent", Issues::EventWait},
    {"*CtxRecordEvent", Issues::EventRecord, {}, Tells::WholeContext},
    {"*CtxWaitEvent", Issues::EventWait, {}, Tells::WholeContext},

    // Waits of the host.
    {"EventSynchronize", {}, WaitsFor::Event},
    {"StreamSynchronize", {}, WaitsFor::Stream},
    {"*Synchronize", {}, WaitsFor::Device},
    {"*Free*", {}, WaitsFor::DeviceImplicitly},
    {"*HostUnregister", {}, WaitsFor::DeviceImplicitly},
});

constexpr bool matchesPattern(std::string_view text, std::string_view pattern) {
  const std::size_t star = pattern.find('*');
  if (star == std::string_view::npos || !text.starts_with(pattern.substr(0, star))) {
    return text == pattern;
  }
  for (std::size_t rest = star; rest <= text.size(); ++rest) {
    if (matchesPattern(text.substr(rest), pattern.substr(star + 1))) {
      return true;
    }
  }
  return false;
}

/// Describes a function of the runtime API, the driver API or HIP. For any other name, `isCuda` is
/// false.
constexpr CudaFunction describeFunction(std::string_view name) {
  constexpr std::size_t kLongestName = 128;
  name.remove_prefix(name.starts_with("__") ? 2 : 0);
  name = name.substr(0, std::min(name.find('_'), kLongestName));
  const std::string_view prefix = name.substr(0, name.find_first_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ"));
  if (prefix == name || (prefix != "cuda" && prefix != "cu" && prefix != "hip")) {
    return {};
  }
  const auto* const row = std::ranges::find_if(kCudaFunctions, [&](const CudaFunction& each) {
    return matchesPattern(name.substr(prefix.size()), each.pattern);
  });
  CudaFunction function = row == kCudaFunctions.end() ? CudaFunction() : *row;
  function.api = prefix == "cu" ? Api::Driver : Api::Runtime;
  return function;
}

/// "cudaMemcpyAsync" for "cudaMemcpyAsync_ptsz_v7000".
constexpr std::string_view withoutVersion(std::string_view call) {
  return call.starts_with("cu") || call.starts_with("hip") ? call.substr(0, call.find('_')) : call;
}

}  // namespace streamscope
