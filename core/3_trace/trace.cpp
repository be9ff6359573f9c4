#include "core/3_trace/trace.h"

#include <algorithm>
#include <limits>

#include <fmt/core.h>

namespace streamscope {
namespace {

TimeRange extentOfRows(const auto&... tables) {
  TimeRange extent{std::numeric_limits<Nanos>::max(), 0};
  const auto include = [&](const auto& table) {
    for (const auto id : table.ids()) {
      extent = {std::min(extent.start, table[id].start), std::max(extent.end, table[id].end)};
    }
  };
  (include(tables), ...);
  return {std::min(extent.start, extent.end), extent.end};
}

}  // namespace

void addPageFaults(Trace& trace, DeviceId device, TimeRange time) {
  constexpr Nanos kShortestPause = 50 * kMicrosecond;
  if (const OverheadId last(trace.overheads.size() - 1);
      last && trace.overheads[last].device == device &&
      time.start - trace.overheads[last].end < kShortestPause) {
    trace.overheads.set<&Overhead::end>(last, std::max(trace.overheads[last].end, time.end));
  } else {
    trace.overheads.add({time.start, time.end, OverheadKind::PageFaults, {}, device});
  }
}

TimeRange extentOf(const Trace& trace) {
  return extentOfRows(trace.calls, trace.ops);
}

TimeRange extentWithRanges(const Trace& trace) {
  return extentOfRows(trace.calls, trace.ops, trace.ranges);
}

DeviceId findDevice(const Trace& trace, std::uint32_t ordinal) {
  for (const DeviceId id : trace.devices.ids()) {
    if (trace.devices[id].ordinal == ordinal) {
      return id;
    }
  }
  return {};
}

std::string deviceNames(const Trace& trace) {
  std::vector<StringId> seen;
  std::string names;
  for (const DeviceId id : trace.devices.ids()) {
    if (const StringId name = trace.devices[id].name; name && std::ranges::count(seen, name) == 0) {
      names += seen.empty() ? "" : ", ";
      names += trace.strings[seen.emplace_back(name)];
    }
  }
  return names.empty() ? "an unknown GPU" : names;
}

std::string provenance(const Trace& trace) {
  const bool imported = trace.info.source == SourceKind::Imported;
  return fmt::format("{}{} on {}", nameOf(trace.info.source), imported ? ", recorded" : "",
                     deviceNames(trace));
}

std::string heading(const Trace& trace) {
  const ScenarioSource& scenario = trace.info.scenario;
  std::string text = trace.info.title.empty() ? scenario.name : trace.info.title;
  if (!scenario.choices.variant.empty()) {
    text += " · " + scenario.choices.variant;
  }
  for (const std::string& assignment : scenario.choices.overrides) {
    text += " · " + assignment;
  }
  return text;
}

std::string formatCudaVersion(std::uint32_t version) {
  return fmt::format("{}.{}", version / 1000, version % 1000 / 10);
}

}  // namespace streamscope
