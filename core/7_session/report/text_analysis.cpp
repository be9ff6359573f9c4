#include <algorithm>

#include <fmt/core.h>

#include "core/1_base/text.h"
#include "core/3_trace/names.h"
#include "core/3_trace/order/tolerances.h"
#include "core/3_trace/ranks.h"
#include "core/4_analysis/verdict.h"
#include "core/4_analysis/waits/sentences.h"
#include "core/7_session/report/text_report.h"

namespace streamscope {
namespace {

constexpr std::size_t kMostListed = 5;

/// Lines after the first hang by two more columns than `indent`.
std::string wrapped(std::string_view raw, std::size_t indent, const TextStyle& style) {
  const std::string text = printable(raw);
  std::string lines(indent, ' ');
  std::size_t column = indent;
  for (std::size_t at = 0; at < text.size();) {
    const std::string_view word = std::string_view(text).substr(at, text.find(' ', at) - at);
    if (at > 0 && column + 1 + characterCount(word) > style.columns) {
      column = indent + 2;
      lines += '\n' + std::string(column, ' ');
    } else if (at > 0) {
      ++column;
      lines += ' ';
    }
    lines += word;
    column += characterCount(word);
    at += word.size() + 1;
  }
  return lines + '\n';
}

std::string savingSentence(const AnalysedTrace& run, const Finding& finding) {
  const std::string saving = savingOf(run, finding);
  return saving.empty() ? "a fix would save nothing here" : "a fix could save " + saving;
}

std::string nameWithRank(const Finding& finding) {
  return fmt::format("{}{}", nameOf(finding.kind),
                     finding.rank ? " on " + describeRanks(finding.straggling.ranks) : "");
}

std::string briefly(const AnalysedTrace& run, const Finding& finding) {
  return fmt::format(
      "{}{}: {}", nameWithRank(finding),
      finding.sites.empty() ? "" : " at " + describeSite(run.trace, finding.sites.front()),
      savingSentence(run, finding));
}

/// With a loop, the time is that within one iteration.
std::string shareLine(const AnalysedTrace& run, Nanos time, TimeRange focus,
                      std::string_view what) {
  const std::optional<Loop>& loop = run.analysis.loop;
  return fmt::format("  {:>9}  {:>3.0f}%  {}\n",
                     formatDuration(loop ? loop->perIteration(time) : time),
                     percentOf(time, focus.duration()), what);
}

std::string loopLines(const AnalysedTrace& run, const TextStyle& style) {
  const std::optional<Loop>& loop = run.analysis.loop;
  if (!loop) {
    return {};
  }
  std::string text =
      fmt::format("\n{}\nloop: {}\n  from {} to {}, which is {:.0f}% of the run\n",
                  wrapped(verdictOf(run), 0, style), describeLoop(*loop),
                  formatDuration(loop->steady().start), formatDuration(loop->steady().end),
                  percentOf(loop->steady().duration(), extentWithRanges(run.trace).duration()));
  if (!run.analysis.ofJob.traffic.empty()) {  // The table of ranks says more.
    return text;
  }
  text += "\nthe GPU in an iteration\n";
  const GpuTime time = run.gpuTime();
  text += shareLine(run, time.busy, loop->steady(), "busy");
  for (const auto& [cause, idle] : time.longestIdleFirst()) {
    if (200 * idle >= loop->steady().duration()) {
      text += shareLine(run, idle, loop->steady(), fmt::format("idle: {}", titleOf(cause)));
    }
  }
  return text;
}

std::string_view titleOnPath(const Trace& trace, Cause cause) {
  if (cause == Cause::Finish && trace.isOfProgram()) {
    return "the final work, and the program's exit";
  }
  return cause == Cause::Launch ? "host work and launches" : titleOf(cause);
}

std::string pathLines(const AnalysedTrace& run) {
  const TimeRange focus = run.focus();
  const CriticalPath& path = run.analysis.path;
  ByCause<Nanos> times = run.analysis.loop ? ByCause<Nanos>() : path.byCause;
  for (std::size_t i = 0; run.analysis.loop && i < path.pieces.size(); ++i) {
    times[path.pieces[i].cause] += path.pieces[i].time.timeWithin(focus);
  }
  std::string text =
      fmt::format("\ncritical path{}, by cause\n", run.analysis.loop ? " of an iteration" : "");
  for (const auto& [cause, time] : longestFirst(times)) {
    text += shareLine(run, time, focus, titleOnPath(run.trace, cause));
  }
  return text;
}

std::string siteLines(const Trace& trace, const Finding& finding, const TextStyle& style) {
  constexpr std::size_t kMostSites = 3;
  std::string text;
  for (const Site& site :
       std::span(finding.sites).first(std::min(finding.sites.size(), kMostSites))) {
    const bool isOnly = finding.sites.size() == 1 || finding.cost == 0;
    if (text.empty() || 20 * site.cost > finding.cost) {
      text += wrapped(
          fmt::format("at {}{}", describeSite(trace, site),
                      isOnly ? "" : fmt::format(" ({:.0f}%)", percentOf(site.cost, finding.cost))),
          2, style);
    }
  }
  return text;
}

std::string longestWaits(const AnalysedTrace& run, const TextStyle& style) {
  std::vector<Wait> longest;  // Of equals, the earlier comes first.
  const TimeRange focus = run.focus();
  const auto durationOf = [](const Wait& wait) { return wait.time.duration(); };
  for (const Wait wait : run.analysis.waits.ofOps) {
    if (!isWithinStream(wait.cause) && wait.cause != Cause::Launch &&
        wait.time.duration() > kNoticeable && wait.time.touches(focus)) {
      longest.insert(
          std::ranges::upper_bound(longest, durationOf(wait), std::greater(), durationOf), wait);
      longest.resize(std::min(longest.size(), kMostListed));
    }
  }
  std::string text = longest.empty() ? "" : "\nlongest waits, other than behind the same stream\n";
  for (const Wait& wait : longest) {
    const Op op = run.trace.ops[OpId(wait.waiter)];
    const Rank rank = run.analysis.job ? StreamRanks(run.trace)[op.stream] : Rank();
    text +=
        wrapped(fmt::format("{} on {}{} waited {} [{}]", shortLabelOf(run.trace, OpId(wait.waiter)),
                            run.trace.streamName(op.stream),
                            rank ? fmt::format(" of rank {}", rank.value()) : "",
                            describeWaitOfOp(run.trace, wait).text(),
                            wait.evidence == Evidence::None ? "unknown" : nameOf(wait.evidence)),
                2, style);
  }
  return text;
}

std::string fixLines(const Fixes& fixes, const TextStyle& style, const auto& isFor) {
  std::string text;
  for (const Fix& fix : fixes.offered) {
    if (isFor(fix)) {
      text +=
          wrapped(fmt::format("try: {}: {}", fix.title, describePrediction(fixes, fix)), 2, style);
    }
  }
  return text;
}

}  // namespace

std::vector<std::string> findingLines(const AnalysedTrace& run) {
  std::vector<std::string> lines = hangLines(run);
  if (run.analysis.loop) {
    lines.push_back(verdictOf(run));
  }
  for (const Finding& finding : run.analysis.findings) {
    if (finding.matters()) {
      lines.push_back("finding " + briefly(run, finding));
    }
  }
  return lines;
}

std::string explanation(const Report& report, const TextStyle& style) {
  const std::vector<Finding>& findings = report.run.analysis.findings;
  std::string hangs;
  for (const std::string& line : hangLines(report.run)) {
    hangs += "\n" + wrapped(line, 0, style);
  }
  std::string text = hangs + loopLines(report.run, style) + jobTables(report.run) +
                     pathLines(report.run) + longestWaits(report.run, style);
  for (std::size_t i = 0; i < std::min(report.problems.size(), kMostListed); ++i) {
    const Problem& problem = report.problems[i];
    text += fmt::format("\n{}: a problem of the scenario\n", nameOf(problem.kind)) +
            wrapped(problem.message, 2, style) + wrapped(problem.fix, 2, style) +
            fixLines(report.fixes, style,
                     [&](const Fix& fix) { return !fix.finding && fix.problem == i; });
  }
  if (report.problems.size() > kMostListed) {
    text += fmt::format("\nand {}, which --json lists\n",
                        counted(report.problems.size() - kMostListed, "more problem"));
  }
  for (const ReportedRace& race : report.run.analysis.races) {
    text += fmt::format("\n{}\n", lowerCase(race.title())) + wrapped(race.message, 2, style) +
            wrapped(race.fix, 2, style);
  }
  std::string outside;
  for (const Finding& finding : findings) {
    if (finding.phase == Phase::StartUp) {
      outside += wrapped(briefly(report.run, finding), 2, style);
      continue;
    }
    text +=
        fmt::format("\n{}: {}\n", nameWithRank(finding), savingSentence(report.run, finding)) +
        siteLines(report.run.trace, finding, style) +
        wrapped(messageOf(finding, report.run.trace), 2, style) +
        wrapped(report.run.adviceFor(finding), 2, style) +
        fixLines(report.fixes, style, [&](const Fix& fix) { return fix.finding == finding.kind; });
  }
  text += outside.empty() ? "" : "\nbefore or after the steady state\n" + outside;
  if (report.run.trace.isOfProgram() && !report.run.analysis.job && !findings.empty() &&
      findings.front().matters()) {
    text +=
        "\n" + wrapped(fmt::format("To try fixes, make a scenario of it: 'streamscope export "
                                   "TRACE{} -o replica.yaml'.",
                                   report.run.analysis.loop
                                       ? fmt::format(" --range {}", nameOf(findings.front().kind))
                                       : ""),
                       0, style);
  }
  return findings.empty() && report.run.analysis.races.empty() ? text + "\nno findings\n" : text;
}

}  // namespace streamscope
