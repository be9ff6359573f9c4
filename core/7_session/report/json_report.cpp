#include "core/7_session/report/json_report.h"

#include "core/1_base/json.h"
#include "core/4_analysis/figures/kernel_totals.h"
#include "core/4_analysis/figures/summary.h"
#include "core/4_scenario/document/print.h"

namespace streamscope {
namespace {

template <class Target>
Json idToJson(Index<Target> id) {
  return id ? Json(id.value()) : Json();
}

template <class Target>
Json idsToJson(const std::vector<Index<Target>>& ids) {
  Json list = Json::array();
  for (const Index<Target> id : ids) {
    list.push_back(id.value());
  }
  return list;
}

Json waitToJson(const Wait& wait) {
  return {{"start_ns", wait.time.start},
          {"end_ns", wait.time.end},
          {"cause", nameOf(wait.cause)},
          {"blocker", idToJson(wait.blocker)},
          {"evidence", nameOf(wait.evidence)}};
}

Json opsToJson(const Trace& trace, const Waits& waits) {
  Json ops = Json::array();
  for (const OpId id : trace.ops.ids()) {
    const Op op = trace.ops[id];
    const Wait release = waits.releaseOf(id);
    Json inTurn = Json::array();
    std::ranges::transform(waits.of(id), std::back_inserter(inTurn), waitToJson);
    ops.push_back({{"id", id.value()},
                   {"label", trace.strings[op.label]},
                   {"kind", nameOf(op.kind)},
                   {"device", trace.devices[trace.streams[op.stream].device].ordinal},
                   {"stream", trace.streamName(op.stream)},
                   {"issued_ns", op.call ? Json(trace.calls[op.call].start) : Json()},
                   {"start_ns", op.start},
                   {"end_ns", op.end},
                   {"unfinished", op.ending == Ending::Unfinished},
                   {"correlation", op.call ? Json(trace.calls[op.call].correlation) : Json()},
                   {"step", idToJson(trace.stepOf(op.call))},
                   {"cause", nameOf(release.cause)},
                   {"blocker", idToJson(release.blocker)},
                   {"evidence", nameOf(release.evidence)},
                   {"waits", std::move(inTurn)}});
  }
  return ops;
}

Json kernelsToJson(const Trace& trace) {
  Json list = Json::array();
  for (const KernelTotal& total : kernelTotals(trace)) {
    const Op op = trace.ops[total.longest];
    list.push_back({{"label", trace.strings[op.label]},
                    {"kind", nameOf(op.kind)},
                    {"count", total.count},
                    {"total_ns", total.total},
                    {"min_ns", total.least},
                    {"max_ns", total.most}});
  }
  return list;
}

Json hostWaitsToJson(const Trace& trace, const Waits& waits) {
  Json list = Json::array();
  for (const Wait wait : waits.ofCalls) {
    const Call call = trace.calls[CallId(wait.waiter)];
    Json& entry =
        list.emplace_back(Json{{"call", trace.strings[call.name]},
                               {"thread", trace.strings[trace.threads[call.thread].name]}});
    entry.update(waitToJson(wait));
  }
  return list;
}

Json findingsToJson(const AnalysedTrace& run, Nanos wall) {
  Json list = Json::array();
  for (const Finding& finding : run.analysis.findings) {
    list.push_back({{"id", nameOf(finding.kind)},
                    {"cost_ns", finding.cost},
                    {"matters", finding.matters(wall)},
                    {"message", messageOf(finding, run.trace)},
                    {"advice", adviceFor(finding.kind)},
                    {"ops", idsToJson(finding.ops)}});
  }
  return list;
}

Json timesToJson(const ByCause<Nanos>& times) {
  Json object = Json::object();
  for (const auto& [cause, time] : longestFirst(times)) {
    object[std::string(nameOf(cause))] = time;
  }
  return object;
}

Json fixesToJson(const Fixes& fixes) {
  Json list = Json::array();
  for (const Fix& fix : fixes.offered) {
    list.push_back(
        {{"for", fix.finding ? nameOf(*fix.finding) : nameOf(fixes.problems[fix.problem].kind)},
         {"edit", fix.title},
         {"device", fixes.device},
         {"simulated_wall_ns", fixes.simulatedWall},
         {"predicted_wall_ns", fix.predictedWall},
         {"scenario", printScenario(fix.scenario)}});
  }
  return list;
}

Json sourceToJson(const Trace& trace) {
  return {{"kind", nameOf(trace.info.source)},
          {"device", deviceNames(trace)},
          {"recorded_at", trace.info.recordedAt}};
}

Json outcomeToJson(const std::optional<Comparison::Outcome>& outcome) {
  if (!outcome) {
    return {};
  }
  return {{"id", outcome->op.value()},
          {"start_ns", outcome->start},
          {"duration_ns", outcome->duration},
          {"waited_ns", outcome->waited},
          {"cause", nameOf(outcome->cause)}};
}

Json problemsToJson(const std::vector<Problem>& problems) {
  Json list = Json::array();
  for (const Problem& problem : problems) {
    Json labels = Json::array();
    Json lines = Json::array();
    for (const Problem::Party& party : problem.parties) {
      labels.push_back(party.label);
      lines.push_back(party.line);
    }
    list.push_back({{"id", nameOf(problem.kind)},
                    {"message", problem.message},
                    {"labels", labels},
                    {"lines", lines},
                    {"fix", problem.fix}});
  }
  return list;
}

Json timersToJson(const std::vector<TimerTotal>& timers) {
  Json list = Json::array();
  for (const TimerTotal& timer : timers) {
    list.push_back({{"name", timer.name},
                    {"elapsed_ns", timer.elapsed},
                    {"gb_per_s", timer.gbPerSecond().value_or(0)},
                    {"ns_per_item", timer.nanosPerItem().value_or(0)},
                    {"passes", timer.passes}});
  }
  return list;
}

}  // namespace

std::string jsonReport(const Report& run, bool ops) {
  const Trace& trace = run.run.trace;
  const Analysis& analysis = run.run.analysis;
  const Summary summary = summarise(trace);
  Json report{{"source", sourceToJson(trace)},
              {"complete", trace.info.isComplete()},
              {"summary",
               {{"kernels", summary.kernels},
                {"copies", summary.copies},
                {"memsets", summary.memsets},
                {"callbacks", summary.callbacks},
                {"streams", summary.streams},
                {"wall_ns", summary.wall},
                {"span_ns", summary.span},
                {"busy_ns", summary.busy},
                {"overlap_ns", summary.overlap}}},
              {"findings", findingsToJson(run.run, summary.wall)},
              {"critical_path", idsToJson(analysis.path.operations())},
              {"critical_path_ns", timesToJson(analysis.path.byCause)},
              {"timers", timersToJson(timerTotals(trace))},
              {"problems", problemsToJson(run.problems)},
              {"expectations", Json::array()},
              {"warnings", run.warnings}};
  if (const std::vector<Nanos>& times = trace.info.runWallTimes; !times.empty()) {
    const Spread spread = spreadOf(times);
    report["runs"] = {{"wall_ns", times},
                      {"min_ns", spread.least},
                      {"median_ns", spread.median},
                      {"max_ns", spread.most}};
  }
  for (const Verdict& verdict : run.verdicts.checked) {
    report["expectations"].push_back({{"expect", verdict.expectation}, {"held", verdict.held}});
  }
  if (run.inFull) {
    report["fixes"] = fixesToJson(run.fixes);
  }
  if (run.byKernel) {
    report["kernels"] = kernelsToJson(trace);
  }
  if (ops) {
    report["host_waits"] = hostWaitsToJson(trace, analysis.waits);
    report["ops"] = opsToJson(trace, analysis.waits);
  }
  return serialised(report, 2) + "\n";
}

std::string jsonComparison(const AnalysedTrace& before, const AnalysedTrace& after,
                           const Comparison& comparison) {
  const auto side = [](const AnalysedTrace& run, Nanos wall) {
    return Json{{"source", sourceToJson(run.trace)},
                {"complete", run.trace.info.isComplete()},
                {"wall_ns", wall},
                {"critical_path_ns", timesToJson(run.analysis.path.byCause)},
                {"warnings", textsOf(run.trace.info.warnings)}};
  };
  const auto costOf = [](std::optional<Nanos> cost) { return cost ? Json(*cost) : Json(); };
  Json findings = Json::array();
  for (const Comparison::FindingChange& change : comparison.findings) {
    findings.push_back({{"id", nameOf(change.kind)},
                        {"change", change.verdict()},
                        {"cost_before_ns", costOf(change.before)},
                        {"cost_after_ns", costOf(change.after)}});
  }
  Json ops = Json::array();
  for (const Comparison::OpChange& change : comparison.ops) {
    const Trace& trace = (change.before ? before : after).trace;
    const Op op = trace.ops[(change.before ? change.before : change.after)->op];
    ops.push_back({{"label", trace.strings[op.label]},
                   {"kind", nameOf(op.kind)},
                   {"before", outcomeToJson(change.before)},
                   {"after", outcomeToJson(change.after)}});
  }
  return serialised({{"complete", before.trace.info.isComplete() && after.trace.info.isComplete()},
                     {"before", side(before, comparison.wallBefore)},
                     {"after", side(after, comparison.wallAfter)},
                     {"slower_percent", comparison.slowerByPercent()},
                     {"findings", std::move(findings)},
                     {"ops", std::move(ops)}},
                    2) +
         "\n";
}

std::string jsonProblems(const std::vector<Problem>& problems) {
  return serialised({{"problems", problemsToJson(problems)}}, 2) + "\n";
}

std::string jsonSweep(const Sweep& sweep) {
  Json points = Json::array();
  for (const SweepPoint& point : sweep.points) {
    Json& entry = points.emplace_back(Json{{"set", Json::object()},
                                           {"wall_ns", point.wall ? Json(*point.wall) : Json()},
                                           {"timers", timersToJson(point.timers)},
                                           {"problems", Json::array()}});
    for (std::size_t i = 0; i < sweep.axes.size(); ++i) {
      entry["set"][sweep.axes[i].parameter] = point.values[i];
    }
    for (const ProblemKind kind : point.problems) {
      entry["problems"].push_back(nameOf(kind));
    }
  }
  return serialised({{"source", {{"kind", nameOf(sweep.source)}, {"device", sweep.device}}},
                     {"points", points}},
                    2) +
         "\n";
}

std::string jsonProfiles(const std::vector<std::pair<std::string, Profile>>& profiles) {
  Json list = Json::array();
  for (const auto& [name, profile] : profiles) {
    list.push_back({{"name", name},
                    {"device", profile.name},
                    {"measured", profile.measured},
                    {"about", profile.about}});
  }
  return serialised(list, 2) + "\n";
}

std::string jsonLessons(const std::vector<Lesson>& lessons) {
  Json list = Json::array();
  for (const Lesson& lesson : lessons) {
    list.push_back({{"name", lesson.name},
                    {"title", lesson.title},
                    {"variants", lesson.variants},
                    {"chapter", lesson.chapter}});
  }
  return serialised(list, 2) + "\n";
}

}  // namespace streamscope
