#include <algorithm>

#include <fmt/core.h>

#include "core/1_base/text.h"
#include "core/3_trace/names.h"
#include "core/3_trace/order/tolerances.h"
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

std::string savingSentence(const Finding& finding, Nanos wall) {
  const std::string saving = savingOf(finding, wall);
  return saving.empty() ? "a fix would save nothing here" : "a fix could save " + saving;
}

std::string pathLines(const AnalysedTrace& run, Nanos wall) {
  std::string text = "\ncritical path, by cause\n";
  for (const auto& [cause, time] : longestFirst(run.analysis.path.byCause)) {
    text += fmt::format("  {:>9}  {:>3.0f}%  {}\n", formatDuration(time), percentOf(time, wall),
                        cause == Cause::Launch ? "host work and launches" : titleOf(cause));
  }
  return text;
}

std::string longestWaits(const AnalysedTrace& run, const TextStyle& style) {
  std::vector<Wait> longest;  // Of equals, the earlier comes first.
  const auto durationOf = [](const Wait& wait) { return wait.time.duration(); };
  for (const Wait wait : run.analysis.waits.ofOps) {
    if (!isWithinStream(wait.cause) && wait.cause != Cause::Launch &&
        wait.time.duration() > kNoticeable) {
      longest.insert(
          std::ranges::upper_bound(longest, durationOf(wait), std::greater(), durationOf), wait);
      longest.resize(std::min(longest.size(), kMostListed));
    }
  }
  std::string text = longest.empty() ? "" : "\nlongest waits, other than behind the same stream\n";
  for (const Wait& wait : longest) {
    const Op op = run.trace.ops[OpId(wait.waiter)];
    text += wrapped(
        fmt::format("{} on {} waited {} [{}]", shortLabelOf(run.trace, OpId(wait.waiter)),
                    run.trace.streamName(op.stream), describeWaitOfOp(run.trace, wait).text(),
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

std::string savingOf(const Finding& finding, Nanos wall) {
  return finding.cost < kMicrosecond ? ""
                                     : fmt::format("{} ({:.0f}%)", formatDuration(finding.cost),
                                                   percentOf(finding.cost, wall));
}

std::vector<std::string> findingLines(const AnalysedTrace& run) {
  const Nanos wall = extentOf(run.trace).duration();
  std::vector<std::string> lines;
  for (const Finding& finding : run.analysis.findings) {
    if (finding.matters()) {
      lines.push_back(
          fmt::format("finding {}: {}", nameOf(finding.kind), savingSentence(finding, wall)));
    }
  }
  return lines;
}

std::string explanation(const Report& report, const TextStyle& style) {
  const Nanos wall = extentOf(report.run.trace).duration();
  const std::vector<Finding>& findings = report.run.analysis.findings;
  std::string text = pathLines(report.run, wall) + longestWaits(report.run, style);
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
  for (const Finding& finding : findings) {
    text +=
        fmt::format("\n{}: {}\n", nameOf(finding.kind), savingSentence(finding, wall)) +
        wrapped(messageOf(finding, report.run.trace), 2, style) +
        wrapped(report.run.adviceFor(finding), 2, style) +
        fixLines(report.fixes, style, [&](const Fix& fix) { return fix.finding == finding.kind; });
  }
  if (report.run.trace.isOfProgram() && !findings.empty() && findings.front().matters()) {
    text +=
        "\n" +
        wrapped("To try fixes, make a scenario of it: 'streamscope export TRACE -o replica.yaml'.",
                0, style);
  }
  return findings.empty() ? text + "\nno findings\n" : text;
}

}  // namespace streamscope
