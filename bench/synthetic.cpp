#include "bench/synthetic.h"

#include <array>
#include <random>

namespace streamscope::bench {

Trace syntheticTrace(std::size_t ops) {
  constexpr Nanos kCallInterval = 6 * kMicrosecond;
  Trace trace{.info = {.source = SourceKind::Simulated, .title = "Synthetic"}};
  const DeviceId device = trace.devices.add({});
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
    const CallId call = trace.calls.add(
        {issued, issued + kCallInterval / 2, CallKind::Issue, thread, name, stream});
    Nanos& end = freeAt.at(stream.value());
    const Nanos start = std::max(end, issued) + kMicrosecond;
    end = start + static_cast<Nanos>((1000 + random() % 1000) << (1 + random() % 7));
    trace.ops.add({.start = start,
                   .end = end,
                   .kind = random() % 3 == 0 ? OpKind::Copy : OpKind::Kernel,
                   .label = trace.strings.intern("work" + std::to_string(random() % 100)),
                   .stream = stream,
                   .call = call});
  }
  return trace;
}

}  // namespace streamscope::bench
