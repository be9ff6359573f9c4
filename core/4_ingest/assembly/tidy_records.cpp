#include "core/4_ingest/assembly/tidy_records.h"

#include <algorithm>
#include <map>
#include <unordered_map>

#include "core/1_base/plain_text.h"
#include "core/1_base/sort.h"
#include "core/3_trace/functions_by_name.h"

namespace streamscope::activity {
namespace {

void forEachName(Work& work, const auto& visit) {
  visit(work.op.label);
}

void forEachName(Gpu& gpu, const auto& visit) {
  visit(gpu.device.name);
}

void forEachName(StackFrame& frame, const auto& visit) {
  visit(frame.function);
  visit(frame.file);
}

void forEachName(Race& race, const auto& visit) {
  visit(race.racers[0].name);
  visit(race.racers[1].name);
}

void forEachName(auto& record, const auto& visit) {
  if constexpr (requires { record.name; }) {
    visit(record.name);
  }
}

}  // namespace

void renumberNames(Records& records, std::span<const StringId> names) {
  forEachList(
      [&]<class Record>(std::vector<Record>& list) {
        for (Record& record : list) {
          forEachName(record, [&](StringId& name) {
            name = name.value() < names.size() ? names[name.value()] : StringId();
          });
        }
      },
      records);
}

void makeNamesPlain(Records& records) {
  const Indices<std::string> ids(records.names.size());
  bool arePlain = true;
  for (const StringId id : ids) {
    arePlain = arePlain && plainText(records.names[id]) == records.names[id];
  }
  if (arePlain) {
    return;
  }
  StringPool plain;
  std::vector<StringId> names;
  for (const StringId id : ids) {
    names.push_back(plain.intern(plainText(records.names[id])));
  }
  records.names = std::move(plain);
  renumberNames(records, names);
}

void flattenCalls(Records& records) {
  sortMostlySorted(records.calls, [](const ApiCall& a, const ApiCall& b) {
    return std::pair(a.time.start, b.time.end) < std::pair(b.time.start, a.time.end);
  });
  std::unordered_map<std::uint32_t, ApiCall> latest;  // By thread.
  std::unordered_map<std::uint32_t, std::uint32_t> outerOf;
  FunctionsByName functions(records.names);
  const auto isOfDriver = [&](const ApiCall& call) {
    return functions[call.name].api == Api::Driver;
  };
  std::size_t kept = 0;
  for (const ApiCall& call : records.calls) {
    ApiCall& outer = latest[call.thread];
    // With coarse times, a short call can seem to lie within the one that follows it.
    const bool nested =
        outer.name && call.time.start < outer.time.end && call.time.end <= outer.time.end &&
        (call.correlation == outer.correlation || (isOfDriver(call) && !isOfDriver(outer)));
    if (!nested) {
      records.calls[kept++] = outer = call;
    } else if (call.correlation != outer.correlation) {
      outerOf[call.correlation] = outer.correlation;
    }
  }
  records.calls.resize(kept);
  sortMostlySorted(records.calls, {}, [](const ApiCall& call) {
    return std::pair(call.time.start, call.correlation);
  });
  if (outerOf.empty()) {
    return;
  }
  forEachList(
      [&]<class Record>(std::vector<Record>& list) {
        if constexpr (requires { &Record::correlation; }) {
          for (Record& record : list) {
            const auto outer = outerOf.find(record.correlation);
            record.correlation = outer == outerOf.end() ? record.correlation : outer->second;
          }
        }
      },
      records);
}

void attachOverheads(Records& records) {
  for (Overhead& overhead : records.overheads) {
    const bool holdsCall =
        overhead.kind == OverheadKind::ModuleLoad || overhead.kind == OverheadKind::LaunchQueueFull;
    const auto next = std::ranges::upper_bound(records.calls, overhead.time.start, {},
                                               [](const ApiCall& call) { return call.time.start; });
    if (holdsCall && overhead.correlation == 0 && next != records.calls.begin() &&
        std::prev(next)->time.end >= overhead.time.end) {
      overhead.correlation = std::prev(next)->correlation;
    }
  }
}

void recogniseOperators(Records& records) {
  for (Range& range : records.ranges) {
    const std::string_view name = records.names[range.name];
    if (const std::size_t end = std::min(name.find(", seq = "), name.find(", op_id = "));
        end != std::string_view::npos) {
      range.kind = RangeKind::Operator;
      range.name = records.names.intern(std::string(name.substr(0, end)));
    }
  }
}

void pairRangeEdges(Records& records, Nanos end) {
  using Kind = RangeEdge::Kind;
  std::map<std::tuple<bool, std::uint32_t, std::uint64_t>, std::vector<std::size_t>> open;
  for (const RangeEdge& edge : std::exchange(records.rangeEdges, {})) {
    const bool stacked = edge.kind == Kind::Push || edge.kind == Kind::Pop;
    const std::tuple key(stacked, stacked ? edge.thread : 0, edge.key);
    if (edge.kind == Kind::Mark) {
      records.ranges.push_back(
          {.time = {edge.time, edge.time}, .name = edge.name, .thread = edge.thread});
    } else if (edge.kind == Kind::Push || edge.kind == Kind::Start) {
      open[key].push_back(records.ranges.size());
      records.ranges.push_back({.time = {edge.time, std::max(edge.time, end)},
                                .name = edge.name,
                                .thread = edge.thread,
                                .ending = Ending::Unfinished});
    } else if (const auto stack = open.find(key); stack != open.end()) {
      Range& range = records.ranges[stack->second.back()];
      range.time.end = std::max(range.time.start, edge.time);
      range.ending = Ending::Ended;
      stack->second.pop_back();
      if (stack->second.empty()) {
        open.erase(stack);
      }
    }
  }
}

}  // namespace streamscope::activity
