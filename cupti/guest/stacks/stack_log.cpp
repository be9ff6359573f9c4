#include "cupti/guest/stacks/stack_log.h"

#include <algorithm>
#include <ranges>

#include "cupti/guest/stacks/native.h"

namespace streamscope::recorder {
namespace {

/// These bound the recorder's memory. Past them, calls have no stacks.
constexpr std::size_t kMostFrames = 1'000'000;
constexpr std::size_t kMostWaitingStacks = 4'000'000;

}  // namespace

bool StackLog::isFull() const {
  return waiting_.records.callStacks.size() + waiting_.records.samples.size() +
             waiting_.stacks.words.size() >
         kMostWaitingStacks;
}

FrameId StackLog::addFrame(const Key& key) {
  spool::RawStacks::Frame frame{{.caller = key.caller}};
  if (key.point.code == 0) {
    frame.address = key.point.position;
  } else if (const auto source = Python::ofThisProcess()->sourceOf(key.point)) {
    StringPool& names = waiting_.records.names;
    frame.known = {names.intern(source->function),
                   names.intern(source->file),
                   source->line,
                   key.caller,
                   FrameLanguage::Python,
                   Author::User};
  } else {
    return key.caller;
  }
  waiting_.stacks.frames.push_back(frame);
  return FrameId(frameCount_++);
}

FrameId StackLog::intern(std::span<const CodePoint> points, Recent& recent) {
  const auto inwards = std::views::reverse(points);
  auto [point, same] = std::ranges::mismatch(inwards, recent, {}, {}, &Recent::value_type::first);
  recent.erase(same, recent.end());
  for (; point != inwards.end(); ++point) {
    const Key key{recent.empty() ? FrameId() : recent.back().second, *point};
    auto known = frames_.find(key);
    if (known == frames_.end()) {
      if (frames_.size() == kMostFrames) {
        return {};
      }
      known = frames_.emplace(key, addFrame(key)).first;
    }
    recent.emplace_back(*point, known->second);
  }
  return recent.empty() ? FrameId() : recent.back().second;
}

void StackLog::addCall(std::uint32_t correlation, std::span<const CodePoint> points,
                       Recent& recent) {
  const std::scoped_lock lock(mutex_);
  if (const FrameId stack = intern(points, recent); stack && !isFull()) {
    waiting_.records.callStacks.push_back({correlation, stack});
  }
}

FrameId StackLog::add(std::span<const CodePoint> points, Recent& recent) {
  const std::scoped_lock lock(mutex_);
  return intern(points, recent);
}

void StackLog::addSample(TimeRange time, std::uint32_t thread, std::span<const CodePoint> points,
                         Recent& recent) {
  const std::scoped_lock lock(mutex_);
  if (const FrameId stack = intern(points, recent); stack && !isFull()) {
    waiting_.records.samples.push_back({time, thread, stack});
  }
}

void StackLog::addCopy(const spool::RawStacks::Copy& copy, std::span<const std::uint64_t> words) {
  const std::scoped_lock lock(mutex_);
  if (!isFull()) {
    waiting_.stacks.copies.emplace_back(copy).wordCount = static_cast<std::uint32_t>(words.size());
    waiting_.stacks.words.insert(waiting_.stacks.words.end(), words.begin(), words.end());
  }
}

bool StackLog::extendCopy(std::uint32_t thread, Nanos end) {
  const std::scoped_lock lock(mutex_);
  for (spool::RawStacks::Copy& copy : std::views::reverse(waiting_.stacks.copies)) {
    if (copy.thread == thread) {
      copy.time.end = end;
      return true;
    }
  }
  return false;
}

spool::Batch StackLog::take() {
  std::unique_lock lock(mutex_);
  spool::Batch batch = std::exchange(waiting_, {});
  lock.unlock();
  const bool hasAddresses =
      !batch.stacks.copies.empty() ||
      std::ranges::any_of(batch.stacks.frames, [](const auto& each) { return each.address != 0; });
  for (const LoadedModule& module : hasAddresses ? loadedModules() : std::vector<LoadedModule>()) {
    if (writtenModules_.emplace(module.bias, module.path).second) {
      batch.stacks.modules.push_back(
          {batch.records.names.intern(module.path), module.bias, module.start, module.end});
    }
  }
  return batch;
}

}  // namespace streamscope::recorder
