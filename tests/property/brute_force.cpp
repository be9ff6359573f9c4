#include "tests/property/brute_force.h"

#include <array>
#include <bitset>
#include <stdexcept>
#include <vector>

#include "core/4_scenario/program/accesses.h"

namespace streamscope::test {
namespace {

using namespace program;

constexpr std::size_t kMostCalls = 16;
using Calls = std::uint32_t;  ///< A bit for each.

constexpr Calls bit(std::size_t call) {
  return Calls{1} << call;
}

/// A call is entered, may issue work, and returns. Its work starts, and then ends.
struct State {
  Calls entered = 0;
  Calls issued = 0;
  Calls returned = 0;
  Calls sourceRead = 0;
  Calls ended = 0;
  std::array<Calls, kMostCalls> startsAfter{};
  std::array<Calls, kMostCalls> returnsAfter{};
  std::array<Calls, 2> latestRecord{};
  Calls loadingAfter = 0;

  auto operator<=>(const State&) const = default;
};

class Search {
 public:
  Search(const Program& program, bool everyWait)
      : program_(program), everyWait_(everyWait), count_(program.calls.size()) {}

  Possibilities run() {
    visit({});
    for (std::uint32_t b = 0; b < count_; ++b) {
      for (std::uint32_t a = 0; a < count_; ++a) {
        if (a < b && race(a, b)) {
          result_.races.emplace(a, b);
        }
        if (a != b && at(a).isOperation() && at(b).isOperation() &&
            (notYetEnded_[b] & bit(a)) == 0) {
          result_.alwaysBefore.emplace(a, b);
        }
      }
    }
    return result_;
  }

 private:
  [[nodiscard]] const Call& at(std::size_t call) const { return program_.calls[call]; }
  [[nodiscard]] bool hasWork(std::size_t call) const {
    return at(call).stream && !at(call).is<Sync>();
  }
  [[nodiscard]] bool stagesSource(std::size_t call) const {
    return at(call).is<Copy>() && at(call).as<Copy>()->from.memory == Memory::Pageable;
  }
  [[nodiscard]] bool isPlainUpload(std::size_t call) const {
    return stagesSource(call) && at(call).as<Copy>()->plain;
  }

  [[nodiscard]] Calls those(const auto& wanted) const {
    Calls calls = 0;
    for (std::size_t call = 0; call < count_; ++call) {
      calls |= wanted(call) ? bit(call) : 0;
    }
    return calls;
  }

  [[nodiscard]] Calls workBefore(const State& state, Index<Stream> stream,
                                 bool byLegacyRule) const {
    return state.issued & those([&](std::size_t call) {
             if (!hasWork(call)) {
               return false;
             }
             const StreamKind mine = program_[stream].kind;
             const StreamKind theirs = program_[at(call).stream].kind;
             return at(call).stream == stream ||
                    (byLegacyRule && (mine == StreamKind::Legacy || theirs == StreamKind::Legacy) &&
                     mine != StreamKind::NonBlocking && theirs != StreamKind::NonBlocking);
           });
  }

  [[nodiscard]] bool hasReached(const State& state, Index<Flag> flag, std::size_t count) const {
    const Calls signallers = those([&](std::size_t call) {
      return (at(call).is<Signal>() && at(call).as<Signal>()->flag == flag) ||
             (at(call).is<Kernel>() && at(call).as<Kernel>()->signalled == flag);
    });
    return !flag || std::bitset<kMostCalls>(signallers & state.ended).count() >= count;
  }

  [[nodiscard]] Calls allocs() const {
    return those([&](std::size_t call) { return at(call).is<Alloc>(); });
  }
  [[nodiscard]] bool usesDeviceBuffer(std::size_t call) const {
    bool uses = at(call).is<Free>();
    forEachAccess(at(call), program_, [&](const Region& region, Access) {
      uses = uses || region.memory == Memory::Device;
    });
    return uses;
  }

  /// The calls that must have returned before this one is made.
  [[nodiscard]] Calls madeAfter(std::size_t call) const {
    return those([&](std::size_t earlier) {
      const bool sameThread = at(earlier).thread == at(call).thread;
      return earlier < call &&
             (sameThread || at(earlier).thread == kMainThread || at(call).thread == kMainThread);
    });
  }

  Calls recordFor(const State& state, Index<Event> event) {
    result_.unrecordedWait = result_.unrecordedWait || state.latestRecord.at(event.value()) == 0;
    return state.latestRecord.at(event.value());
  }

  [[nodiscard]] bool waitsForItsWork(std::size_t call) const {
    if (const auto* copy = at(call).as<Copy>()) {
      const bool pageable =
          copy->from.memory == Memory::Pageable || copy->to.memory == Memory::Pageable;
      return (copy->plain && !stagesSource(call)) || (everyWait_ && pageable);
    }
    return at(call).is<Kernel>() && program_.settings.launchBlocking;
  }

  void enter(State state, std::size_t call) {
    // A call takes the buffer's address as it is then, however late its work runs.
    result_.useOutsideLife =
        result_.useOutsideLife || (usesDeviceBuffer(call) && (allocs() & ~state.entered) != 0);
    state.entered |= bit(call);
    Calls& returnsAfter = state.returnsAfter.at(call);
    if (const auto* sync = at(call).as<Sync>(); sync != nullptr && sync->event) {
      returnsAfter = recordFor(state, sync->event);
    } else if (sync != nullptr && at(call).stream) {
      returnsAfter = workBefore(state, at(call).stream,
                                everyWait_ && program_[at(call).stream].kind == StreamKind::Legacy);
    } else if (sync != nullptr || (everyWait_ && at(call).is<Free>() && !at(call).stream)) {
      returnsAfter = state.issued;
    } else if (isPlainUpload(call) && !everyWait_) {
      returnsAfter =
          workBefore(state, at(call).stream, true);  // It syncs, stages, and then issues.
    } else if (hasWork(call)) {
      issue(state, call);
    }
    visit(state);
  }

