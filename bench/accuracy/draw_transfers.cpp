// The families in which data crosses the link.

#include <vector>

#include "bench/accuracy/draft.h"

namespace streamscope::accuracy {
namespace {

/// Upload, work and download, for each of some chunks.
class Pipeline {
 public:
  Pipeline(Draft& draft, std::string_view hostMemory, std::int64_t kibibytes)
      : d_(draft),
        chunks_(draft.scale(2, 16)),
        chunk_(kibibytes / chunks_ / 4 * 4),
        input_(draft.buffer(hostMemory, kibibytes)),
        output_(draft.buffer(hostMemory, kibibytes)),
        device_(draft.buffer("device", kibibytes)),
        downloaded_(draft.oneOf<std::int64_t>({chunk_, chunk_, chunk_ / 4, 0})),
        workUs_(chunk_ * draft.scale(5, 60) / 1000) {}

  [[nodiscard]] const std::string& input() const { return input_; }

  /// Each chunk on one stream: chunk after chunk, or stage after stage.
  void byChunk(bool depthFirst) {
    for (std::int64_t i = 0; i < chunks_ * kStages; ++i) {
      const std::int64_t chunk = depthFirst ? i / kStages : i % chunks_;
      stage(depthFirst ? i % kStages : i / chunks_, chunk, chunk % d_.streamCount());
    }
  }

  /// Each stage on one stream, with events between them.
  void byStage() {
    const bool timing = d_.percent(50);
    for (std::int64_t i = 0; i < chunks_ * kStages; ++i) {
      if (i % kStages > 0) {
        d_.step("record", "event: e{}, stream: s{}, timing: {}", i, i % kStages - 1, timing);
        d_.step("wait", "event: e{}, stream: s{}", i, i % kStages);
      }
      stage(i % kStages, i / kStages, i % kStages);
    }
  }

  static constexpr std::int64_t kStages = 3;

 private:
  void stage(std::int64_t stage, std::int64_t chunk, std::int64_t stream) {
    const auto copy = [&](std::string_view from, std::string_view to, std::int64_t size) {
      d_.step("copy",
              "from: {{buffer: {0}, offset: {2}KiB, size: {3}KiB}}, to: {{buffer: {1}, offset: "
              "{2}KiB}}, stream: s{4}",
              from, to, chunk * chunk_, size, stream);
    };
    if (stage == 0) {
      copy(input_, device_, chunk_);
    } else if (stage == 1) {
      d_.step("kernel", "stream: s{}, blocks: 32, duration: {}us", stream, workUs_);
    } else if (downloaded_ > 0) {
      copy(device_, output_, downloaded_);
    }
  }

  Draft& d_;
  std::int64_t chunks_;
  std::int64_t chunk_;
  std::string input_;
  std::string output_;
  std::string device_;
  std::int64_t downloaded_;
  std::int64_t workUs_;
};

void addStreams(Draft& d, std::int64_t count) {
  const bool nonBlocking = d.percent(50);
  while (count-- > 0) {
    d.stream(nonBlocking);
  }
}

void pageablePipeline(Draft& d) {
  Pipeline pipeline(d, "pageable", d.scale(12, 64) << 10);
  const std::int64_t kind = d.below(10);
  if (kind < 2) {
    d.step("register", "buffer: {}", pipeline.input());
  } else if (kind < 4) {
    const std::int64_t size = d.scale(2, 16) << 10;
    const std::string from = d.buffer("pageable", size);
    d.step("host", "reads: [{}], writes: [{}]", from, d.buffer("pinned", size));
  }
  pipeline.byChunk(d.percent(60));
  if (kind < 1) {
    d.step("unregister", "buffer: {}", pipeline.input());
  }
}

void tiles(Draft& d) {
  const bool pinned = d.percent(70);
  const std::int64_t width = std::int64_t{1} << d.between(5, 13);
  const std::int64_t rows = d.scale(1, pinned ? 16 : 4) * (width < 1024 ? 8192 : (4 << 20) / width);
  const std::int64_t count = d.between(2, 6);
  const std::string host = d.buffer(pinned ? "pinned" : "pageable", width * count * rows / 1024);
  const std::string device = d.buffer("device", width * count * rows / 1024);
  const std::int64_t workUs = d.scale(300, 2000);
  for (std::int64_t tile = 0; tile < count; ++tile) {
    const std::string shape = fmt::format("offset: {}, width: {}, rows: {}, pitch: {}",
                                          tile * width, width, rows, width * count);
    const std::int64_t stream = tile % d.streamCount();
    d.step("copy", "from: {{buffer: {1}, {0}}}, to: {{buffer: {2}, {0}}}, stream: s{3}", shape,
           host, device, stream);
    d.step("kernel", "stream: s{}, blocks: 32, duration: {}us", stream, workUs);
    d.step("copy", "from: {{buffer: {2}, {0}}}, to: {{buffer: {1}, {0}}}, stream: s{3}", shape,
           host, device, stream);
  }
}

void sharedMemory(Draft& d) {
  for (std::int64_t parts = d.between(1, 3); parts > 0; --parts) {
    const std::string stream = d.anyStream();
    const bool mapped = d.percent(25);
    const std::string buffer = d.buffer(mapped ? "mapped" : "managed", d.scale(8, 64) << 10);
    const bool prefetched = !mapped && d.percent(50);
    if (prefetched) {
      d.step("prefetch", "region: {}, stream: {}", buffer, stream);
    }
    for (std::int64_t kernels = d.between(1, 2); kernels > 0; --kernels) {
      const std::string_view access = d.percent(60) ? "reads" : "writes";
      d.step("kernel", "stream: {}, blocks: {}, threads: 256, {}: [{}]", stream, d.scale(64, 512),
             access, buffer);
    }
    d.step("kernel", "stream: {}, blocks: 32, duration: {}us", stream, d.scale(300, 3000));
    if (prefetched && d.percent(40)) {
      d.step("prefetch", "region: {}, to: host, stream: {}", buffer, stream);
    }
  }
}

}  // namespace

void drawPipeline(Draft& d) {
  const bool byStage = d.percent(30);
  addStreams(d, byStage ? Pipeline::kStages : d.between(1, 4));
  const std::int64_t size = d.scale(64, 192) << 10;
  Pipeline pipeline(d, "pinned", size);
  const std::int64_t extra = d.below(10);
  const std::string scratch = d.buffer("device", 8 << 10);
  if (extra < 2) {
    d.step("alloc", "buffer: {}, stream: s0", scratch);
    d.step("memset", "to: {}, stream: s0", scratch);
  } else if (extra < 4) {
    d.step("copy", "from: {{buffer: {}, size: {}KiB}}, to: {}, sync: true", pipeline.input(),
           d.scale(4, 8 << 10), scratch);
  }
  d.block("timer", fmt::format("bytes: {}KiB", size), [&] {
    byStage ? pipeline.byStage() : pipeline.byChunk(d.percent(60));
    if (extra < 2) {
      d.step("free", "buffer: {}, stream: s0", scratch);
    }
    d.step("sync", "device: all");
  });
}

void drawMemory(Draft& d) {
  addStreams(d, d.between(1, 3));
  d.oneOf({pageablePipeline, tiles, sharedMemory})(d);
}

}  // namespace streamscope::accuracy
