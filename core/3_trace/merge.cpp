#include "core/3_trace/merge.h"

#include <algorithm>
#include <limits>
#include <numeric>

#include <fmt/core.h>

#include "core/1_base/error.h"

namespace streamscope {
namespace {

/// Makes the cells of one trace's rows refer to where their targets will be in `whole`.
class Renumber {
 public:
  /// `together` is for processes that ran at once: they keep their numbers, and share GPUs.
  Renumber(const Trace& part, Trace& whole, bool together)
      : part_(part),
        whole_(whole),
        threads_(whole.threads.size()),
        streams_(whole.streams.size()),
        calls_(whole.calls.size()),
        ops_(whole.ops.size()),
        marks_(whole.marks.size()) {
    for (const CallId id : whole.calls.ids()) {
      graphs_ = std::max(graphs_, whole.calls[id].graph);
    }
    for (const ThreadId id : Indices<Thread>(together ? 0 : threads_)) {
      processes_ = std::max(processes_, whole.threads[id].process + 1);
    }
    for (const DeviceId id : part.devices.ids()) {
      Device device = part.devices[id];
      adjust(device.name);
      const DeviceId shared = together ? findDevice(whole, device.ordinal) : DeviceId();
      devices_.push_back(shared ? shared : whole.devices.add(device));
    }
  }

  void appendAll() {
    forEachTable(part_, [&]<class Row>(std::string_view /*name*/, const Table<Row>& from) {
      forEachTable(whole_, [&]<class Other>(std::string_view /*name*/, Table<Other>& to) {
        if constexpr (std::is_same_v<Row, Other> && !std::is_same_v<Row, Device>) {
          append(from, to);
        }
      });
    });
  }

 private:
  template <class Row>
  void append(const Table<Row>& from, Table<Row>& to) {
    for (const auto id : from.ids()) {
      Row row = from[id];
      forEachField(row, [&](std::string_view /*name*/, auto& cell) { adjust(cell); });
      if constexpr (requires { row.graph; }) {
        row.graph += row.graph == 0 ? 0 : graphs_;
      }
      if constexpr (requires { row.process; }) {  // Simulations have none, and machines reuse them.
        row.process += processes_;
      }
      to.add(row);
    }
  }

  template <class Target>
  static void shift(Index<Target>& id, std::size_t by) {
    id = id ? Index<Target>(id.value() + by) : id;
  }
  void adjust(StringId& id) { id = whole_.strings.intern(part_.strings[id]); }
  void adjust(DeviceId& id) const { id = id ? devices_[id.value()] : id; }
  void adjust(ThreadId& id) const { shift(id, threads_); }
  void adjust(StreamId& id) const { shift(id, streams_); }
  void adjust(CallId& id) const { shift(id, calls_); }
  void adjust(OpId& id) const { shift(id, ops_); }
  void adjust(MarkId& id) const { shift(id, marks_); }
  static void adjust(StepId& id) { id = {}; }
  static void adjust(CallPosition& id) { id = {}; }
  static void adjust(auto& /*value*/) {}

  const Trace& part_;
  Trace& whole_;
  std::vector<DeviceId> devices_;
  std::size_t threads_;
  std::size_t streams_;
  std::size_t calls_;
  std::size_t ops_;
  std::size_t marks_;
  std::uint32_t graphs_ = 0;
  std::uint32_t processes_ = 0;
};

/// Sorts the rows by their keys, keeping the order of equal ones. Returns each row's new id.
template <class Row, class Key>
std::vector<Index<Row>> sortRows(Table<Row>& table, const std::vector<Key>& keys) {
  std::vector<std::uint32_t> order(table.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](std::uint32_t row) { return keys[row]; });
  std::vector<Index<Row>> newIds(table.size());
  Table<Row> sorted;
  for (const std::uint32_t row : order) {
    newIds[row] = sorted.add(table[Index<Row>(row)]);
  }
  table = std::move(sorted);
  return newIds;
}

template <auto Member, class Row, class Id>
void repoint(Table<Row>& table, const std::vector<Id>& newIds) {
  for (const Index<Row> id : table.ids()) {
    if (const Id old = table[id].*Member) {
      table.template set<Member>(id, newIds[old.value()]);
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

void addNew(std::vector<std::string>& to, const std::vector<std::string>& texts) {
  for (const std::string& text : texts) {
    if (std::ranges::count(to, text) == 0) {
      to.push_back(text);
    }
  }
}

}  // namespace

Trace interleave(std::vector<Trace> processes) {
  if (processes.size() == 1) {
    return std::move(processes.front());
  }
  Trace whole;
  std::vector<Nanos> callTimes;
  std::vector<Nanos> opTimes;
  std::vector<Nanos> markTimes;
  for (Trace& part : processes) {
    for (const CallId id : part.calls.ids()) {
      callTimes.push_back(part.calls[id].start);
    }
    addIssueTimes(part, part.ops, opTimes);
    addIssueTimes(part, part.marks, markTimes);
    Renumber(part, whole, true).appendAll();
    part = {};
  }
  const std::vector<CallId> calls = sortRows(whole.calls, callTimes);
  sortRows(whole.ops, opTimes);
  repoint<&Mark::record>(whole.marks, sortRows(whole.marks, markTimes));
  repoint<&Op::call>(whole.ops, calls);
  repoint<&Mark::call>(whole.marks, calls);
  repoint<&Overhead::call>(whole.overheads, calls);
  repoint<&Range::call>(whole.ranges, calls);
  return whole;
}

Trace merge(std::span<const Trace> traces) {
  Trace whole;
  whole.info.title = fmt::format("{} traces, each from its own start", traces.size());
  for (const Trace& part : traces) {
    const bool simulated = part.info.source == SourceKind::Simulated;
    if (&part != traces.data() && simulated != (whole.info.source == SourceKind::Simulated)) {
      throw Error(Fault::BadInput,
                  "simulated and measured traces cannot be taken as one; 'streamscope compare' "
                  "sets them side by side");
    }
    whole.info.source = std::max(whole.info.source, part.info.source);
    addNew(whole.info.warnings, part.info.warnings);
    addNew(whole.info.losses, part.info.losses);
    Renumber(part, whole, false).appendAll();
  }
  return whole;
}

}  // namespace streamscope