  void issue(State& state, std::size_t call) {
    if (everyWait_ && at(call).is<Kernel>() && at(call).as<Kernel>()->cold) {
      state.loadingAfter = state.issued;
    }
    state.startsAfter.at(call) = workBefore(state, at(call).stream, true) | state.loadingAfter;
    if (const auto* wait = at(call).as<Wait>()) {
      state.startsAfter.at(call) |= recordFor(state, wait->event);
    } else if (const auto* record = at(call).as<Record>()) {
      state.latestRecord.at(record->event.value()) = bit(call);
    }
    state.returnsAfter.at(call) = waitsForItsWork(call) ? bit(call) : 0;
    state.issued |= bit(call);
  }

  /// Access 2n is call n's own, and 2n + 1 its staging of a pageable source.
  void happen(const State& state, std::size_t call, bool staging) {
    for (std::size_t other = 0; other < count_; ++other) {
      Calls& earlier = happenedBefore_.at(2 * call + (staging ? 1 : 0));
      earlier |= (state.ended & bit(other)) != 0 ? bit(2 * other) : 0;
      earlier |= (state.sourceRead & bit(other)) != 0 ? bit(2 * other + 1) : 0;
    }
    const Calls frees = those([&](std::size_t each) { return at(each).is<Free>(); });
    result_.useOutsideLife =
        result_.useOutsideLife || (usesDeviceBuffer(call) && !staging &&
                                   ((allocs() & ~state.ended) != 0 || (frees & state.ended) != 0));
    if (const auto* timer = at(call).as<StopTimer>()) {
      const Calls inside = those([&](std::size_t each) {
        return each > timer->start.value() && each < call && at(each).isOperation();
      });
      result_.timerMissesWork = result_.timerMissesWork || (inside & ~state.ended) != 0;
    }
  }

  bool tryToReturn(State state, std::size_t call) {
    const auto* await = at(call).as<Await>();
    if ((state.returnsAfter.at(call) & ~state.ended) != 0 ||
        (await != nullptr && !hasReached(state, await->flag, await->count))) {
      return false;
    }
    if (isPlainUpload(call) && !everyWait_) {
      happen(state, call, true);
      state.sourceRead |= bit(call);
      issue(state, call);
    } else if (!hasWork(call)) {
      happen(state, call, false);
      state.ended |= bit(call);
    }
    state.returned |= bit(call);
    visit(state);
    return true;
  }

  bool tryToWork(State state, std::size_t call) {
    if (stagesSource(call) && (state.sourceRead & bit(call)) == 0) {
      happen(state, call, true);
      state.sourceRead |= bit(call);
      visit(state);
      return true;
    }
    if ((state.startsAfter.at(call) & ~state.ended) != 0) {
      return false;
    }
    notYetEnded_.at(call) |= ~state.ended;
    if (at(call).is<Kernel>() && !hasReached(state, at(call).as<Kernel>()->awaited, 1)) {
      return false;
    }
    happen(state, call, false);
    state.ended |= bit(call);
    visit(state);
    return true;
  }

  void visit(const State& state) {
    if (!seen_.insert(state).second) {
      return;
    }
    bool moved = false;
    for (std::size_t call = 0; call < count_; ++call) {
      if ((state.entered & bit(call)) == 0 && (madeAfter(call) & ~state.returned) == 0) {
        enter(state, call);
        moved = true;
      } else if ((state.entered & ~state.returned & bit(call)) != 0) {
        moved = tryToReturn(state, call) || moved;
      }
      if ((state.issued & ~state.ended & bit(call)) != 0) {
        moved = tryToWork(state, call) || moved;
      }
    }
    result_.deadlock = result_.deadlock || (!moved && state.returned != bit(count_) - 1);
  }

  /// Two accesses race if they clash, and either can come first.
  [[nodiscard]] bool race(std::size_t a, std::size_t b) const {
    const auto numberOf = [&](std::size_t call, Access access) {
      return 2 * call + (stagesSource(call) && access == Access::Read ? 1 : 0);
    };
    bool found = false;
    forEachAccess(at(a), program_, [&](const Region& one, Access first) {
      forEachAccess(at(b), program_, [&](const Region& other, Access second) {
        const std::size_t x = numberOf(a, first);
        const std::size_t y = numberOf(b, second);
        found = found ||
                ((first == Access::Write || second == Access::Write) && touchSameByte(one, other) &&
                 (happenedBefore_.at(x) & bit(y)) != 0 && (happenedBefore_.at(y) & bit(x)) != 0);
      });
    });
    return found;
  }

  const Program& program_;
  bool everyWait_;
  std::size_t count_;
  std::set<State> seen_;
  std::array<Calls, 2 * kMostCalls> happenedBefore_{};
  std::array<Calls, kMostCalls> notYetEnded_{};  ///< In some order, when each could start.
  Possibilities result_;
};

}  // namespace

Possibilities tryEveryOrder(const Program& program, bool everyWait) {
  if (program.calls.size() > kMostCalls) {
    throw std::length_error("too many calls to try every order");
  }
  return Search(program, everyWait).run();
}

bool touchSameByte(const Region& a, const Region& b) {
  std::set<Bytes> bytes;
  for (const Region& region : {a, b}) {
    for (Bytes byte = 0; byte < region.bytes(); ++byte) {
      bytes.insert(region.offset + byte / region.width * region.pitch + byte % region.width);
    }
  }
  return a.buffer == b.buffer && bytes.size() < a.bytes() + b.bytes();
}

}  // namespace streamscope::test
