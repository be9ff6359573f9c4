#include "core/4_analysis/waits/sentences.h"

#include <algorithm>
#include <ranges>

#include <fmt/core.h>

#include "core/3_trace/names.h"
#include "core/3_trace/ranks.h"
#include "core/4_analysis/waits/engines.h"

namespace streamscope {
namespace {

/// `pattern` has "@" where the subject goes.
Sentence fill(const Trace& trace, const Wait& wait, std::string_view pattern) {
  const std::size_t at = pattern.rfind('@');
  Sentence sentence{formatDuration(wait.time.duration()) + " " +
                    std::string(pattern.substr(0, at))};
  if (at == std::string_view::npos) {
    return sentence;
  }
  sentence.after = pattern.substr(at + 1);
  if (wait.blocker) {
    sentence.subject = shortLabelOf(trace, wait.blocker);
  } else if (wait.through) {
    sentence.subject = trace.strings[trace.calls[wait.through].name];
  } else {
    sentence.before += "earlier work";
  }
  return sentence;
}

/// Marks are in the order of their calls.
std::string_view eventOf(const Trace& trace, CallId call) {
  const auto rows = std::views::iota(0U, static_cast<std::uint32_t>(trace.marks.size()));
  const auto callOf = [&](std::uint32_t row) { return trace.marks[MarkId(row)].call; };
  const auto row = std::ranges::lower_bound(rows, call, {}, callOf);
  const bool found = row != rows.end() && callOf(*row) == call &&
                     trace.marks[MarkId(*row)].graphNode == 0;  // A graph can have many.
  return found ? trace.strings[trace.marks[MarkId(*row)].event] : "";
}

std::string_view whichEngine(Engine engine) {
  if (engine == Engine::Upload) {
    return "the host-to-device";
  }
  return engine == Engine::Download ? "the device-to-host" : "a";
}

std::string patternOfMigration(Migration migration) {
  return migration == Migration::Prefetch
             ? "or more: the driver made this copy for a prefetch."
             : "or more: the driver made this copy when managed memory was touched.";
}

std::string patternOfCopyEngine(const Trace& trace, const Op& op, const Wait& wait) {
  const bool isItsOwn = !wait.blocker || engineOf(trace.ops[wait.blocker]) == engineOf(op);
  return fmt::format("for {} copy engine, which was running @.",
                     isItsOwn ? whichEngine(engineOf(op)) : "a");
}

std::string patternOfSms(const Trace& trace, const Op& op) {
  const std::uint32_t own = trace.streams[op.stream].multiprocessors;
  return fmt::format(
      "for room {}on the {}, which @ had taken.",
      op.placedTogether == 0 ? "" : fmt::format("for {} blocks at once ", op.placedTogether),
      own == 0 ? "SMs" : fmt::format("{} SMs of its green context", own));
}

std::string patternOfCallbackThread(const Wait& wait) {
  if (wait.isWakeUp()) {
    return "for the callback thread to wake up.";
  }
  return wait.blocker ? "for the one thread that runs all callbacks, which was running @."
                      : "for the one thread that runs all callbacks.";
}

std::string ownerOf(const Trace& trace, OpId id) {
  return fmt::format("rank {}", StreamRanks(trace)[trace.ops[id].stream].value());
}

std::string patternOfModuleLoad(const Op& op, const Wait& wait) {
  return wait.blocker ? "for a kernel to be loaded at its first use. That waits for all earlier "
                        "work, and the last was @."
                      : fmt::format("while CUDA loaded {} at its first use.",
                                    op.kind == OpKind::Kernel ? "it" : "a kernel");
}

std::string patternOf(const Trace& trace, const Op& op, const Wait& wait) {
  if (op.migration != Migration::None) {
    return patternOfMigration(op.migration);
  }
  if (isWithinStream(wait.cause) && wait.time.start >= op.start && wait.time.end > op.start) {
    return "after it had started, for @ to end: it is a dependent launch.";
  }
  switch (wait.cause) {
    case Cause::Launch:
      return wait.evidence != Evidence::Rule && op.from == Memory::Pageable
                 ? "while the host copied its first piece from pageable memory to a pinned buffer."
                 : "to get from the host to the GPU.";
    case Cause::StreamOrder:
      return "for @, which is before it in its stream.";
    case Cause::EventWait: {
      const std::string_view event = eventOf(trace, wait.through);
      return fmt::format("for {}, which was recorded after @.",
                         event.empty() ? "an event" : fmt::format("the event '{}'", event));
    }
    case Cause::DefaultStream:
      return trace.streams[op.stream].kind == StreamKind::Legacy
                 ? "for @: the legacy default stream waits for all earlier work in blocking "
                   "streams."
                 : "for @: a blocking stream waits for all earlier work in the legacy default "
                   "stream.";
    case Cause::GraphEdge:
      return "for @, which is before it in the graph.";
    case Cause::CopyEngine:
      return patternOfCopyEngine(trace, op, wait);
    case Cause::SmResources:
      return patternOfSms(trace, op);
    case Cause::KernelLimit:
      return "until @ ended, as the GPU was running as many kernels at once as it can.";
    case Cause::HardwareQueue:
      return wait.through
                 ? "in a hardware queue, behind an entry of another stream that was waiting for @."
                 : "in a hardware queue, behind @ of another stream, which had to wait itself.";
    case Cause::CallbackThread:
      return patternOfCallbackThread(wait);
    case Cause::ModuleLoad:
      return patternOfModuleLoad(op, wait);
    case Cause::PageFault:
      return wait.time.start >= op.start ? "after it had started, for pages of managed memory."
                                         : "while the driver served another kernel's page faults.";
    case Cause::OtherProcess:
      return "for the GPU, which takes turns between processes, and was running @ for another.";
    case Cause::OtherRank:
      return fmt::format("after it had started, for {} to enter the {}.",
                         wait.blocker ? ownerOf(trace, wait.blocker) : "another rank",
                         titleOf(op.collective));
    case Cause::ValueWait:
      return wait.blocker ? "for a value in memory, which was written after @."
                          : "for a value in memory, as @ had told its stream to.";
    default:
      return op.call ? "for something that the trace does not show."
                     : "or more: the trace does not show when it was issued.";
  }
}

std::string_view patternOfCall(const Wait& wait) {
  switch (wait.cause) {
    case Cause::Sync:
      return "for @ to end.";
    case Cause::BlockingCopy:
      return "for @ to end, as the call without Async does.";
    case Cause::PageableCopy:
      return wait.blocker
                 ? "for @: the calling thread moves pageable memory through a pinned buffer."
                 : "to copy pageable memory to a pinned buffer.";
    case Cause::ImplicitSync:
      return "for the whole GPU to go idle. The last to end was @.";
    case Cause::LaunchBlocking:
      return "for @ to end, as launches do under CUDA_LAUNCH_BLOCKING.";
    case Cause::LaunchQueueFull:
      return wait.blocker ? "for room in a full launch queue, until @ ended."
                          : "for room in a full launch queue.";
    case Cause::ModuleLoad:
      return "while CUDA loaded a kernel at its first use.";
    case Cause::OtherThread:
      return "for another thread, whose last call was @.";
    case Cause::Flag:
      return "for a flag, which @ sets.";
    default:
      return "for something that the trace does not show.";
  }
}

}  // namespace

std::string_view titleOf(Cause cause) {
  constexpr auto kTitles = makeNames(
      "launch", "stream order", "event", "default stream", "graph edge", "copy engine",
      "room on the SMs", "kernel limit", "hardware queue", "callback thread", "lazy loading",
      "page faults", "another process", "value in memory", "unknown", "sync", "blocking copy",
      "pageable copy", "hidden sync", "blocking launch", "full launch queue", "another thread",
      "flag", "another rank", "the final operation");
  static_assert(kTitles.size() == kEnumNames<Cause>.size());
  return kTitles.at(static_cast<std::size_t>(cause));
}

Sentence describeWaitOfOp(const Trace& trace, const Wait& wait) {
  const Op op = trace.ops[OpId(wait.waiter)];
  Sentence sentence = fill(trace, wait, patternOf(trace, op, wait));
  if (wait.blocker && sentence.subject == shortLabelOf(trace, OpId(wait.waiter))) {
    const StreamId stream = trace.ops[wait.blocker].stream;
    sentence.before += stream == op.stream ? "an earlier " : "the ";
    sentence.after.insert(
        0, stream == op.stream ? "" : " on " + std::string(trace.streamName(stream)));
  }
  return sentence;
}

Sentence describeWaitOfCall(const Trace& trace, const Wait& wait) {
  return fill(trace, wait, patternOfCall(wait));
}

}  // namespace streamscope
