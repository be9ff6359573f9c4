#include "core/4_analysis/figures/timers.h"

#include <algorithm>
#include <cmath>
#include <map>

#include <fmt/core.h>

namespace streamscope {

std::optional<double> TimerTotal::gbPerSecond() const {
  return bytes > 0 && elapsed > 0 ? std::optional(bytes / static_cast<double>(elapsed))
                                  : std::nullopt;
}

std::optional<double> TimerTotal::nanosPerItem() const {
  return items > 0 ? std::optional(static_cast<double>(elapsed) / items) : std::nullopt;
}

std::vector<TimerTotal> timerTotals(const Trace& trace) {
  std::vector<Timer> passes(trace.timers.begin(), trace.timers.end());
  std::ranges::stable_sort(passes, {},
                           [](const Timer& pass) { return std::pair(pass.start, pass.step); });

  std::vector<TimerTotal> totals;
  std::map<StringId, std::size_t> byName;
  for (const Timer& pass : passes) {
    const auto [entry, isNew] = byName.try_emplace(pass.name, totals.size());
    if (isNew) {
      totals.push_back({std::string(trace.strings[pass.name])});
    }
    TimerTotal& total = totals[entry->second];
    ++total.passes;
    total.elapsed += pass.end - pass.start;
    total.bytes += static_cast<double>(pass.bytes);
    total.items += static_cast<double>(pass.items);
  }
  return totals;
}

std::string describeTimer(const TimerTotal& timer) {
  std::string text = formatDuration(timer.elapsed);
  if (timer.passes > 1) {
    text += fmt::format(" in {} passes", timer.passes);
  }
  if (const auto rate = timer.gbPerSecond()) {
    text += " · " + formatRate(*rate);
  }
  if (const auto each = timer.nanosPerItem()) {
    text += fmt::format(" · {} an item", formatDuration(std::llround(*each)));
  }
  return text;
}

}  // namespace streamscope
