#include "core/4_scenario/check/memory_watch.h"

#include <algorithm>

namespace streamscope::check {
namespace {

using namespace program;

/// A pageable source is staged by the host: within a plain call, or else at any time from the call
/// to the copy's turn.
const Region* sourceReadEarly(const Moment& moment, const Program& program) {
  const Copy* const copy = moment.call.as<Copy>();
  const bool inGraph = &moment.call != &program[moment.position];
  const bool early = copy != nullptr && !inGraph && copy->from.memory == Memory::Pageable &&
                     !isHostMemory(copy->to.memory);
  return early ? &copy->from : nullptr;
}

}  // namespace

MemoryWatch::MemoryWatch(const Program& program, ProblemList& problems)
    : program_(program), problems_(problems), buffers_(program.buffers.size()) {
  for (const CallPosition position : Indices<program::Call>(program.calls.size())) {
    if (const auto* alloc = program[position].as<Alloc>()) {
      CallPosition& first = buffers_[alloc->buffer.value()].firstAlloc;
      first = std::min(first, position);
    } else if (const auto* release = program[position].as<Free>()) {
      buffers_[release->buffer.value()].isEverFreed = true;
    }
  }
  for (BufferState& buffer : buffers_) {
    if (!buffer.firstAlloc) {
      buffer.lives.push_back({.allocated = Epoch()});
    }
  }
}

void MemoryWatch::called(const Moment& moment, Epoch work) {
  if (const auto* alloc = moment.call.as<Alloc>()) {
    BufferState& buffer = buffers_[alloc->buffer.value()];
    if (buffer.lastChange && !buffer.lives.empty() &&
        (program_[buffer.lastChange].is<Alloc>() ||
         !moment.clock.covers(buffer.lastChangeCalled))) {
      problems_.allocWhileAllocated(moment.position, buffer.lastChange, alloc->buffer);
    }
    buffer.lives.push_back({moment.issueNumber, moment.position, moment.clock.moment()});
  }
  if (moment.call.is<Alloc, Free>()) {
    const Index<Buffer> id =
        moment.call.is<Alloc>() ? moment.call.as<Alloc>()->buffer : moment.call.as<Free>()->buffer;
    buffers_[id.value()].lastChange = moment.position;
    buffers_[id.value()].lastChangeCalled = moment.clock.moment();
  }
  if (program_.threads.size() > 1) {
    checkAddressesAreKnown(moment);
  }
  if (!moment.call.stream) {
    worked(moment);  // The host does the work in the call.
  } else if (const Region* source = sourceReadEarly(moment, program_)) {
    touch(*source, Access::Read, moment,
          moment.call.as<Copy>()->plain ? moment.clock.moment() : work);
  }
}

/// A call takes its buffers' addresses as they are then, however late its work runs.
void MemoryWatch::checkAddressesAreKnown(const Moment& moment) {
  const auto require = [&](Index<Buffer> buffer) {
    if (const Life* life = lifeAt(buffer, moment);
        life != nullptr && !moment.clock.covers(life->allocCalled)) {
      problems_.useBeforeAlloc({moment.position, &moment.call}, life->alloc, buffer);
    }
  };
  forEachAccess(moment.call, program_,
                [&](const Region& region, Access /*access*/) { require(region.buffer); });
  if (const auto* release = moment.call.as<Free>()) {
    require(release->buffer);
  }
}

/// A load is only known to be over once the first round is, and a copy of a batch once all are.
void MemoryWatch::started(const Moment& moment) {
  const Epoch end{moment.clock.moment().chain, moment.clock.moment().tick + 1};
  if (const auto* kernel = moment.call.as<Kernel>(); kernel != nullptr && kernel->loads) {
    touch(program_[kernel->loads], Access::Read, moment, end);
  } else if (isBatch(moment.call)) {
    forEachAccess(moment.call, program_,
                  [&](const Region& region, Access access) { touch(region, access, moment, end); });
  }
}

void MemoryWatch::worked(const Moment& moment) {
  const program::Call& call = moment.call;
  if (isBatch(call)) {
    return;
  }
  const Epoch now = moment.clock.moment();
  const bool loads = call.is<Kernel>() && call.as<Kernel>()->loads;
  const Region* const done =
      loads ? &program_[call.as<Kernel>()->loads] : sourceReadEarly(moment, program_);
  forEachAccess(call, program_, [&](const Region& region, Access access) {
    if (&region != done) {
      touch(region, access, moment, now);
    }
  });
  std::visit(Overloaded{[&](const Alloc& alloc) { lifeAt(alloc.buffer, moment)->allocated = now; },
                        [&](const Free& release) { free(release.buffer, moment); },
                        [&](const Register& pin) { use(pin.buffer, moment, now); },
                        [&](const Prefetch& prefetch) { use(prefetch.region.buffer, moment, now); },
                        [](const auto& /*other*/) {}},
             call.action);
}

MemoryWatch::Life* MemoryWatch::lifeAt(Index<Buffer> buffer, const Moment& moment) {
  std::vector<Life>& lives = buffers_[buffer.value()].lives;
  const auto next = std::ranges::upper_bound(lives, moment.issueNumber, {}, &Life::issueNumber);
  return next == lives.begin() ? nullptr : &*std::prev(next);
}

MemoryWatch::Life* MemoryWatch::use(Index<Buffer> buffer, const Moment& moment, Epoch end) {
  const Actor actor{moment.position, &moment.call};
  Life* const life = lifeAt(buffer, moment);
  if (life != nullptr && life->free) {
    problems_.useAfterFree(actor, life->free, buffer);
    return nullptr;
  }
  if (life == nullptr || !life->allocated || !moment.clock.covers(*life->allocated)) {
    problems_.useBeforeAlloc(
        actor, life == nullptr ? buffers_[buffer.value()].firstAlloc : life->alloc, buffer);
    return nullptr;
  }
  if (buffers_[buffer.value()].isEverFreed) {
    auto& last = life->lastUses[end.chain];
    last = end.tick >= last.first ? std::pair(end.tick, actor) : last;
  }
  return life;
}

void MemoryWatch::touch(const Region& region, Access access, const Moment& moment, Epoch end) {
  Life* const life = use(region.buffer, moment, end);
  if (life == nullptr) {
    return;
  }
  const ProblemList::Touch later{{moment.position, &moment.call}, region, access};
  life->accesses.add(
      region, access, later.actor, moment.clock, end,
      [&](const AccessLog::Entry& earlier, Access itsAccess) {
        problems_.race({{earlier.position, earlier.call}, *earlier.region, itsAccess}, later);
      });
}

void MemoryWatch::free(Index<Buffer> buffer, const Moment& moment) {
  Life* const life = use(buffer, moment, moment.clock.moment());
  if (life == nullptr) {
    return;
  }
  for (const auto& [chain, last] : life->lastUses) {
    if (!moment.clock.covers({chain, last.first})) {
      problems_.useAfterFree(last.second, moment.position, buffer);
    }
  }
  *life = {life->issueNumber, life->alloc, life->allocCalled, life->allocated, moment.position};
}

}  // namespace streamscope::check
