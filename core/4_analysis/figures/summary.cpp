#include "core/4_analysis/figures/summary.h"

#include <algorithm>
#include <limits>

#include <fmt/core.h>

#include "core/1_base/percentile.h"
#include "core/1_base/text.h"

namespace streamscope {
namespace {

double percent(Nanos part, Nanos whole) {
  return whole == 0 ? 0 : 100 * static_cast<double>(part) / static_cast<double>(whole);
}

}  // namespace

void Summary::add(const Summary& other) {
  for (const auto count : {&Summary::kernels, &Summary::copies, &Summary::memsets,
                           &Summary::callbacks, &Summary::streams, &Summary::devices}) {
    this->*count += other.*count;
  }
  busy += other.busy;
  overlap += other.overlap;
}

Summary summarise(const Trace& trace) {
  return summarise(trace, occupancyByDevice(trace));
}

Summary summarise(const Trace& trace, std::span<const Occupancy> occupancy) {
  Summary summary{.wall = extentOf(trace).duration()};
  std::vector<bool> used(trace.streams.size());
  TimeRange span{std::numeric_limits<Nanos>::max(), 0};
  for (const Op op : trace.ops) {
    summary.kernels += op.kind == OpKind::Kernel ? 1 : 0;
    summary.copies += op.kind == OpKind::Copy ? 1 : 0;
    summary.memsets += op.kind == OpKind::Memset ? 1 : 0;
    summary.callbacks += op.kind == OpKind::Callback ? 1 : 0;
    if (op.kind != OpKind::Callback) {
      used[op.stream.value()] = true;
      span = {std::min(span.start, op.start), std::max(span.end, op.end)};
    }
  }
  summary.streams = std::count(used.begin(), used.end(), true);
  summary.span = std::max<Nanos>(span.duration(), 0);
  for (const Occupancy& device : occupancy) {
    summary.devices += device.busy.empty() ? 0 : 1;
    summary.busy += totalOf(device.busy);
    summary.overlap += totalOf(device.overlap);
  }
  return summary;
}

std::string describeWork(const Summary& summary) {
  std::vector<std::string> parts;
  const auto mention = [&](std::size_t count, std::string_view noun, std::string_view plural = {}) {
    if (count > 0) {
      parts.push_back(counted(count, noun, plural));
    }
  };
  mention(summary.kernels, "kernel");
  mention(summary.copies, "copy", "copies");
  mention(summary.memsets, "memset");
  std::string text = parts.empty() ? "no GPU work" : parts.front();
  for (std::size_t i = 1; i < parts.size(); ++i) {
    text += (i + 1 == parts.size() ? " and " : ", ") + parts[i];
  }
  if (summary.streams > 0) {
    text += " on " + counted(summary.streams, "stream");
  }
  if (summary.callbacks > 0) {
    text += ", and " + counted(summary.callbacks, "callback");
  }
  return text;
}

std::string describeTimes(const Summary& summary) {
  return fmt::format("wall {} · GPU busy {}{} · overlapped {} ({:.0f}%)",
                     formatDuration(summary.wall), formatDuration(summary.busy),
                     summary.devices > 1 ? fmt::format(" over {} GPUs", summary.devices) : "",
                     formatDuration(summary.overlap), percent(summary.overlap, summary.busy));
}

std::size_t medianPosition(std::span<const Nanos> times) {
  return std::ranges::find(times, median(std::vector(times.begin(), times.end()))) - times.begin();
}

Spread spreadOf(std::span<const Nanos> times) {
  return {std::ranges::min(times), times[medianPosition(times)], std::ranges::max(times)};
}

std::string describeRuns(std::span<const Nanos> times) {
  if (times.size() < 2) {
    return {};
  }
  const Spread spread = spreadOf(times);
  return fmt::format("median of {} runs, from {} to {} (spread {:.1f}%)", times.size(),
                     formatDuration(spread.least), formatDuration(spread.most),
                     percent(spread.most - spread.least, spread.median));
}

}  // namespace streamscope
