#include "bench/speed/synthetic.h"

#include <array>
#include <random>

#include "core/4_scenario/document/parse.h"
#include "core/4_scenario/expand/expand.h"
#include "core/4_scenario/profile/profile_file.h"
#include "core/4_scenario/sim/simulate.h"

namespace streamscope::bench {
namespace {

constexpr const char* kPipeline = R"(
params: {ops: 4000, streams: 4}
streams: {s: {count: $streams, non_blocking: true}}
buffers:
  h: {memory: pinned, size: 4MiB, count: $streams}
  d: {memory: device, size: 4MiB, count: $streams}
steps:
  - record: {event: worked, stream: s0}
  - repeat:
      times: $(ops / 4000)
      steps:
        - repeat:
            times: 1000
            as: i
            let: {n: $(i % streams)}
            steps:
              - copy: {from: h$n, to: d$n, stream: s$n}
              - wait: {event: worked, stream: s$n}
              - kernel: {stream: s$n, blocks: $(100 + i % 7 * 300), threads: 256, duration: 20us}
              - record: {event: worked, stream: s$n}
              - kernel: {stream: s$n, blocks: $(8 + i % 3 * 500), threads: 256, duration: $(20us + i % 5 * 60us)}
              - copy: {from: d$n, to: h$n, stream: s$n}
        - sync)";

constexpr const char* kCrowd = R"(
params: {ops: 1, streams: 4}
streams: {s: {count: $streams, non_blocking: true}}
steps:
  - repeat:
      times: $ops
      as: i
      steps: [kernel: {stream: s$(i % streams), blocks: $(100 + i % 7 * 300), threads: 256, duration: 20us}])";

Trace simulated(const char* text, std::size_t ops, std::size_t streams) {
  const Scenario scenario = parseScenario(text, "");
  const Choices choices{
      .overrides = {"ops=" + std::to_string(ops), "streams=" + std::to_string(streams)}};
  return simulate(expand(scenario, choices), loadProfile(std::string(kDefaultProfile))).trace;
}

Op asCopy(Op op, std::mt19937_64& random) {
  op.kind = OpKind::Copy;
  op.channelKind = ChannelKind::Copy;
  op.bytes = static_cast<Bytes>(1 + random() % 10'000'000);
  op.direction = CopyDirection::HostToDevice;
  op.from = Memory::Pinned;
  op.to = Memory::Device;
  return op;
}

Op asKernel(Op op, std::mt19937_64& random) {
  op.blocks = static_cast<std::uint32_t>(1 + random() % 100'000);
  op.threads = 256;
  op.registers = static_cast<std::uint16_t>(16 + random() % 112);
  op.sharedMemory = static_cast<std::uint32_t>(random() % 48 << 10);
  return op;
}

}  // namespace

Trace syntheticTrace(std::size_t ops) {
  constexpr Nanos kCallInterval = 6 * kMicrosecond;
  Trace trace{.info = {.source = SourceKind::Simulated, .title = "Synthetic"}};
  const DeviceId device =
      trace.devices.add({.multiprocessors = 132, .threadsPerMultiprocessor = 2048});
  const ThreadId thread = trace.threads.add({trace.strings.intern("main thread")});
  for (std::size_t i = 0; i < kStreams; ++i) {
    trace.streams.add({trace.strings.intern("s" + std::to_string(i)), device});
  }
  const StringId name = trace.strings.intern("cudaLaunchKernel");

  std::mt19937_64 random(1);
  std::array<Nanos, kStreams> freeAt{};
  for (std::size_t i = 0; i < ops; ++i) {
    const Nanos issued = static_cast<Nanos>(i) * kCallInterval;
    const StreamId stream(random() % kStreams);
    const CallId call = trace.calls.add({.start = issued,
                                         .end = issued + kCallInterval / 2,
                                         .kind = CallKind::Issue,
                                         .thread = thread,
                                         .name = name,
                                         .stream = stream,
                                         .correlation = static_cast<std::uint32_t>(i + 1)});
    Nanos& end = freeAt.at(stream.value());
    const Nanos start = std::max(end, issued) + kMicrosecond;
    end = start + static_cast<Nanos>((1000 + random() % 1000) << (1 + random() % 7));
    Op op{.start = start,
          .end = end,
          .label = trace.strings.intern("work" + std::to_string(random() % 100)),
          .stream = stream,
          .call = call,
          .channelKind = ChannelKind::Compute,
          .channel = stream.value() % 8};
    trace.ops.add(random() % 3 == 0 ? asCopy(op, random) : asKernel(op, random));
  }
  return trace;
}

Trace simulatedPipeline(std::size_t ops, std::size_t streams) {
  return simulated(kPipeline, ops, streams);
}

Trace simulatedCrowd(std::size_t ops, std::size_t streams) {
  return simulated(kCrowd, ops, streams);
}

}  // namespace streamscope::bench
