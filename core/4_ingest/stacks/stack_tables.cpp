#include "core/4_ingest/stacks/stack_tables.h"

#include <algorithm>
#include <ranges>

#include "core/3_trace/names.h"
#include "core/4_ingest/stacks/authors.h"

namespace streamscope {

FrameCopier::FrameCopier(const activity::Records& records, Trace& trace)
    : records_(records), trace_(trace), ids_(records.frames.size()) {
  std::vector<bool> isSeen(trace.strings.size());
  for (const OpId id : Indices<Op>(ids_.empty() ? 0 : trace.ops.size())) {
    if (const Op op = trace.ops[id];
        op.kind == OpKind::Kernel && op.label && !isSeen[op.label.value()]) {
      isSeen[op.label.value()] = true;
      kernels_.emplace(shortName(trace.strings[op.label]));
    }
  }
  for (const CheckedKernel kernel : trace.checkedKernels) {
    kernels_.emplace(shortName(trace.strings[kernel.label]));
  }
}

FrameId FrameCopier::copy(FrameId stack) {
  std::vector<FrameId> missing;
  FrameId id = stack.value() < ids_.size() ? stack : FrameId();
  while (id && !ids_[id.value()]) {
    missing.push_back(id);
    const FrameId caller = records_.frames[id.value()].caller;
    id = caller < id ? caller : FrameId();
  }
  FrameId copied = id ? ids_[id.value()] : FrameId();
  for (const FrameId each : std::views::reverse(missing)) {
    copied = ids_[each.value()] = add(records_.frames[each.value()], copied);
  }
  return copied;
}

FrameId FrameCopier::add(StackFrame frame, FrameId caller) {
  const std::string_view function = records_.names[frame.function];
  const std::string_view file = records_.names[frame.file];
  if (caller && isKernelWrapper(trace_.strings[trace_.frames[caller].function], function)) {
    trace_.frames.set<&StackFrame::author>(caller, Author::Library);
  }
  frame.author = std::min(frame.author, authorOf(frame.language, function, file, frame.line));
  frame.function = trace_.strings.intern(function);
  if (frame.language == FrameLanguage::Native && frame.line == 0 &&
      kernels_.contains(shortName(function))) {
    frame.author = Author::Library;  // A kernel's host function, into which the stub was inlined.
  }
  frame.file = trace_.strings.intern(withoutHome(withoutBuildFolder(file)));
  frame.caller = caller;
  return trace_.frames.add(frame);
}

std::vector<activity::Sample> joinedSamples(std::vector<activity::Sample> samples) {
  constexpr Nanos kLongestBreak = kMillisecond;
  std::ranges::stable_sort(samples, {}, [](const activity::Sample& sample) {
    return std::pair(sample.thread, sample.time.start);
  });
  std::vector<activity::Sample> joined;
  for (activity::Sample sample : samples) {
    if (!joined.empty() && joined.back().thread == sample.thread) {
      TimeRange& last = joined.back().time;
      if (joined.back().stack == sample.stack && sample.time.start - last.end < kLongestBreak) {
        last.end = std::max(last.end, sample.time.end);
        continue;
      }
      sample.time.start = std::max(sample.time.start, last.end);
    }
    if (sample.time.duration() > 0) {
      joined.push_back(sample);
    }
  }
  return joined;
}

}  // namespace streamscope
