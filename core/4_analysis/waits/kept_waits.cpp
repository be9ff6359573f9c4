#include "core/4_analysis/waits/kept_waits.h"

#include <algorithm>

#include "core/3_trace/excerpt.h"
#include "core/4_analysis/loop/loop.h"

namespace streamscope {
namespace {

// Each lists the same three things in the same order.
Basis basisOf(Evidence evidence) {
  return static_cast<Basis>(evidence);
}
Evidence evidenceOf(Basis basis) {
  return static_cast<Evidence>(basis);
}

/// Adds the waits of one waiter in the whole trace, unless the excerpt gives the same.
void keep(WaitSpan whole, WaitSpan alone, KeptWait waiter, Excerpt& part) {
  std::vector<Wait> waits;
  for (Wait wait : whole) {
    wait.waiter = waiter.op ? waiter.op.value() : waiter.hostCall.value();
    const bool losesBlocker = wait.blocker && !part.ids[wait.blocker];
    wait.blocker = part.ids[wait.blocker];
    wait.through = losesBlocker ? CallId() : part.ids[wait.through];  // Or it would get the blame.
    if (losesBlocker && waiter.op && wait.isWakeUp()) {               // Which it was not.
      wait.through = part.trace.ops[waiter.op].call;
    }
    waits.push_back(wait);
  }
  if (std::ranges::equal(waits, alone, [](const Wait& a, const Wait& b) {
        return Wait::fields(a) == Wait::fields(b);
      })) {
    return;
  }
  if (waits.empty()) {  // One of no length says that a call has none.
    waits.emplace_back();
  }
  for (const Wait& wait : waits) {
    part.trace.keptWaits.add({wait.time.start, wait.time.end, waiter.op, waiter.hostCall,
                              part.trace.strings.intern(nameOf(wait.cause)), basisOf(wait.evidence),
                              wait.blocker, wait.through});
  }
}

}  // namespace

Trace explainedExcerpt(const Trace& trace, TimeRange range) {
  Excerpt part = excerpt(trace, range);
  const Waits whole = findWaits(trace, Dependencies(trace));
  const Waits alone = findWaits(part.trace, Dependencies(part.trace));
  for (const OpId id : trace.ops.ids()) {
    if (const OpId op = part.ids[id]) {
      keep(whole.of(id), alone.of(op), {.op = op}, part);
    }
  }
  for (const CallId id : trace.calls.ids()) {
    if (const CallId call = part.ids[id]) {
      keep(whole.of(id), alone.of(call), {.hostCall = call}, part);
    }
  }
  if (showsOnlyAnInnerLoop(part.trace, trace)) {
    part.trace.info.warn(WarningKind::WithinLoop,
                         "the excerpt has too few iterations to show the program's loop");
  }
  return std::move(part.trace);
}

KeptWaits::KeptWaits(const Trace& trace) {
  for (const KeptWait kept : trace.keptWaits) {
    (kept.op ? ofOps_ : ofCalls_)
        .push_back({{kept.start, kept.end},
                    kept.op ? kept.op.value() : kept.hostCall.value(),
                    kept.blocker,
                    kept.through,
                    enumFromName<Cause>(trace.strings[kept.cause]).value_or(Cause::Unknown),
                    evidenceOf(kept.basis)});
  }
  std::ranges::stable_sort(ofOps_, {}, &Wait::waiter);
  std::ranges::stable_sort(ofCalls_, {}, &Wait::waiter);
}

void KeptWaits::replace(OpId op, std::vector<Wait>& found) const {
  if (const auto kept = std::ranges::equal_range(ofOps_, op.value(), {}, &Wait::waiter);
      !kept.empty()) {
    found.assign(kept.begin(), kept.end());
  }
}

std::vector<Wait> KeptWaits::ofCalls(std::vector<Wait> found) const {
  if (!ofCalls_.empty()) {
    std::erase_if(found, [this](const Wait& wait) {
      return std::ranges::binary_search(ofCalls_, wait.waiter, {}, &Wait::waiter);
    });
    std::ranges::copy_if(ofCalls_, std::back_inserter(found),
                         [](const Wait& wait) { return wait.time.duration() > 0; });
    std::ranges::stable_sort(found, {}, &Wait::waiter);
  }
  return found;
}

}  // namespace streamscope
