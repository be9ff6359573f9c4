#include "core/3_trace/merge.h"

#include <algorithm>
#include <limits>
#include <map>
#include <numeric>
#include <set>

#include <fmt/core.h>

#include "core/1_base/error.h"
#include "core/3_trace/renumbering.h"

namespace streamscope {
namespace {

/// Puts each row of `part` after those that `whole` has.
/// `graphs` is the highest number of a graph so far.
Renumbering appending(const Trace& part, Trace& whole, std::uint32_t& graphs) {
  Renumbering ids(part);
  ids.keepsSteps = false;
  forEachTablePair(
      part, whole, [&]<class Row>(const Table<Row>& /*source*/, const Table<Row>& target) {
        std::ranges::generate(ids.of<Row>(),
                              [next = target.size()]() mutable { return Index<Row>(next++); });
      });
  ids.graphOffset = graphs;
  for (const Call call : part.calls) {
    graphs = std::max(graphs, ids.graphOffset + call.graph);
  }
  return ids;
}

/// Gives the rows of one table of several traces their places in the order of their times. Rows
/// with equal times keep their order.
template <class Row>
class TimeOrder {
 public:
  explicit TimeOrder(const std::vector<Nanos>& times) : places_(times.size()) {
    std::vector<std::uint32_t> order(times.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](std::uint32_t row) { return times[row]; });
    for (std::size_t place = 0; place < order.size(); ++place) {
      places_[order[place]] = Index<Row>(place);
    }
  }

  /// Call it for each trace in turn.
  void place(Renumbering& ids) {
    std::ranges::generate(ids.of<Row>(), [this] { return places_[next_++]; });
  }

 private:
  std::vector<Index<Row>> places_;
  std::size_t next_ = 0;
};

/// A GPU that `whole` has already keeps the description that it has there. `byOrdinal` has those of
/// the part's machine.
void shareDevices(Trace& part, const Trace& whole, std::map<std::uint32_t, DeviceId>& byOrdinal,
                  Renumbering& ids) {
  std::size_t next = whole.devices.size();
  for (const DeviceId id : part.devices.ids()) {
    DeviceId& own = byOrdinal[part.devices[id].ordinal];
    const DeviceId shared = own.value() < whole.devices.size() ? own : DeviceId();
    ids.of<Device>()[id.value()] = own = shared ? shared : DeviceId(next++);
    if (shared) {
      Device known = whole.devices[shared];
      known.name = part.strings.intern(whole.strings[known.name]);
      part.devices.set(id, known);
    }
  }
}

/// When each row's call was made. One with none stays behind the row before it, and ahead of the
/// row after it.
template <class Row>
void addIssueTimes(const Trace& part, const Table<Row>& table, std::vector<Nanos>& times) {
  const std::size_t first = times.size();
  times.resize(first + table.size());
  Nanos next = std::numeric_limits<Nanos>::max();
  for (std::size_t i = table.size(); i-- > 0;) {
    const Row row = table[Index<Row>(i)];
    if (row.call) {
      next = part.calls[row.call].start;
    }
    times[first + i] = next;
    if constexpr (requires { row.start; }) {
      times[first + i] = row.call ? next : std::min(next, row.start);
    }
  }
  for (std::size_t i = first + 1; i < times.size(); ++i) {
    times[i] = std::max(times[i], times[i - 1]);
  }
}

}  // namespace

Trace interleave(std::vector<Trace> processes, std::span<const std::size_t> machines) {
  if (processes.size() == 1) {
    return std::move(processes.front());
  }
  std::vector<Nanos> callTimes;
  std::vector<Nanos> opTimes;
  std::vector<Nanos> markTimes;
  for (const Trace& part : processes) {
    for (const Call call : part.calls) {
      callTimes.push_back(call.start);
    }
    addIssueTimes(part, part.ops, opTimes);
    addIssueTimes(part, part.marks, markTimes);
  }
  TimeOrder<Call> calls(callTimes);
  TimeOrder<Op> ops(opTimes);
  TimeOrder<Mark> marks(markTimes);
  Trace whole;
  std::uint32_t graphs = 0;
  std::set<std::uint32_t> numbers;
  std::map<std::size_t, std::map<std::uint32_t, DeviceId>> devices;
  for (Trace& part : processes) {
    Renumbering ids = appending(part, whole, graphs);
    while (!part.processes.empty() &&
           !numbers.insert(part.processes[ProcessId(0)].process + ids.processOffset).second) {
      ++ids.processOffset;
    }
    shareDevices(part, whole, devices[machines.empty() ? 0 : machines[&part - processes.data()]],
                 ids);
    calls.place(ids);
    ops.place(ids);
    marks.place(ids);
    ids.copyRows(part, whole);
    part = {};
  }
  return whole;
}

Trace merge(std::span<const Trace> traces) {
  Trace whole;
  whole.info.title = fmt::format("{} traces, each from its own start", traces.size());
  std::uint32_t graphs = 0;
  for (const Trace& part : traces) {
    const bool simulated = part.info.source == SourceKind::Simulated;
    if (&part != traces.data() && simulated != (whole.info.source == SourceKind::Simulated)) {
      throw Error(Fault::BadInput,
                  "simulated and measured traces cannot be taken as one; 'streamscope compare' "
                  "sets them side by side");
    }
    whole.info.source = std::max(whole.info.source, part.info.source);
    for (const Warning& warning : part.info.warnings) {
      whole.info.warn(warning.kind, warning.text);
    }
    Renumbering ids = appending(part, whole, graphs);
    for (const Thread thread : whole.threads) {  // Machines reuse the numbers of processes.
      ids.processOffset = std::max(ids.processOffset, thread.process + 1);
    }
    ids.copyRows(part, whole);
  }
  return whole;
}

}  // namespace streamscope
