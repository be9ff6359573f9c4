#include "core/analysis/kernel_totals.h"

#include <algorithm>

namespace streamscope {

std::vector<KernelTotal> kernelTotals(const Trace& trace) {
  std::vector<KernelTotal> totals;
  std::vector<Index<KernelTotal>> byName(trace.strings.size() + 1);  // The last is for no name.
  Nanos all = 0;
  for (const OpId id : trace.ops.ids()) {
    const Op op = trace.ops[id];
    const Nanos time = op.end - op.start;
    Index<KernelTotal>& place = op.label ? byName[op.label.value()] : byName.back();
    if (!place) {
      place = Index<KernelTotal>(totals.size());
      totals.push_back({.longest = id, .least = time});
    }
    KernelTotal& total = totals[place.value()];
    ++total.count;
    total.total += time;
    total.longest = time > total.most ? id : total.longest;
    total.least = std::min(total.least, time);
    total.most = std::max(total.most, time);
    all += time;
  }
  for (KernelTotal& total : totals) {
    total.percent = percentOf(total.total, all);
  }
  std::ranges::stable_sort(totals, std::greater(), &KernelTotal::total);
  return totals;
}

}  // namespace streamscope
