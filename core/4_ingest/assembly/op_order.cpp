#include "core/4_ingest/assembly/op_order.h"

#include <algorithm>
#include <map>
#include <ranges>

#include "core/1_base/sort.h"

namespace streamscope {
namespace {

void placeCallless(std::vector<PlacedWork>& placed, std::span<const activity::Work> work,
                   const Table<Call>& calls) {
  const auto rows = std::views::iota(0U, static_cast<std::uint32_t>(calls.size()));
  const auto startOf = [&](std::uint32_t row) { return calls[CallId(row)].start; };
  std::ranges::stable_sort(placed, {}, [&](PlacedWork each) { return work[each.work].op.start; });
  std::map<activity::StreamKey, CallId> nextInStream;
  for (PlacedWork& each : std::views::reverse(placed)) {
    CallId& next = nextInStream[work[each.work].stream];
    if (!each.call) {
      const auto later = std::ranges::upper_bound(rows, work[each.work].op.start, {}, startOf);
      each.turn = CallId(later - rows.begin());
    }
    next = std::min(next, each.turn);
    each.turn = each.call ? each.call : next;
  }
}

}  // namespace

std::vector<PlacedWork> inOrderOfIssue(std::span<const activity::Work> work,
                                       std::span<const CallId> callsOfWork,
                                       const Table<Call>& calls) {
  std::vector<PlacedWork> placed(work.size());
  for (std::uint32_t i = 0; i < work.size(); ++i) {
    placed[i] = {callsOfWork[i], callsOfWork[i], i};
  }
  if (std::ranges::count(callsOfWork, CallId()) > 0) {
    placeCallless(placed, work, calls);
  }
  const auto amongEquals = [&](const PlacedWork& each) {
    const activity::Work& own = work[each.work];
    return std::tuple(bool(each.call), each.call ? own.op.graphNode : 0, own.op.start,
                      own.correlation);
  };
  sortMostlySorted(placed, [&](const PlacedWork& a, const PlacedWork& b) {
    return a.turn != b.turn ? a.turn < b.turn : amongEquals(a) < amongEquals(b);
  });
  return placed;
}

}  // namespace streamscope
