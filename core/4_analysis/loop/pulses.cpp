#include "core/4_analysis/loop/pulses.h"

#include <algorithm>
#include <unordered_map>

#include "core/1_base/percentile.h"

namespace streamscope::loops {
namespace {

constexpr std::size_t kFewestPasses = 3;

/// Pairs are needed where every name comes several times in a pass. They are taken within a thread,
/// as threads interleave by chance.
std::vector<Pulse> repeatedNamesAndPairs(const Trace& trace, const std::vector<Beat>& beats) {
  constexpr std::uint32_t kNone = ~0U;
  std::vector<std::uint32_t> counts(2 * trace.strings.size() + 2);
  for (const Beat& beat : beats) {
    ++counts[beat.token()];
  }
  std::unordered_map<std::uint64_t, std::size_t> places;
  std::vector<Pulse> pulses;
  const auto add = [&](std::uint64_t before, std::uint32_t token, std::uint32_t at) {
    const auto [place, isNew] = places.try_emplace(before << 32U | token, pulses.size());
    (isNew ? pulses.emplace_back() : pulses[place->second]).beats.push_back(at);
  };
  std::vector<std::uint32_t> previous(trace.threads.size() + 1, kNone);
  for (std::uint32_t at = 0; at < beats.size(); ++at) {
    const Beat& beat = beats[at];
    const std::uint32_t token = counts[beat.token()] >= kFewestPasses ? beat.token() : kNone;
    const std::uint32_t before =
        std::exchange(previous[beat.call ? trace.calls[beat.call].thread.value() : 0], token);
    if (token != kNone) {
      add(kNone, token, at);
    }
    if (token != kNone && before != kNone && before != token) {
      add(before, token, at);
    }
  }
  std::erase_if(pulses, [](const Pulse& pulse) { return pulse.count() < kFewestPasses; });
  return pulses;
}

void measure(Pulse& pulse, const std::vector<Beat>& beats) {
  // The medians are those of a sample, whose stride has no factor in common with usual periods.
  constexpr std::size_t kStride = 97;
  const std::vector<std::uint32_t>& at = pulse.beats;
  const std::size_t stride = at.size() > kStride * kStride ? kStride : 1;
  std::vector<std::uint32_t> periods;
  std::vector<Nanos> lengths;
  for (std::size_t i = 1; i < at.size(); i += stride) {
    periods.push_back(at[i] - at[i - 1]);
    lengths.push_back(beats[at[i]].end - beats[at[i - 1]].end);
  }
  pulse.period = median(std::move(periods));
  pulse.length = std::max<Nanos>(median(std::move(lengths)), 0);

  std::size_t even = 0;
  for (std::size_t i = 1; i < at.size(); ++i) {
    const std::uint64_t period = at[i] - at[i - 1];
    const auto [shorter, longer] = std::minmax({period, std::uint64_t{pulse.period}});
    even += 5 * longer <= 6 * shorter ? 1 : 0;
    if (longer <= 2 * shorter) {
      pulse.ops += beats[at[i]].ops - beats[at[i - 1]].ops;
      pulse.time += static_cast<double>(pulse.length);
      pulse.kernelTime +=
          static_cast<double>(beats[at[i]].kernelTime - beats[at[i - 1]].kernelTime);
    }
  }
  pulse.evenness = static_cast<double>(even) / static_cast<double>(at.size() - 1);
}

/// Whether `pulse` covers most of what `main` does.
bool isOfNest(const Pulse& pulse, const Pulse& main) {
  const std::int64_t shared = std::int64_t{std::min(pulse.beats.back(), main.beats.back())} -
                              std::max(pulse.beats.front(), main.beats.front());
  return 5 * pulse.ops >= 3 * main.ops && 2 * shared >= main.beats.back() - main.beats.front();
}

}  // namespace

std::vector<Pulse> levelsOfMainNest(const Trace& trace, const std::vector<Beat>& beats) {
  std::vector<Pulse> pulses = repeatedNamesAndPairs(trace, beats);
  if (pulses.empty()) {
    return {};
  }
  for (Pulse& pulse : pulses) {
    measure(pulse, beats);
  }
  // Setting up has loops too, but they seldom have much of the kernels' time.
  const Pulse main = std::ranges::max(pulses, {}, [](const Pulse& pulse) {
    return static_cast<double>(pulse.ops + 1) * pulse.time * (pulse.kernelTime + pulse.time / 100);
  });
  std::erase_if(pulses, [&](const Pulse& pulse) { return !isOfNest(pulse, main); });
  std::ranges::stable_sort(pulses, std::greater(), &Pulse::count);

  // Pulses with nearly the same count are of one level, for which the most regular stands.
  std::vector<Pulse> levels;
  for (auto first = pulses.begin(); first != pulses.end();) {
    const auto end = std::find_if(first, pulses.end(), [most = first->count()](const Pulse& each) {
      return 4 * each.count() < 3 * most;
    });
    levels.push_back(std::move(*std::ranges::max_element(first, end, {}, [](const Pulse& each) {
      return static_cast<double>(each.ops + 1) * (1 + each.evenness);
    })));
    first = end;
  }
  return levels;
}

}  // namespace streamscope::loops
