#include "core/3_trace/excerpt.h"

#include <algorithm>
#include <set>

#include <fmt/core.h>

#include "core/1_base/overloaded.h"
#include "core/1_base/text.h"

namespace streamscope {
namespace {

/// Which rows of a table stay, and then their new ids.
template <class Row>
class Choice {
 public:
  using Id = Index<Row>;

  explicit Choice(const Table<Row>& table) : table_(table), ids_(table.size()) {}

  void keep(Id id) {
    if (id) {
      ids_[id.value()] = Id(0);
    }
  }
  void keepTouching(TimeRange range) {
    for (const Id id : table_.ids()) {
      keep(range.touches({table_[id].start, table_[id].end}) ? id : Id());
    }
  }
  [[nodiscard]] Id operator[](Id id) const { return id ? ids_[id.value()] : id; }

  void forEachKept(const auto& visit) const {
    for (const Id id : table_.ids()) {
      if ((*this)[id]) {
        visit(table_[id]);
      }
    }
  }
  void copy(Table<Row>& to, const auto& adjust) {
    for (const Id id : table_.ids()) {
      if ((*this)[id]) {
        Row row = table_[id];
        adjust(row);
        ids_[id.value()] = to.add(row);
      }
    }
  }
  std::vector<Id> take() { return std::move(ids_); }

 private:
  const Table<Row>& table_;
  std::vector<Id> ids_;
};

/// Warnings give names in quotes.
TraceInfo infoOfExcerpt(TraceInfo info, TimeRange range) {
  const auto mayName = [](const std::string& warning) { return contains(warning, "'"); };
  std::erase_if(info.warnings, mayName);
  if (std::erase_if(info.losses, mayName) > 0) {
    info.addLoss("the trace of which this is an excerpt is incomplete");
  }
  info.scenario.text.clear();
  info.runWallTimes.clear();
  info.warnings.push_back(fmt::format("this is an excerpt, with only the work from {} to {}",
                                      formatDuration(range.start), formatDuration(range.end)));
  return info;
}

class Cutter {
 public:
  explicit Cutter(const Trace& trace) : whole_(trace) {}

  Excerpt cut(TimeRange range) {
    calls_.keepTouching(range);
    ops_.keepTouching(range);
    overheads_.keepTouching(range);
    timers_.keepTouching(range);
    ranges_.keepTouching(range);
    ops_.forEachKept([this](const Op& op) {
      calls_.keep(op.call);
      streams_.keep(op.stream);
    });
    chooseMarks();
    chooseOwners();

    part_.info = infoOfExcerpt(whole_.info, range);
    part_.graphEdges = whole_.graphEdges;
    const auto adjust = [this](auto& row) { renumber(row); };
    for (const DeviceId id : whole_.devices.ids()) {
      Device device = whole_.devices[id];
      renumber(device);
      part_.devices.add(device);
    }
    processes_.copy(part_.processes, adjust);
    threads_.copy(part_.threads, adjust);
    streams_.copy(part_.streams, adjust);
    calls_.copy(part_.calls, adjust);
    ops_.copy(part_.ops, adjust);
    marks_.copy(part_.marks, [this](Mark& mark) {
      mark.basis = mark.record && !marks_[mark.record] ? Basis::Missing : mark.basis;
      renumber(mark);
    });
    overheads_.copy(part_.overheads, adjust);
    timers_.copy(part_.timers, adjust);
    ranges_.copy(part_.ranges, adjust);
    return {std::move(part_), ops_.take(), calls_.take()};
  }

 private:
  /// An earlier record stays if it can follow work that does.
  void chooseMarks() {
    for (const MarkId id : whole_.marks.ids()) {
      const Mark mark = whole_.marks[id];
      marks_.keep(calls_[mark.call] ? id : MarkId());
      if (marks_[id] && mark.record && streams_[whole_.marks[mark.record].stream]) {
        marks_.keep(mark.record);
      }
    }
    marks_.forEachKept([this](const Mark& mark) {
      calls_.keep(mark.call);
      streams_.keep(mark.stream);
    });
  }

  void chooseOwners() {
    const auto keepOwners = [this](const auto& row) {
      threads_.keep(row.thread);
      streams_.keep(row.stream);
    };
    calls_.forEachKept(keepOwners);
    ranges_.forEachKept(keepOwners);
    std::set<std::uint32_t> numbers;
    const auto noteProcess = [&](const auto& row) { numbers.insert(row.process); };
    threads_.forEachKept(noteProcess);
    streams_.forEachKept(noteProcess);
    for (const ProcessId id : whole_.processes.ids()) {
      const bool stays =
          numbers.empty() ? id == ProcessId(0) : numbers.contains(whole_.processes[id].process);
      processes_.keep(stays ? id : ProcessId());
    }
  }

  void renumber(auto& row) {
    const Overloaded adjust{[this](StringId& id) { id = part_.strings.intern(whole_.strings[id]); },
                            [this](ThreadId& id) { id = threads_[id]; },
                            [this](StreamId& id) { id = streams_[id]; },
                            [this](CallId& id) { id = calls_[id]; },
                            [this](MarkId& id) { id = marks_[id]; },
                            [](auto& /*value*/) {}};
    forEachField(row, [&](std::string_view /*name*/, auto& cell) { adjust(cell); });
  }

  const Trace& whole_;
  Trace part_;
  Choice<Process> processes_{whole_.processes};
  Choice<Thread> threads_{whole_.threads};
  Choice<Stream> streams_{whole_.streams};
  Choice<Call> calls_{whole_.calls};
  Choice<Op> ops_{whole_.ops};
  Choice<Mark> marks_{whole_.marks};
  Choice<Overhead> overheads_{whole_.overheads};
  Choice<Timer> timers_{whole_.timers};
  Choice<Range> ranges_{whole_.ranges};
};

}  // namespace

Excerpt excerpt(const Trace& trace, TimeRange range) {
  return Cutter(trace).cut(range);
}

}  // namespace streamscope
