// The families of the features that inference engines and communication libraries use.

#include <vector>

#include "bench/accuracy/draft.h"

namespace streamscope::accuracy {
namespace {

/// Blocks of 1,024 threads, on any GPU that has all these features.
constexpr std::int64_t kSureToFit = 200;

/// Its SMs hold `mostBlocks` at once.
void placedKernel(Draft& d, std::string_view stream, std::int64_t mostBlocks) {
  const std::int64_t kind = d.below(10);
  const bool cooperative = kind < 2;
  const std::int64_t cluster = kind < 6 && !cooperative ? d.oneOf({2, 4, 8}) : 1;
  const std::int64_t blocks =
      d.scale(8, static_cast<double>(cooperative ? mostBlocks : 3 * mostBlocks)) / cluster *
      cluster;
  d.step("kernel",
         "stream: {}, blocks: {}, threads: 1024, cluster: {}, cooperative: {}, duration: {}us",
         stream, blocks, cluster, cooperative, d.scale(150, 1200));
}

void dependentChain(Draft& d) {
  const std::string stream = d.anyStream();
  const std::int64_t duration = d.scale(20, 200);
  const std::int64_t blocks = d.scale(4, 128);
  const std::int64_t prologue = d.scale(5, 80);
  const std::int64_t trigger = d.between(0, duration);
  const auto chain = [&] {
    d.repeat(d.between(4, 16), [&] {
      d.step(
          "kernel",
          "stream: {}, blocks: {}, dependent: true, prologue: {}us, trigger: {}us, duration: {}us",
          stream, blocks, prologue, trigger, duration);
    });
  };
  d.percent(30) ? d.block("graph", "stream: " + stream, chain) : chain();
}

/// The write is issued first, so that the two can share a queue.
void valueHandOver(Draft& d) {
  const std::string flag = d.unusedName("value");
  const std::string producer = d.anyStream();
  const std::string consumer = d.anyStream();
  d.step("kernel", "stream: {}, duration: {}us", producer, d.scale(100, 1500));
  d.step("signal", "flag: {}, stream: {}, api: write_value", flag, producer);
  d.step("await", "flag: {}, stream: {}", flag, consumer);
  d.step("kernel", "stream: {}, duration: {}us", consumer, d.scale(100, 1500));
}

void batchOfCopies(Draft& d) {
  const std::int64_t count = d.scale(8, 512);
  const std::int64_t largest = 32'768 / count;
  const std::int64_t size = d.scale(4, static_cast<double>(largest));
  std::string from = d.buffer("pinned", 2 * count * size);
  std::string to = d.buffer("device", 2 * count * size);
  if (d.percent(50)) {
    std::swap(from, to);
  }
  d.block("batch", "stream: " + d.anyStream(), [&] {
    d.block("repeat", fmt::format("times: {}\nas: i", count), [&] {
      d.step("copy",
             "from: {{buffer: {0}, offset: $(i * {2}KiB), size: {3}KiB}}, to: {{buffer: {1}, "
             "offset: $(i * {2}KiB)}}",
             from, to, 2 * size, size);
    });
  });
}

void rebuiltGraph(Draft& d) {
  const std::string stream = d.anyStream();
  const std::string_view build = d.percent(50) ? "update" : "instantiate";
  const std::int64_t nodes = d.scale(3, 24);
  const std::int64_t duration = d.scale(10, 100);
  d.block("repeat", fmt::format("times: {}\nas: i", d.between(2, 3)), [&] {
    d.block("graph", fmt::format("stream: {}\nbuild: {}", stream, build), [&] {
      d.repeat(nodes, [&] { d.step("kernel", "duration: $({}us + i * 1us)", duration); });
    });
  });
}

void stashCachedBlock(Draft& d) {
  const std::int64_t size = d.scale(4, 32) << 10;
  const std::string block = d.buffer("device", size, /*cached=*/true);
  const std::string compute = d.anyStream();
  const std::string side = d.anyStream();
  d.step("alloc", "buffer: {}, stream: {}", block, compute);
  d.step("kernel", "stream: {}, duration: {}us, writes: [{}]", compute, d.scale(100, 1000), block);
  d.step("record", "event: {}, stream: {}, timing: false", block, compute);
  d.step("wait", "event: {}, stream: {}", block, side);
  d.step("copy", "from: {}, to: {}, stream: {}", block, d.buffer("pinned", size), side);
  d.step("record_stream", "buffer: {}, stream: {}", block, side);
  d.step("free", "buffer: {}", block);
  if (d.percent(60)) {
    d.step("query", "stream: {}, until_done: true", side);
  }
}

void graphWithUrgentBranch(Draft& d) {
  const std::string urgent = d.stream(true, -1);
  d.block("graph", fmt::format("stream: s0\nnode_priorities: {}", d.percent(60)), [&] {
    const std::int64_t blocks = d.scale(400, 2000);
    d.step("kernel", "blocks: {}, threads: 1024, duration: {}us", blocks, d.scale(100, 400));
    d.step("kernel", "stream: {}, blocks: 8, threads: 1024, duration: {}us", urgent,
           d.scale(20, 100));
    d.step("kernel", "stream: {}, blocks: 16, threads: 1024, duration: {}us", urgent,
           d.scale(300, 1500));
  });
}

void relayedService(Draft& d) {
  const std::int64_t rounds = d.between(5, 40);
  const std::int64_t blocks = d.scale(2, 64);
  const bool relays = d.percent(50);
  d.step("sync", "device: all");
  d.step("kernel",
         "stream: s0, blocks: {}, rounds: {}, awaits: request, signals: reply, relay: {}, "
         "duration: {}us",
         blocks, rounds, relays, d.scale(20, 200));
  d.repeat(rounds, [&] {
    d.step("signal", "flag: request");
    d.step("await", "flag: reply");
  });
}

void addInferenceFeature(Draft& d) {
  d.oneOf({dependentChain, dependentChain, valueHandOver, batchOfCopies, rebuiltGraph,
           stashCachedBlock})(d);
}

}  // namespace

void addLaunchFeature(Draft& d) {
  if (d.percent(30)) {
    placedKernel(d, d.anyStream(), kSureToFit);
  } else {
    addInferenceFeature(d);
  }
}

void drawPlacement(Draft& d) {
  std::vector<std::pair<std::string, std::int64_t>> streams;  // Each with the blocks that it holds.
  for (std::int64_t count = d.between(2, 3); count > 0; --count) {
    streams.emplace_back(d.stream(true), kSureToFit);
  }
  if (d.percent(40)) {
    const std::int64_t sms = 8 * d.between(2, 7);
    streams = {{d.greenStream(sms), 2 * sms}, {d.greenStream(96 - sms), 2 * (96 - sms)}};
  } else if (d.percent(30)) {
    graphWithUrgentBranch(d);
  }
  for (std::int64_t steps = d.between(4, 12); steps > 0; --steps) {
    const auto& [stream, blocks] = streams[d.below(std::ssize(streams))];
    placedKernel(d, stream, blocks);
  }
}

void drawInference(Draft& d) {
  for (std::int64_t streams = d.between(2, 4); streams > 0; --streams) {
    d.stream(true);
  }
  for (std::int64_t parts = d.between(3, 8); parts > 0; --parts) {
    addInferenceFeature(d);
  }
  if (d.percent(20)) {
    relayedService(d);
  }
}

}  // namespace streamscope::accuracy
