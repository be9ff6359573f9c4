// The words for a race.

#include <algorithm>

#include <fmt/core.h>

#include "core/4_scenario/check/problem_list.h"

namespace streamscope::check {
namespace {

using namespace program;

std::string_view verb(Access access) {
  return access == Access::Read ? "reads" : "writes";
}

std::string sharedBytes(const Region& a, const Region& b, const Buffer& buffer) {
  const Bytes first = std::max(a.offset, b.offset);
  const Bytes end = std::min(a.end(), b.end());
  if (a.rows > 1 || b.rows > 1) {
    return fmt::format("some rows of '{}'", buffer.name);
  }
  return end - first == buffer.size
             ? fmt::format("'{}'", buffer.name)
             : fmt::format("bytes {} to {} of '{}'", first, end - 1, buffer.name);
}

/// What makes a race with this call a surprise.
std::string_view catchOf(const program::Call& call) {
  const Copy* const copy = call.as<Copy>();
  if (copy != nullptr && copy->from.memory == Memory::Pageable) {
    return copy->plain
               ? " A synchronous copy from pageable memory can return before its data has arrived."
               : " An async copy can read a pageable source at any time from the call until it "
                 "runs.";
  }
  if (copy != nullptr && copy->to.memory == Memory::Pageable && !copy->plain) {
    return " An async copy to pageable memory often blocks the host, but CUDA does not promise it.";
  }
  const bool plain = copy != nullptr ? copy->plain && !isHostMemory(copy->to.memory) &&
                                           !isHostMemory(copy->from.memory)
                                     : call.is<Memset>() && call.as<Memset>()->plain &&
                                           !isHostMemory(call.as<Memset>()->to.memory);
  return plain ? " On the device, even the plain call returns before it has finished." : "";
}

/// The latest call before `position` that allocates or frees a cached block; none if there is none.
CallPosition lastChangeOf(Index<Buffer> block, CacheCall::Kind kind, CallPosition position,
                          const Program& program) {
  if (!program[block].isCacheBlock) {
    return {};
  }
  for (std::uint32_t at = position.value(); at-- > 0;) {
    if (const auto* call = program.calls[at].as<CacheCall>();
        call != nullptr && call->block == block && call->kind == kind) {
      return CallPosition(at);
    }
  }
  return {};
}

}  // namespace

const Buffer& ProblemList::bufferOf(const Touch& touch) const {
  const CallPosition alloc =
      lastChangeOf(touch.region.buffer, CacheCall::Kind::Alloc, touch.actor.position, program_);
  return program_[alloc ? program_[alloc].as<CacheCall>()->buffer : touch.region.buffer];
}

bool ProblemList::explainBatch(const Touch& first, const Touch& second, Problem& race) const {
  if (first.actor.position != second.actor.position || !isBatch(program_[first.actor.position])) {
    return false;
  }
  race.message += " The copies of one batch run in any order.";
  race.fix = "Put the two copies in separate batches.";
  return true;
}

/// Nothing else lets work of one stream and one thread overlap.
bool ProblemList::explainSkippedWait(const Touch& first, const Touch& second, Problem& race) {
  const program::Call& later = *second.actor.call;
  if (!later.is<Kernel>() || later.as<Kernel>()->dependence != Dependence::SkipsWait ||
      first.actor.call->thread != later.thread) {
    return false;
  }
  race.skipsGridWait = first.actor.call->stream == later.stream;
  if (race.skipsGridWait) {
    race.message += " A dependent launch starts before the kernel ahead of it has ended.";
    race.fix = fmt::format(
        "Remove 'grid_wait: false' from '{}'. In a real kernel, call cudaGridDependencySynchronize "
        "before it touches that memory.",
        later.label);
  }
  return race.skipsGridWait;
}

bool ProblemList::explainReuse(const Touch& first, const Touch& second, Problem& race) const {
  const Index<Buffer> block = first.region.buffer;
  CallPosition free;
  for (CallPosition at = second.actor.position;
       (at = lastChangeOf(block, CacheCall::Kind::Free, at, program_)) &&
       at > first.actor.position;) {
    free = at;
  }
  if (!free) {
    return false;
  }
  race.message += fmt::format(
      " After {}, the caching allocator gave the block of '{}' to '{}' without waiting for the "
      "GPU.",
      name(actorAt(free)), bufferOf(first).name, bufferOf(second).name);
  const Index<program::Stream> user = program_[first.actor.position].stream;
  if (user == program_[free].as<CacheCall>()->pool) {
    race.fix = ordering(first.actor, second.actor);
  } else {
    race.earlyFree = free;
    race.fix = fmt::format("Put 'record_stream: {{buffer: {}, stream: {}}}' before {}.",
                           bufferOf(first).name, program_[user].name, name(actorAt(free)));
  }
  return true;
}

void ProblemList::race(const Touch& one, const Touch& other) {
  const bool inOrder = std::pair(one.actor.position, one.actor.call) <
                       std::pair(other.actor.position, other.actor.call);
  const Touch& first = inOrder ? one : other;
  const Touch& second = inOrder ? other : one;
  Problem* const race = add(ProblemKind::Race, first.actor, second.actor);
  if (race == nullptr) {
    return;
  }
  race->message =
      fmt::format("{} {} {} {}, and {} {} {} the same memory, with no order between them.",
                  name(first.actor), where(first.actor), verb(first.access),
                  sharedBytes(first.region, second.region, bufferOf(first)), name(second.actor),
                  where(second.actor), verb(second.access));
  if (explainBatch(first, second, *race) || explainSkippedWait(first, second, *race) ||
      explainReuse(first, second, *race)) {
    return;
  }
  const std::string_view firstCatch = catchOf(*first.actor.call);
  const bool readsPageable =
      second.region.memory == Memory::Pageable && second.access == Access::Read;
  race->message += firstCatch.empty() && readsPageable ? catchOf(*second.actor.call) : firstCatch;
  race->fix = ordering(first.actor, second.actor);
}

}  // namespace streamscope::check
