#include "cupti/watcher/journal.h"

#include <algorithm>
#include <utility>

#include "core/1_base/environment.h"
#include "cupti/guest/host_process.h"
#include "cupti/guest/stacks/native.h"

namespace streamscope::watcher {

Journal::Journal(std::string folder)
    : spool_(std::move(folder)),
      keepsWork_(!environmentVariable(spool::kKeepsWorkVariable).empty()) {
  if (spool_.open()) {
    spool_.write(recorder::describeProcess());
  }
}

/// A thread without Python's frames, such as that of PyTorch's backward pass, works for the line
/// that made the last call.
FrameId Journal::stackHere() {
  struct Scratch {
    std::vector<recorder::CodePoint> points;
    recorder::StackLog::Recent recent;
  };
  // Destructors that run after those of the thread's own variables can still call CUDA.
  thread_local Scratch* scratch = nullptr;
  thread_local const std::unique_ptr<Scratch*, void (*)(Scratch**)> kOwner(
      &scratch, [](Scratch** own) { delete std::exchange(*own, nullptr); });
  scratch = scratch != nullptr ? scratch : new Scratch;
  auto& [points, recent] = *scratch;

  const recorder::Python* const python = recorder::Python::ofThisProcess();
  if (python == nullptr) {
    recorder::walkNative({}, points);
    return stacks_.add(points, recent);
  }
  points.clear();
  if (const recorder::Address state = python->stateOfThisThread(); state != 0) {
    python->walkOwn(state, points);
  }
  return points.empty() ? latestOfPython_.load() : latestOfPython_ = stacks_.add(points, recent);
}

void Journal::noteLoss(std::string_view loss) {
  if (losses_.emplace(loss).second) {
    spool_.write({.loss = std::string(loss)});
  }
}

void Journal::awaitTimes(std::uint32_t correlation, activity::StreamKey stream, Nanos issued) {
  timing_[correlation] = {.work = {.stream = stream, .correlation = correlation}, .issued = issued};
}

void Journal::describe(std::uint32_t correlation, const Op& op, std::string_view label,
                       std::optional<Nanos> endedBy) {
  if (const auto found = timing_.find(correlation); found != timing_.end()) {
    Timing& timing = found->second;
    const Nanos start = std::exchange(timing.work.op, op).start;
    timing.work.op.start = start;
    timing.label = label;
    timing.endedBy = endedBy;
    timing.isDescribed = true;
  }
}

/// The GPU's clock is moved just enough to keep its times between their calls and their arrival.
void Journal::onTime(std::uint64_t number, Nanos onGpu) {
  const auto found = timing_.find(static_cast<std::uint32_t>(number / 2));
  if (found == timing_.end()) {
    return;
  }
  Timing& timing = found->second;
  Op& op = timing.work.op;
  Nanos& offset = clockOffsets_[timing.work.stream.context];
  offset = std::min(std::max(offset, timing.issued - onGpu), spool::now() - onGpu);
  if (number % 2 == 0) {
    op.start = onGpu + offset;
    return;
  }
  op.end = std::max(op.start, std::min(onGpu + offset, timing.endedBy.value_or(onGpu + offset)));
  op.label = timing.label.empty() ? StringId() : records_.names.intern(timing.label);
  if (timing.isDescribed) {
    records_.work.push_back(timing.work);
  }
  timing_.erase(found);
}

/// Counts are written ever more seldom, since they come again and again. A new race cannot wait, as
/// the program may be about to crash of it.
void Journal::write(races::RaceTally& tally, bool isLast) {
  const Nanos now = spool::now();
  if (isLast || tally.hasNewRaces() || now - lastTotals_ > (now - madeAt_) / 20) {
    lastTotals_ = now;
    tally.takeInto(records_);
    for (const auto& [kernel, launches] : std::exchange(kernels_, {})) {
      records_.checkedKernels.push_back(
          {records_.names.intern(kernel.first), kernel.second, launches});
    }
  }
  spool_.write(stacks_.take());
  spool_.write({.facts = {.stoppedAt = isLast ? now : 0}, .records = std::exchange(records_, {})});
  if (isLast) {
    spool_.close();
  }
}

}  // namespace streamscope::watcher
