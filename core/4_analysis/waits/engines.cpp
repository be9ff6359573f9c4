#include "core/4_analysis/waits/engines.h"

#include <algorithm>
#include <limits>

#include "core/1_base/sort.h"
#include "core/3_trace/order/tolerances.h"

namespace streamscope {
namespace {

constexpr std::ptrdiff_t kFew = 8;

}  // namespace

std::vector<EngineLog> EngineLog::of(const Trace& trace) {
  std::vector<EngineLog> logs(engineCount(trace));
  std::vector<std::size_t> counts(logs.size());
  for (const Op op : trace.ops) {
    ++counts[engineNumber(trace, op)];
  }
  for (std::size_t i = 0; i < logs.size(); ++i) {
    logs[i].entries_.reserve(counts[i]);
  }
  for (const OpId id : trace.ops.ids()) {
    const Op op = trace.ops[id];
    logs[engineNumber(trace, op)].entries_.push_back({op.end, op.start, id});
  }
  for (EngineLog& log : logs) {
    std::vector<Entry>& entries = log.entries_;
    sortMostlySorted(entries, {}, &Entry::end);
    log.index_ = decltype(index_)(entries);
    // Backwards, a stretch of work ends where nothing later had started yet.
    Nanos since = std::numeric_limits<Nanos>::max();
    for (std::size_t i = entries.size(), stretchEnd = i; i-- > 0;) {
      since = std::min(since, entries[i].busySince);
      if (i == 0 || entries[i - 1].end + kHandOver < since) {
        while (stretchEnd > i) {
          entries[--stretchEnd].busySince = since;
        }
      }
    }
  }
  return logs;
}

std::span<const EngineLog::Entry> EngineLog::endedBy(Nanos time) const {
  const auto end = index_.firstAfter(entries_, time);
  return {end - std::min(kFew, end - entries_.begin()), end};
}

std::span<const EngineLog::Entry> EngineLog::endedAfter(Nanos time) const {
  const auto first = index_.firstAfter(entries_, time);
  return {first, first + std::min(kFew, entries_.end() - first)};
}

}  // namespace streamscope
