#pragma once

#include <mutex>
#include <set>
#include <span>
#include <unordered_map>

#include "core/3_trace/records/spool.h"
#include "cupti/guest/stacks/python.h"

namespace streamscope::recorder {

/// The stacks that have been taken and not yet written. Any thread can add to it.
class StackLog {
 public:
  /// The last stack that one thread gave, with the outermost frame first. The next stack usually
  /// differs only in its inner frames.
  using Recent = std::vector<std::pair<CodePoint, FrameId>>;

  /// `points` have the innermost first.
  void addCall(std::uint32_t correlation, std::span<const CodePoint> points, Recent& recent);
  /// Only its frames.
  FrameId add(std::span<const CodePoint> points, Recent& recent);
  void addSample(TimeRange time, std::uint32_t thread, std::span<const CodePoint> points,
                 Recent& recent);
  void addCopy(const spool::RawStacks::Copy& copy, std::span<const std::uint64_t> words);

  /// Makes the thread's latest copy last until `end`. Returns false if that has been taken.
  bool extendCopy(std::uint32_t thread, Nanos end);

  /// All since the last time. Only one thread may call it.
  spool::Batch take();

 private:
  struct Key {
    FrameId caller;
    CodePoint point;

    bool operator==(const Key&) const = default;
  };

  struct Hash {
    std::size_t operator()(const Key& key) const {
      return (key.point.code * 31 + key.point.position) * 1'000'003 + key.caller.value();
    }
  };

  FrameId intern(std::span<const CodePoint> points, Recent& recent);
  FrameId addFrame(const Key& key);
  [[nodiscard]] bool isFull() const;

  std::mutex mutex_;
  spool::Batch waiting_;
  std::unordered_map<Key, FrameId, Hash> frames_;
  std::size_t frameCount_ = 0;
  std::set<std::pair<Address, std::string>> writtenModules_;
};

}  // namespace streamscope::recorder
