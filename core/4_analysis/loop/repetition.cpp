// Which level of a nest of loops a programmer would call the iteration, and where that begins.

#include <algorithm>
#include <cmath>
#include <ranges>
#include <set>
#include <unordered_map>

#include "core/1_base/percentile.h"
#include "core/1_base/text.h"
#include "core/4_analysis/loop/pulses.h"

namespace streamscope::loops {
namespace {

bool hasAnyOf(std::string_view name, std::initializer_list<std::string_view> words) {
  return std::ranges::any_of(words, [&](auto word) { return containsIgnoringCase(name, word); });
}

/// FSDP gathers each layer's weights with the optimizers' kernel too, but only copies with it.
bool isOfOptimizer(std::string_view kernel) {
  return hasAnyOf(kernel, {"multi_tensor_apply", "adam"}) && !containsIgnoringCase(kernel, "copy");
}

/// Tells kinds of work apart. Libraries choose the kernel for a matrix product by its shape, so all
/// of those are one kind.
class WorkKinds {
 public:
  explicit WorkKinds(const Trace& trace) : trace_(trace), kinds_(trace.strings.size()) {}

  StringId of(const Beat& beat) {
    if (!beat.name || kinds_[beat.name.value()]) {
      return beat.name ? kinds_[beat.name.value()] : StringId();
    }
    const bool isProduct =
        hasAnyOf(trace_.strings[beat.name], {"gemm", "gemv", "nvjet", "cutlass", "splitK"});
    product_ = isProduct && !product_ ? beat.name : product_;
    return kinds_[beat.name.value()] = isProduct ? product_ : beat.name;
  }

 private:
  const Trace& trace_;
  std::vector<StringId> kinds_;
  StringId product_;
};

/// The kinds of work that some passes of a loop have.
struct Mix {
  double kinds = 0;
  std::size_t beats = 0;
  bool hasKernel = false;
  bool hasOptimizer = false;
  bool hasMessage = false;  ///< To or from another rank.
  bool hasCollective = false;

  void noteName(std::string_view name) {
    const CollectiveKind collective = collectiveOfKernel(name);
    hasMessage = hasMessage || isPointToPoint(collective);
    hasCollective = hasCollective || collective != CollectiveKind::None;
    hasOptimizer = hasOptimizer || isOfOptimizer(name);
  }
};

/// What the passes of a loop are made of.
struct Passes {
  Mix usual;
  Mix occasional;  ///< It may be the work of an outer loop.
  /// How many of the occasional kinds come no more than twice in a pass of the outer loop.
  std::uint32_t outerKinds = 0;
  /// Most have kernels from two threads, as a forward and a backward pass do.
  bool changeThread = false;
};

class Nest {
 public:
  Nest(const Trace& trace, const std::vector<Beat>& beats)
      : trace_(trace), beats_(beats), kinds_(trace) {}

  /// Whether the outer loop's pass is the iteration, as a token is for its layers. If not, it only
  /// adds something now and then, as with a checkpoint or an epoch.
  bool isIteration(const Pulse& outer, const Pulse& inner) {
    constexpr Nanos kShortestIteration = 300 * kMicrosecond;
    const auto count = static_cast<double>(outer.count());
    const auto within = std::ranges::upper_bound(inner.beats, outer.beats.back()) -
                        std::ranges::lower_bound(inner.beats, outer.beats.front());
    if (4 * within <= 5 * std::ssize(outer.beats) && inner.evenness < 0.7 &&
        outer.evenness > inner.evenness) {
      return true;  // Both are of one loop, and the inner's other beats are of start-up and exit.
    }
    if (inner.length < kShortestIteration) {
      return count >= 4;
    }
    const auto [usual, occasional, outerKinds, changeThread] = passesOf(inner, outer);
    if (usual.hasOptimizer || occasional.kinds == 0 || outer.evenness < 0.7) {
      return false;
    }
    if (occasional.hasOptimizer || (occasional.beats > usual.beats && occasional.hasKernel)) {
      return true;  // The inner passes are layers, accumulate gradients, or are not alike.
    }
    constexpr std::size_t kMostUnsynchronised = 8;
    if ((usual.hasMessage && occasional.hasKernel) ||
        (occasional.hasCollective && !usual.hasCollective &&
         inner.count() <= kMostUnsynchronised * outer.count())) {
      return true;  // They are micro-batches, or the ranks meet only after several.
    }
    if (2 * beatsAddedBy(outer, inner) < outerKinds) {
      return false;  // Other kernels take the place of the usual ones, as when shapes change.
    }
    if (changeThread) {
      return false;
    }
    // The less the outer loop adds, the more often it must come.
    const double ratio = usual.kinds / occasional.kinds;
    return count >= (occasional.hasKernel ? std::min(4 * ratio, 16.0) : std::min(8 * ratio, 30.0));
  }

  /// The last iteration goes on for as long as it is like the one before, and so shows how far
  /// after a beat of the pulse each iteration ends.
  Cuts cutsOf(const Pulse& pulse) {
    const std::vector<std::uint32_t>& at = pulse.beats;
    const std::uint32_t last = at.back();
    const std::uint32_t before = at.end()[-2];
    std::uint32_t tail = 1;
    while (before + tail < last && last + tail < beats_.size() &&
           kinds_.of(beats_[last + tail]) == kinds_.of(beats_[before + tail])) {
      ++tail;
    }
    const bool isSlice = last + tail == beats_.size() && at.front() + tail != pulse.period &&
                         at.front() < pulse.period;
    tail = isSlice ? beatsToLongestPause(pulse) : tail;

    Cuts cuts;
    if (at.front() + tail >= pulse.period && at.front() + tail - pulse.period < at[1]) {
      cuts.push_back(at.front() + tail - pulse.period);
    }
    for (std::size_t i = 0; i + 1 < at.size(); ++i) {
      cuts.push_back(std::min(at[i] + tail, at[i + 1]));
    }
    if (last + tail <= beats_.size()) {
      cuts.push_back(last + tail);
    }
    return cuts;
  }

