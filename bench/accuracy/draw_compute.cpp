// The families in which kernels wait for the GPU, for a queue, or for each other.

#include "bench/accuracy/draft.h"

namespace streamscope::accuracy {
namespace {

void smallKernel(Draft& d, std::string_view stream, double leastUs, double mostUs) {
  const std::int64_t blocks = d.scale(1, 32);
  d.step("kernel", "stream: {}, blocks: {}, duration: {}us", stream, blocks,
         d.scale(leastUs, mostUs));
}

void largeKernel(Draft& d, std::string_view stream, bool cold) {
  const std::int64_t threads = d.oneOf({64, 128, 256, 256, 512, 1024});
  const std::int64_t blocks = d.scale(16, 700) * 1024 / threads;
  const std::int64_t shared = d.percent(25) ? threads * d.between(32, 128) : 0;
  const bool total = d.percent(25);
  d.step("kernel", "stream: {}, blocks: {}, threads: {}, shared_memory: {}, cold: {}, {}: {}us",
         stream, blocks, threads, shared, cold, total ? "total_duration" : "duration",
         total ? d.scale(400, 4000) : d.scale(150, 2000));
}

void memoryWork(Draft& d, std::string_view stream) {
  const std::int64_t size = d.scale(4, 256) << 10;
  const std::string from = d.buffer("device", size);
  const std::string to = d.buffer("device", size);
  const std::int64_t kind = d.below(4);
  if (kind == 0) {
    d.step("memset", "to: {}, stream: {}", to, stream);
  } else if (kind == 1) {
    d.step("copy", "from: {}, to: {}, stream: {}", from, to, stream);
  } else {
    d.step("kernel", "stream: {}, blocks: {}, threads: 256, reads: [{}], writes: [{}]", stream,
           d.scale(64, 2048), from, to);
  }
}

void tableLookups(Draft& d, std::string_view stream) {
  const std::string table = d.buffer("device", 1536);
  if (d.percent(50)) {
    d.step("kernel", "stream: {}, blocks: 16, threads: 512, loads: {}, duration: {}us", stream,
           table, d.scale(100, 1000));
  } else {
    d.step("persist", "region: {}, stream: {}", table, stream);
    d.step("kernel", "stream: {}, blocks: 32, threads: 256, reads: [{}]", stream, table);
  }
}

/// Steps on streams and events that may be unrelated.
class Tangle {
 public:
  explicit Tangle(Draft& draft)
      : d_(draft),
        host_(draft.buffer("pinned", 32 << 10)),
        device_(draft.buffer("device", 32 << 10)) {}

  void add(std::int64_t steps) {
    while (steps-- > 0) {
      const std::string stream = d_.percent(15) ? "default" : d_.anyStream();
      const std::int64_t kind = d_.below(100);
      if (kind < 42) {
        smallKernel(d_, stream, 100, 2500);
      } else if (kind < 52) {
        copy(stream);
      } else if (kind < 62) {
        const std::string_view api = d_.percent(25) ? "add_callback" : "host_func";
        d_.step("callback", "stream: {}, api: {}, duration: {}us", stream, api, d_.scale(50, 1500));
      } else if (kind < 75) {
        d_.step("record", "event: e{}, stream: {}, timing: {}", events_++, stream, d_.percent(50));
      } else if (kind < 88) {
        d_.step("wait", "event: {}, stream: {}", recentEvent(), stream);
      } else {
        hostStep(stream);
      }
    }
  }

 private:
  std::string recentEvent() {
    return fmt::format("e{}", std::max<std::int64_t>(events_ - d_.between(1, 3), 0));
  }

  void copy(std::string_view stream) {
    const bool up = d_.percent(50);
    d_.step("copy", "from: {{buffer: {}, size: {}KiB}}, to: {}, stream: {}", up ? host_ : device_,
            d_.scale(256, 32 << 10), up ? device_ : host_, stream);
  }

  void hostStep(std::string_view stream) {
    const std::int64_t kind = d_.below(10);
    if (kind < 2) {
      d_.step("sync", "stream: {}", stream);
    } else if (kind < 4) {
      d_.step("sync", "event: {}", recentEvent());
    } else if (kind < 5) {
      d_.step("sync", "device: 0");
    } else if (kind < 6) {
      d_.step("query", "stream: {}", stream);
    } else if (kind < 7) {
      d_.step("free", "buffer: {}", d_.buffer("device", 1 << 10));
    } else {
      d_.step("host", "duration: {}us", d_.scale(50, 1000));
    }
  }

