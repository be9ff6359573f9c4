#include "core/analysis/expectations.h"

#include <algorithm>

#include <fmt/core.h>

#include "core/base/text.h"
#include "core/check/check.h"
#include "core/scenario/parse.h"
#include "core/scenario/scope.h"
#include "core/scenario/variants.h"

namespace streamscope {
namespace {

/// Clocks of different engines disagree a little.
constexpr Nanos kSerialTolerance = 5 * kMicrosecond;

/// The times of the operations with a label; `name#n` is the nth of them to be issued.
std::vector<TimeRange> select(const Trace& trace, std::string_view reference) {
  const std::size_t hash = reference.rfind('#');
  const std::string_view suffix = hash == std::string_view::npos ? "" : reference.substr(hash + 1);
  const bool numbered =
      !suffix.empty() && suffix.find_first_not_of("0123456789") == std::string_view::npos;
  const std::string_view label = numbered ? reference.substr(0, hash) : reference;

  std::vector<TimeRange> times;
  std::size_t seen = 0;
  for (const OpId id : trace.ops.ids()) {
    const Op op = trace.ops[id];
    if (trace.strings[op.label] == label && (!numbered || std::to_string(seen++) == suffix)) {
      times.push_back({op.start, op.end});
    }
  }
  std::ranges::sort(times, {}, &TimeRange::start);
  return times;
}

/// Whether two of the ranges, which are in order of their starts, share any time.
bool anyOverlapWithin(const std::vector<TimeRange>& times) {
  return std::ranges::adjacent_find(
             times, [](TimeRange a, TimeRange b) { return b.start < a.end; }) != times.end();
}

bool anyOverlapBetween(const std::vector<TimeRange>& as, const std::vector<TimeRange>& bs) {
  for (auto a = as.begin(), b = bs.begin(); a != as.end() && b != bs.end();) {
    if (a->end <= b->start) {
      ++a;
    } else if (b->end <= a->start) {
      ++b;
    } else {
      return true;
    }
  }
  return false;
}

/// Empty if the expectation holds.
std::string whyNot(const Trace& trace, bool overlap, const std::string& a, const std::string& b) {
  const std::vector<TimeRange> as = select(trace, a);
  const std::vector<TimeRange> bs = select(trace, b);
  if (as.empty() || bs.empty()) {
    return fmt::format("no operation is labelled '{}'", as.empty() ? a : b);
  }
  if (overlap) {
    return (a == b ? anyOverlapWithin(as) : anyOverlapBetween(as, bs)) ? "" : "they never overlap";
  }
  const Nanos early = std::ranges::max(as, {}, &TimeRange::end).end - bs.front().start;
  return early <= kSerialTolerance
             ? ""
             : fmt::format("'{}' starts {} before '{}' has ended", b, formatDuration(early), a);
}

Verdict judgeProblem(const Node& expectation, const std::string& id,
                     const std::vector<Problem>& problems) {
  Verdict verdict{fmt::format("{}: {}", expectation.key, id)};
  const std::optional<ProblemKind> kind = enumFromName<ProblemKind>(lowerCase(id));
  if (!kind) {
    verdict.reason = "no problem is called that" + suggestion(id, kEnumNames<ProblemKind>);
    return verdict;
  }
  const bool found = hasProblem(problems, *kind);
  verdict.expectation = fmt::format("{}: {}", expectation.key, nameOf(*kind));
  verdict.held = found == (expectation.key == "problem");
  if (!verdict.held) {
    verdict.reason = found ? "the check found one" : "the check found none";
  }
  return verdict;
}

}  // namespace

Verdicts checkExpectations(const Trace& trace, const std::vector<Problem>* problems) {
  const ScenarioSource& source = trace.info.scenario;
  Verdicts verdicts;
  if (source.text.empty()) {
    return verdicts;
  }
  const Scenario scenario = parseScenario(source.text, source.name);
  Scope scope(chosenParameters(scenario, source.choices));
  for (const Node& entry : chosenVariant(scenario, source.choices)["expect"].children) {
    const Node& expectation = entry.children.front();
    if (problems != nullptr && (expectation.key == "problem" || expectation.key == "no_problem")) {
      verdicts.checked.push_back(
          judgeProblem(expectation, scope.valueOf(expectation).asText(), *problems));
      continue;
    }
    if (expectation.key != "overlap" && expectation.key != "serial") {
      verdicts.uncheckedKinds.push_back(expectation.key);
      continue;
    }
    const std::string a = scope.valueOf(expectation.children[0]).asText();
    const std::string b = scope.valueOf(expectation.children[1]).asText();
    const std::string reason = whyNot(trace, expectation.key == "overlap", a, b);
    verdicts.checked.push_back(
        {fmt::format("{}: [{}, {}]", expectation.key, a, b), reason.empty(), reason});
  }
  return verdicts;
}

}  // namespace streamscope