  /// Whether the loop has a tenth of at least two of the operations, the kernels' time and the
  /// whole time.
  [[nodiscard]] bool isMain(const Cuts& cuts) const {
    const Beat& first = beats_[cuts.front()];
    const Beat& last = beats_[cuts.back() - 1];
    std::array<Nanos, 2> kernelTime{};  // Outside it, and inside.
    for (const OpId id : trace_.ops.ids()) {
      const Op op = trace_.ops[id];
      kernelTime.at(first.ops <= id.value() && id.value() <= last.ops ? 1 : 0) +=
          op.kind == OpKind::Kernel ? op.end - op.start : 0;
    }
    return median<double>({percentOf(last.ops - first.ops, beats_.back().ops),
                           percentOf(kernelTime[1], kernelTime[0] + kernelTime[1]),
                           percentOf(last.end - first.end, beats_.back().end - beats_[0].end)}) >=
           10;
  }

 private:
  [[nodiscard]] bool isKernel(const Beat& beat) const {
    const OpId op(beat.ops);
    return beat.ops < trace_.ops.size() && trace_.ops[op].call == beat.call &&
           trace_.ops[op].kind == OpKind::Kernel;
  }

  /// Of the inner loop, as far as it is within the outer.
  Passes passesOf(const Pulse& inner, const Pulse& outer) {
    struct Seen {
      std::uint32_t beats = 0;
      std::uint32_t passes = 0;
      std::uint32_t latest = 0;  ///< A beat after the last that had it.
    };
    std::unordered_map<std::uint32_t, Seen> seen;
    std::size_t passes = 0;
    std::size_t changes = 0;
    for (auto pass = std::ranges::lower_bound(inner.beats, outer.beats.front());
         inner.beats.end() - pass > 1 && pass[0] < outer.beats.back(); ++pass, ++passes) {
      std::set<ThreadId> threads;
      for (std::uint32_t at = pass[0]; at < pass[1]; ++at) {
        Seen& kind = seen[kinds_.of(beats_[at]).value()];
        ++kind.beats;
        kind.passes += std::exchange(kind.latest, at + 1) <= pass[0] ? 1 : 0;
        if (beats_[at].call && isKernel(beats_[at])) {
          threads.insert(trace_.calls[beats_[at].call].thread);
        }
      }
      changes += threads.size() > 1 ? 1 : 0;
    }
    Passes result{.changeThread = 2 * changes > passes};
    for (const auto& [name, kind] : seen) {
      if (2 * std::size_t{kind.passes} + 1 >= outer.count()) {
        const bool isUsual = 4 * std::size_t{kind.passes} > 3 * passes;
        result.outerKinds += !isUsual && kind.passes <= 2 * outer.count() ? 1 : 0;
        Mix& mix = isUsual ? result.usual : result.occasional;
        ++mix.kinds;
        mix.beats += kind.beats;
        mix.hasKernel = mix.hasKernel || isKernel(beats_[kind.latest - 1]);
        mix.noteName(trace_.strings[StringId(name)]);
      }
    }
    return result;
  }

  /// How much longer than usual the longest inner pass is, within a typical outer one.
  static std::uint32_t beatsAddedBy(const Pulse& outer, const Pulse& inner) {
    std::vector<std::uint32_t> added(outer.count() + 1);
    auto next = outer.beats.begin();
    for (std::size_t i = 1; i < inner.count(); ++i) {
      next = std::upper_bound(next, outer.beats.end(), inner.beats[i]);
      std::uint32_t& most = added[next - outer.beats.begin()];
      most = std::max(most + inner.period, inner.beats[i] - inner.beats[i - 1]) - inner.period;
    }
    return median(std::move(added));
  }

  /// Where a trace shows neither end of its loop, the best guess is that an iteration begins after
  /// the host's longest pause.
  [[nodiscard]] std::uint32_t beatsToLongestPause(const Pulse& pulse) const {
    const auto pass = pulse.beats.begin() + (std::ssize(pulse.beats) - 1) / 2;
    return std::ranges::max(std::views::iota(1U, pass[1] - pass[0] + 1), {}, [&](auto offset) {
      const Beat& before = beats_[pass[0] + offset - 1];
      const Beat& after = beats_[pass[0] + offset];
      return after.call ? trace_.calls[after.call].start - trace_.calls[before.call].end
                        : trace_.ops[OpId(after.ops)].start - before.end;
    });
  }

  const Trace& trace_;
  const std::vector<Beat>& beats_;
  WorkKinds kinds_;
};

}  // namespace

Cuts cutsByRepetition(const Trace& trace, const std::vector<Beat>& beats) {
  constexpr std::size_t kFewestIterations = 3;
  const std::vector<Pulse> levels = levelsOfMainNest(trace, beats);
  if (levels.empty()) {
    return {};
  }
  Nest nest(trace, beats);
  const Pulse* chosen = &levels.front();
  for (const Pulse& outer : levels | std::views::drop(1)) {
    chosen = nest.isIteration(outer, *chosen) ? &outer : chosen;
  }
  const Cuts cuts = nest.cutsOf(*chosen);
  return cuts.size() > kFewestIterations && nest.isMain(cuts) ? cuts : Cuts();
}

}  // namespace streamscope::loops