  Draft& d_;
  std::string host_;
  std::string device_;
  std::int64_t events_ = 0;
};

/// Nothing else is queued while the kernel spins, so it cannot deadlock.
void persistentService(Draft& d) {
  const std::int64_t rounds = d.between(3, 20);
  const std::int64_t blocks = d.scale(1, 16);
  d.step("sync", "device: all");
  d.step("kernel",
         "stream: s0, blocks: {}, rounds: {}, awaits: request, signals: reply, duration: {}us",
         blocks, rounds, d.scale(20, 200));
  d.repeat(rounds, [&] {
    d.step("host", "duration: {}us", d.scale(10, 100));
    d.step("signal", "flag: request");
    d.step("await", "flag: reply");
  });
}

void independentThreads(Draft& d) {
  d.threads(d.between(2, 3), [&](std::int64_t thread) {
    const std::string stream = d.percent(50) ? "per_thread" : d.stream(true);
    d.step("host", "duration: {}us", 1 + thread * 150);
    for (std::int64_t kernels = d.between(1, 4); kernels > 0; --kernels) {
      smallKernel(d, stream, 100, 1500);
    }
    d.step("sync", "stream: {}", stream);
  });
}

void crowdQueues(Draft& d) {
  const std::int64_t connections = d.oneOf({1, 2, 4, 8, 8, 8, 16});
  d.setting("connections", connections);
  const std::int64_t streams = connections + d.between(1, 10);
  const bool nonBlocking = d.percent(50);
  for (std::int64_t i = 0; i < streams; ++i) {
    d.stream(nonBlocking);
  }
  const std::int64_t depth = d.between(2, 4);
  const std::int64_t order = d.below(3);
  const bool marked = d.percent(25);
  for (std::int64_t i = 0; i < streams * depth; ++i) {
    const std::string stream =
        order == 2 ? d.anyStream() : fmt::format("s{}", order == 0 ? i / depth : i % streams);
    smallKernel(d, stream, 200, 1500);
    if (marked && d.percent(30)) {
      d.step("record", "event: e{}, stream: {}, timing: {}", i, stream, d.percent(50));
    }
  }
}

void floodLaunches(Draft& d) {
  for (std::int64_t streams = d.between(1, 4); streams > 0; --streams) {
    d.stream(true);
  }
  const std::int64_t duration = d.scale(1, 30);
  const auto round = [&] {
    for (std::int64_t i = 0; i < d.streamCount(); ++i) {
      d.step("kernel", "stream: s{}, blocks: 4, duration: {}us", i, duration);
    }
  };
  const std::int64_t rounds = d.scale(600, 2400) / d.streamCount();
  const std::int64_t kind = d.below(10);
  if (kind < 2) {
    d.block("graph", fmt::format("launches: {}", rounds / 10), [&] { d.repeat(10, round); });
  } else if (kind < 3) {
    d.setting("launch_blocking", true);
    d.repeat(rounds / 3, round);
  } else if (kind < 5) {
    d.repeat(rounds / 3, [&] {
      round();
      d.step("sync", "stream: s0");
    });
  } else {
    if (kind < 7) {  // So that the launch queue fills behind it.
      d.step("kernel", "stream: s0, duration: {}us", d.scale(5000, 20000));
    }
    d.repeat(rounds, round);
  }
}

}  // namespace

void drawContention(Draft& d) {
  const bool priorities = d.percent(40);
  for (std::int64_t streams = d.between(2, 6); streams > 0; --streams) {
    const bool nonBlocking = d.percent(50);
    d.stream(nonBlocking, priorities ? -d.below(3) : 0);
  }
  const std::int64_t steps = d.between(5, 20);
  const std::int64_t cold = d.percent(10) ? d.below(steps) : -1;
  for (std::int64_t i = 0; i < steps; ++i) {
    const std::string stream = d.anyStream();
    const std::int64_t kind = d.below(100);
    if (kind < 72 || i == cold) {
      largeKernel(d, stream, i == cold);
    } else if (kind < 82) {
      smallKernel(d, stream, 100, 2000);
    } else if (kind < 92) {
      memoryWork(d, stream);
    } else if (kind < 95) {
      tableLookups(d, stream);
    } else {
      d.step("host", "duration: {}us", d.scale(50, 1000));
    }
  }
}

void drawOrdering(Draft& d) {
  d.setting("default_stream", d.percent(25) ? "per_thread" : "legacy");
  for (std::int64_t streams = d.between(2, 5); streams > 0; --streams) {
    d.stream(d.percent(40));
  }
  Tangle tangle(d);
  tangle.add(d.between(8, 24));
  const std::int64_t extra = d.below(10);
  if (extra < 1) {
    persistentService(d);
  } else if (extra < 3) {
    independentThreads(d);
  } else if (extra < 4) {
    d.step("signal", "flag: done, stream: {}", d.anyStream());
    d.step("await", "flag: done");
  }
  tangle.add(d.between(4, 16));
}

void drawMixture(Draft& d) {
  const bool manyKernels = d.percent(5);
  d.setting("connections", manyKernels ? 32 : d.oneOf({1, 2, 4, 8, 8, 8}));
  for (std::int64_t streams = manyKernels ? 150 : d.between(3, 10); streams > 0; --streams) {
    const std::string stream = d.stream(d.percent(70));
    if (manyKernels) {
      d.step("kernel", "stream: {}, duration: {}us", stream, d.scale(2000, 4000));
    }
  }
  Tangle tangle(d);
  for (std::int64_t parts = d.between(6, 14); parts > 0; --parts) {
    const std::string stream = d.anyStream();
    const std::int64_t kind = d.below(12);
    if (kind >= 10) {
      addLaunchFeature(d);
    } else if (kind < 4) {
      largeKernel(d, stream, d.percent(10));
    } else if (kind < 5) {
      memoryWork(d, stream);
    } else if (kind < 6) {
      d.block("graph", "stream: " + stream, [&] {
        for (std::int64_t nodes = d.between(2, 5); nodes > 0; --nodes) {
          smallKernel(d, d.percent(50) ? stream : "s0", 50, 500);
        }
      });
    } else {
      tangle.add(d.between(2, 6));
    }
  }
}

void drawQueues(Draft& d) {
  if (d.percent(55)) {
    crowdQueues(d);
  } else {
    floodLaunches(d);
  }
}

}  // namespace streamscope::accuracy
