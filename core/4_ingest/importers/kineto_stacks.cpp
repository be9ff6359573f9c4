#include "core/4_ingest/importers/kineto_stacks.h"

#include <algorithm>
#include <charconv>

#include "core/4_ingest/stacks/frame_tree.h"

namespace streamscope::kineto {
namespace {

constexpr Nanos kSamplingPeriod = 250 * kMicrosecond;

/// A built-in function or a module has no file, and is no code of the user's.
StackFrame frameNamed(std::string_view name, StringPool& names) {
  const std::size_t close = name.find("): ");
  const std::size_t open = name.rfind('(', close);
  if (close == std::string_view::npos || open == std::string_view::npos) {
    return {.function = names.intern(name), .language = FrameLanguage::Python};
  }
  StackFrame frame{.function = names.intern(name.substr(close + 3)),
                   .file = names.intern(name.substr(0, open)),
                   .language = FrameLanguage::Python,
                   .author = Author::User};
  std::from_chars(&name[open + 1], &name[close], frame.line);
  return frame;
}

Nanos nextSampleFrom(Nanos time) {
  return time + (kSamplingPeriod - time % kSamplingPeriod) % kSamplingPeriod;
}

}  // namespace

/// Goes through one thread's time. Only the stacks that are asked for get frames.
class PythonCalls::Sweep {
 public:
  Sweep(const StringPool& names, std::vector<Span> spans, std::uint32_t thread, FrameTree& tree,
        activity::Records& records)
      : names_(names), spans_(std::move(spans)), thread_(thread), tree_(tree), records_(records) {
    std::ranges::stable_sort(spans_, [](const Span& a, const Span& b) {
      return std::pair(a.time.start, b.time.end) < std::pair(b.time.start, a.time.end);
    });
  }

  /// `time` must not go back.
  FrameId stackAt(Nanos time) {
    for (; next_ < spans_.size() && spans_[next_].time.start <= time; ++next_) {
      closeUntil(spans_[next_].time.start);
      sampleUntil(spans_[next_].time.start);
      open_.push_back({spans_[next_], {}});
    }
    closeUntil(time);
    sampleUntil(time);
    return stack();
  }

 private:
  void closeUntil(Nanos time) {
    for (; !open_.empty() && open_.back().first.time.end <= time; open_.pop_back()) {
      sampleUntil(open_.back().first.time.end);
    }
  }

  void sampleUntil(Nanos time) {
    const Nanos from = std::exchange(sampledTo_, std::max(sampledTo_, time));
    if (!open_.empty() && nextSampleFrom(from) < time) {
      records_.samples.push_back({{nextSampleFrom(from), nextSampleFrom(time)}, thread_, stack()});
    }
  }

  FrameId stack() {
    auto entry = std::ranges::partition_point(open_, [](auto& each) { return bool(each.second); });
    for (; entry != open_.end(); ++entry) {
      StackFrame frame = frameNamed(names_[entry->first.name], records_.names);
      frame.caller = entry == open_.begin() ? FrameId() : std::prev(entry)->second;
      entry->second = tree_.add(frame, records_);
    }
    return open_.empty() ? FrameId() : open_.back().second;
  }

  const StringPool& names_;
  std::vector<Span> spans_;
  std::uint32_t thread_;
  FrameTree& tree_;
  activity::Records& records_;
  std::size_t next_ = 0;
  std::vector<std::pair<Span, FrameId>> open_;
  Nanos sampledTo_ = 0;
};

void PythonCalls::add(TimeRange time, std::uint32_t thread, std::string_view name) {
  constexpr std::string_view kMethod = "<built-in method ";
  if (name.starts_with(kMethod)) {  // The rest names the object, by its address.
    name.remove_prefix(kMethod.size());
    name = name.substr(0, name.find(' '));
  }
  if (time.start >= 0 && time.duration() > 0) {
    threads_[thread].push_back({time, names_.intern(name)});
  }
}

void PythonCalls::addStacksTo(activity::Records& records) {
  if (threads_.empty()) {
    return;
  }
  FrameTree tree;
  std::map<std::uint32_t, Sweep> sweeps;
  std::vector<activity::ApiCall> calls = records.calls;
  std::ranges::sort(calls, {}, [](const activity::ApiCall& call) { return call.time.start; });
  for (const activity::ApiCall& call : calls) {
    if (!sweeps.contains(call.thread)) {
      sweeps.try_emplace(call.thread, names_, std::move(threads_[call.thread]), call.thread, tree,
                         records);
    }
    if (const FrameId stack = sweeps.at(call.thread).stackAt(call.time.start)) {
      records.callStacks.push_back({call.correlation, stack});
    }
  }
}

}  // namespace streamscope::kineto
