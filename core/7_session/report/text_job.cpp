#include <algorithm>
#include <numeric>

#include <fmt/core.h>

#include "core/1_base/text.h"
#include "core/7_session/report/text_report.h"

namespace streamscope {
namespace {

constexpr std::size_t kMostRows = 8;

std::string timeOrDash(Nanos time) {
  return time < kMicrosecond ? "-" : formatDuration(time);
}

/// Of many, the latest few and a typical one.
std::vector<std::size_t> ranksToList(const JobFigures& figures) {
  std::vector<std::size_t> rows(figures.ranks.size());
  std::iota(rows.begin(), rows.end(), 0);
  if (rows.size() > kMostRows) {
    std::erase(rows, figures.typical);
    std::ranges::stable_sort(rows, std::greater(),
                             [&](std::size_t row) { return figures.ranks[row].late; });
    rows.resize(kMostRows - 1);
    rows.push_back(figures.typical);
    std::ranges::sort(rows);
  }
  return rows;
}

std::string ranksTable(const AnalysedTrace& run) {
  constexpr std::string_view kRow = "  {:>5}  {:>9}  {:>9}  {:>9}  {:>11}  {:>9}\n";
  const JobFigures& figures = run.analysis.ofJob;
  std::string text = fmt::format("\nranks{}\n", run.analysis.loop ? ", in an iteration" : "");
  text += fmt::format(kRow, "rank", "late", "compute", "waiting", "moving data", "exposed");
  for (const std::size_t row : ranksToList(figures)) {
    const JobFigures::OfRank& own = figures.ranks[row];
    text += fmt::format(kRow, run.analysis.job->ranks[row].rank.value(), timeOrDash(own.late),
                        timeOrDash(own.compute), timeOrDash(own.waiting),
                        timeOrDash(own.communication), timeOrDash(own.exposed));
  }
  if (figures.ranks.size() > kMostRows) {
    text += fmt::format("  and {} more, which --json lists\n", figures.ranks.size() - kMostRows);
  }
  return text;
}

std::string trafficTable(const JobFigures& figures) {
  constexpr std::string_view kRow = "  {:<15}  {:>5}  {:>8}  {:>7}  {:>9}  {:>11}  {:>13}\n";
  std::string text = "\ncollectives, as one rank sees one\n";
  text += fmt::format(kRow, "kind", "ranks", "size", "count", "waiting", "moving data",
                      "bus bandwidth");
  for (const JobFigures::Traffic& each :
       std::span(figures.traffic).first(std::min(figures.traffic.size(), kMostRows))) {
    const std::optional<double> bandwidth = each.busBandwidth();
    text += fmt::format(
        kRow, titleOf(each.kind), each.groupSize == 0 ? "?" : std::to_string(each.groupSize),
        each.bytes == 0 ? "?" : formatBytes(each.bytes), each.count, timeOrDash(each.waiting),
        timeOrDash(each.moving), bandwidth ? formatRate(*bandwidth) : "?");
  }
  if (figures.traffic.size() > kMostRows) {
    text += fmt::format("  and {} more, which --json lists\n", figures.traffic.size() - kMostRows);
  }
  return text;
}

}  // namespace

std::string jobTables(const AnalysedTrace& run) {
  return run.analysis.ofJob.traffic.empty() ? ""
                                            : ranksTable(run) + trafficTable(run.analysis.ofJob);
}

}  // namespace streamscope
