#include "core/3_trace/excerpt.h"

#include <algorithm>
#include <functional>
#include <set>

#include <fmt/core.h>

namespace streamscope {
namespace {

TraceInfo infoOfExcerpt(TraceInfo info, TimeRange range) {
  const bool wasComplete = info.isComplete();
  std::erase_if(info.warnings, std::mem_fn(&Warning::mayNameWork));
  if (!wasComplete && info.isComplete()) {
    info.warn(WarningKind::OtherLoss, "the trace of which this is an excerpt is incomplete");
  }
  info.scenario.text.clear();
  info.runWallTimes.clear();
  info.warn(WarningKind::Excerpt,
            fmt::format("this is an excerpt, with only the work from {} to {}",
                        formatDuration(range.start), formatDuration(range.end)));
  return info;
}

/// Chooses the rows that an excerpt keeps.
class RowChooser {
 public:
  explicit RowChooser(const Trace& whole) : whole_(whole), ids_(whole) {}

  Renumbering choose(TimeRange range) {
    const auto touches = [range](const auto& row) { return range.touches({row.start, row.end}); };
    const auto always = [](const auto& /*row*/) { return true; };
    keepIf(whole_.devices, always);
    keepIf(whole_.graphEdges, always);
    keepIf(whole_.calls, touches);
    keepIf(whole_.ops, touches);
    keepIf(whole_.overheads, touches);
    keepIf(whole_.timers, touches);
    keepIf(whole_.ranges, touches);
    keepIf(whole_.samples, touches);
    forEachKept(whole_.ops, [this](const Op& op) {
      keep(op.call);
      keep(op.stream);
    });
    keepIf(whole_.races,
           [this](const Race& race) { return ids_[race.firstOp] && ids_[race.secondOp]; });
    chooseMarks();
    chooseFrames();
    chooseOwners();
    return numbered();
  }

  Renumbering chooseProcess(std::uint32_t process) {
    const auto isOwn = [process](const auto& row) { return row.process == process; };
    const auto ofOwnThread = [this](const auto& row) { return bool(ids_[row.thread]); };
    keepIf(whole_.processes, isOwn);
    keepIf(whole_.threads, isOwn);
    keepIf(whole_.streams, isOwn);
    forEachKept(whole_.streams, [this](const Stream& stream) { keep(stream.device); });
    keepIf(whole_.calls, ofOwnThread);
    keepIf(whole_.samples, ofOwnThread);
    keepIf(whole_.ops, [this](const Op& op) { return bool(ids_[op.stream]); });
    keepIf(whole_.marks, [this](const Mark& mark) { return bool(ids_[mark.call]); });
    keepIf(whole_.ranges,
           [this](const Range& range) { return ids_[range.thread] || ids_[range.stream]; });
    keepIf(whole_.overheads, [&](const Overhead& overhead) {
      return overhead.call ? bool(ids_[overhead.call])
                           : isOwn(whole_.processes[ProcessId(0)]);  // It could be anyone's.
    });
    keepIf(whole_.keptWaits,
           [this](const KeptWait& wait) { return ids_[wait.op] || ids_[wait.hostCall]; });
    keepIf(whole_.races, [this](const Race& race) { return bool(ids_[race.firstStream]); });
    std::set<std::uint32_t> graphs;
    forEachKept(whole_.calls, [&](const Call& call) { graphs.insert(call.graph); });
    keepIf(whole_.graphEdges, [&](const GraphEdge& edge) { return graphs.contains(edge.graph); });
    chooseFrames();
    return numbered();
  }

 private:
  Renumbering numbered() {
    keepIf(whole_.collectives, [this](const Collective& each) { return bool(ids_[each.op]); });
    forEachTable(whole_, [this]<class Row>(std::string_view /*name*/, const Table<Row>& /*table*/) {
      std::size_t kept = 0;
      for (Index<Row>& id : ids_.of<Row>()) {
        id = id ? Index<Row>(kept++) : id;
      }
    });
    return std::move(ids_);
  }

  template <class Row>
  void keep(Index<Row> id) {
    if (id) {
      ids_.of<Row>()[id.value()] = id;
    }
  }

  template <class Row>
  void keepIf(const Table<Row>& table, const auto& isWanted) {
    for (const Index<Row> id : table.ids()) {
      keep(isWanted(table[id]) ? id : Index<Row>());
    }
  }

  template <class Row>
  void forEachKept(const Table<Row>& table, const auto& visit) {
    for (const Index<Row> id : table.ids()) {
      if (ids_[id]) {
        visit(table[id]);
      }
    }
  }

  /// An earlier record stays if it can follow work that stays.
  void chooseMarks() {
    keepIf(whole_.marks, [this](const Mark& mark) { return bool(ids_[mark.call]); });
    forEachKept(whole_.marks, [this](const Mark& mark) {
      keep(mark.record && ids_[whole_.marks[mark.record].stream] ? mark.record : MarkId());
    });
    forEachKept(whole_.marks, [this](const Mark& mark) {
      keep(mark.call);
      keep(mark.stream);
    });
  }

  void chooseFrames() {
    const auto keepStack = [this](FrameId stack) {
      for (FrameId id = stack; id && !ids_[id]; id = whole_.frames[id].caller) {
        keep(id);
      }
    };
    forEachKept(whole_.calls, [&](const Call& call) { keepStack(call.stack); });
    forEachKept(whole_.samples, [&](const Sample& sample) { keepStack(sample.stack); });
    forEachKept(whole_.races, [&](const Race& race) {
      keepStack(race.firstStack);
      keepStack(race.secondStack);
      keepStack(race.firstNodeStack);
      keepStack(race.secondNodeStack);
    });
  }

  void chooseOwners() {
    const auto keepOwners = [this](const auto& row) {
      keep(row.thread);
      keep(row.stream);
    };
    forEachKept(whole_.calls, keepOwners);
    forEachKept(whole_.ranges, keepOwners);
    forEachKept(whole_.samples, [this](const Sample& sample) { keep(sample.thread); });
    std::set<std::uint32_t> numbers;
    const auto noteProcess = [&](const auto& row) { numbers.insert(row.process); };
    forEachKept(whole_.threads, noteProcess);
    forEachKept(whole_.streams, noteProcess);
    keepIf(whole_.processes, [&](const Process& each) { return numbers.contains(each.process); });
    keep(numbers.empty() && whole_.isOfProgram() ? ProcessId(0) : ProcessId());
  }

  const Trace& whole_;
  Renumbering ids_;
};

}  // namespace

Excerpt excerpt(const Trace& trace, TimeRange range) {
  Excerpt part{{.info = infoOfExcerpt(trace.info, range)}, RowChooser(trace).choose(range)};
  part.ids.copyRows(trace, part.trace);
  return part;
}

Trace traceOfProcess(const Trace& trace, std::uint32_t process) {
  Trace part{.info = trace.info};
  RowChooser(trace).chooseProcess(process).copyRows(trace, part);
  return part;
}

}  // namespace streamscope
