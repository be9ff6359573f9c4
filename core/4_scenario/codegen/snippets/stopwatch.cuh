#pragma once

// Adds up the passes through a timer. It reads the host's clock, and waits for nothing.
struct Stopwatch {
  std::atomic<size_t> elapsed{0}, bytes{0}, items{0};

  void add(Clock::time_point start, size_t moreBytes, size_t moreItems) {
    elapsed += static_cast<size_t>(nanosecondsSince(start));
    bytes += moreBytes;
    items += moreItems;
  }

  void clear() { elapsed = bytes = items = 0; }

  void print(const char* name) const {
    std::printf("%s: %.3f ms", name, 1.0 * elapsed / ms);
    if (bytes > 0) {
      std::printf(", %.1f GB/s", 1.0 * bytes / elapsed);
    }
    if (items > 0) {
      std::printf(", %.3f us an item", 1.0 * elapsed / items / us);
    }
    std::printf("\n");
  }
};
