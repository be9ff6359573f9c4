#include "core/7_session/report/json_report.h"

#include <functional>

#include "core/1_base/json.h"
#include "core/3_trace/ranks.h"
#include "core/3_trace/sites.h"
#include "core/4_analysis/figures/kernel_totals.h"
#include "core/4_analysis/figures/summary.h"
#include "core/4_scenario/document/print.h"

namespace streamscope {
namespace {

template <class Target>
Json idToJson(Index<Target> id) {
  return id ? Json(id.value()) : Json();
}

template <class Value>
Json valueOrNull(const std::optional<Value>& value) {
  return value ? Json(*value) : Json();
}

/// An array of what `toJson` makes of each item.
Json arrayOf(const auto& items, const auto& toJson) {
  Json array = Json::array();
  for (const auto& item : items) {
    array.push_back(std::invoke(toJson, item));
  }
  return array;
}

std::string asDocument(const Json& json) {
  return serialised(json, 2) + "\n";
}

Json waitToJson(const Wait& wait) {
  return {{"start_ns", wait.time.start},
          {"end_ns", wait.time.end},
          {"cause", nameOf(wait.cause)},
          {"blocker", idToJson(wait.blocker)},
          {"evidence", nameOf(wait.evidence)}};
}

Json frameToJson(const Trace& trace, FrameId id) {
  const StackFrame frame = trace.frames[id];
  return {{"file", trace.strings[frame.file]},
          {"line", frame.line},
          {"function", trace.strings[frame.function]}};
}

/// Null if the stack has no site.
Json siteToJson(const Trace& trace, FrameId stack) {
  const FrameId frame = siteFrameOf(trace, stack);
  return frame ? frameToJson(trace, frame) : Json();
}

Json opsToJson(const Trace& trace, const Waits& waits) {
  const StreamRanks ranks(trace);
  return arrayOf(trace.ops.ids(), [&](OpId id) {
    const Op op = trace.ops[id];
    const Wait release = waits.releaseOf(id);
    return Json{{"id", id.value()},
                {"label", trace.strings[op.label]},
                {"kind", nameOf(op.kind)},
                {"rank", idToJson(ranks[op.stream])},
                {"collective",
                 op.collective == CollectiveKind::None ? Json() : Json(nameOf(op.collective))},
                {"device", trace.devices[trace.streams[op.stream].device].ordinal},
                {"stream", trace.streamName(op.stream)},
                {"issued_ns", op.call ? Json(trace.calls[op.call].start) : Json()},
                {"start_ns", op.start},
                {"end_ns", op.end},
                {"unfinished", op.ending == Ending::Unfinished},
                {"correlation", op.call ? Json(trace.calls[op.call].correlation) : Json()},
                {"step", idToJson(trace.stepOf(op.call))},
                {"site", siteToJson(trace, op.call ? trace.calls[op.call].stack : FrameId())},
                {"cause", nameOf(release.cause)},
                {"blocker", idToJson(release.blocker)},
                {"evidence", nameOf(release.evidence)},
                {"waits", arrayOf(waits.of(id), waitToJson)}};
  });
}

Json kernelsToJson(const Trace& trace) {
  return arrayOf(kernelTotals(trace), [&](const KernelTotal& total) {
    const Op op = trace.ops[total.longest];
    return Json{
        {"label", trace.strings[op.label]}, {"kind", nameOf(op.kind)}, {"count", total.count},
        {"total_ns", total.total},          {"min_ns", total.least},   {"max_ns", total.most}};
  });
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

Json stackToJson(const Trace& trace, FrameId stack) {
  return arrayOf(framesOf(trace, stack), [&](FrameId id) { return frameToJson(trace, id); });
}

Json sitesToJson(const Trace& trace, const Finding& finding) {
  return arrayOf(finding.sites, [&](const Site& site) {
    Json entry = siteToJson(trace, site.stack);
    entry["count"] = site.count;
    entry["cost_ns"] = site.cost;
    entry["stack"] = stackToJson(trace, site.stack);
    return entry;
  });
}

Json findingsToJson(const AnalysedTrace& run) {
  return arrayOf(run.analysis.findings, [&](const Finding& finding) {
    return Json{{"id", nameOf(finding.kind)},
                {"phase", nameOf(finding.phase)},
                {"cost_ns", finding.cost},
                {"gain_per_iteration_ns", run.gainOf(finding).value_or(0)},
                {"matters", finding.matters()},
                {"rank", idToJson(finding.rank)},
                {"message", messageOf(finding, run.trace)},
                {"advice", run.adviceFor(finding)},
                {"sites", sitesToJson(run.trace, finding)},
                {"ops", arrayOf(finding.ops, &OpId::value)}};
  });
}

Json iterationsToJson(const std::optional<Loop>& loop) {
  if (!loop) {
    return {};
  }
  return {{"count", loop->count()},
          {"from_ns", loop->steady().start},
          {"to_ns", loop->steady().end},
          {"mean_ns", loop->mean()},
          {"median_ns", loop->timeOf(loop->typical()).duration()},
          {"max_ns", loop->timeOf(loop->slowest()).duration()}};
}

Json ranksToJson(const Analysis& analysis) {
  Json list = Json::array();
  for (std::size_t i = 0; i < analysis.ofJob.ranks.size(); ++i) {
    const RankSummary& rank = analysis.job->ranks[i];
    const JobFigures::OfRank& figures = analysis.ofJob.ranks[i];
    list.push_back({{"rank", rank.rank.value()},
                    {"late_ns", figures.late},
                    {"compute_ns", figures.compute},
                    {"waiting_ns", figures.waiting},
                    {"communication_ns", figures.communication},
                    {"exposed_communication_ns", figures.exposed},
                    {"clock_correction_ns", rank.correction},
                    {"clock_error_ns", rank.clockError}});
  }
  return list;
}

Json trafficToJson(const JobFigures::Traffic& traffic) {
  return {{"kind", nameOf(traffic.kind)},
          {"ranks", traffic.groupSize == 0 ? Json() : Json(traffic.groupSize)},
          {"bytes", traffic.bytes == 0 ? Json() : Json(traffic.bytes)},
          {"count", traffic.count},
          {"waiting_ns", traffic.waiting},
          {"moving_ns", traffic.moving},
          {"bus_gb_per_s", valueOrNull(traffic.busBandwidth())}};
}

Json hangToJson(const Job::Hang& hang) {
  return {{"kind", nameOf(hang.kind)},
          {"communicator", hang.group},
          {"number", hang.number},
          {"start_ns", hang.time.start},
          {"waiting", arrayOf(hang.waiting, &Rank::value)},
          {"absent", arrayOf(hang.absent, &Rank::value)},
          {"message", describeHang(hang)}};
}

Json gpuTimeToJson(const AnalysedTrace& run) {
  const GpuTime time = run.gpuTime();
  Json object{{"busy", time.busy}};
  for (const auto& [cause, idle] : time.longestIdleFirst()) {
    object[std::string(nameOf(cause))] = idle;
  }
  return object;
}

Json timesToJson(const ByCause<Nanos>& times) {
  Json object = Json::object();
  for (const auto& [cause, time] : longestFirst(times)) {
    object[std::string(nameOf(cause))] = time;
  }
  return object;
}

Json fixesToJson(const Fixes& fixes) {
  return arrayOf(fixes.offered, [&](const Fix& fix) {
    return Json{
        {"for", fix.finding ? nameOf(*fix.finding) : nameOf(fixes.problems[fix.problem].kind)},
        {"edit", fix.title},
        {"device", fixes.device},
        {"simulated_wall_ns", fixes.simulatedWall},
        {"predicted_wall_ns", fix.predictedWall},
        {"scenario", printScenario(fix.scenario)}};
  });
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

/// It is named as the second run has it, if that does.
Json siteChangeToJson(const Trace& before, const Trace& after, const SiteChange& change) {
  Json entry = change.after ? frameToJson(after, change.after->site)
                            : frameToJson(before, change.before.value_or(SiteChange::Side()).site);
  entry["before_ns"] = change.before ? Json(change.before->time) : Json();
  entry["after_ns"] = change.after ? Json(change.after->time) : Json();
  return entry;
}

Json problemsToJson(const std::vector<Problem>& problems) {
  return arrayOf(problems, [](const Problem& problem) {
    return Json{{"id", nameOf(problem.kind)},
                {"message", problem.message},
                {"labels", arrayOf(problem.parties, &Problem::Party::label)},
                {"lines", arrayOf(problem.parties, &Problem::Party::line)},
                {"fix", problem.fix}};
  });
}

Json racesToJson(const Trace& trace, const std::vector<ReportedRace>& races) {
  const auto siteOf = [&](FrameId stack) {
    Json site = siteToJson(trace, stack);
    site = site.is_null() ? Json{{"file", ""}, {"line", 0}, {"function", ""}} : site;
    site["stack"] = stackToJson(trace, stack);
    return site;
  };
  return arrayOf(races, [&](const ReportedRace& reported) {
    const Race& race = reported.example;
    return Json{
        {"id", nameOf(ProblemKind::Race)},
        {"certain", reported.isCertain()},
        {"count", reported.count},
        {"bytes", race.bytes},
        {"message", reported.message},
        {"fix", reported.fix},
        {"labels", Json::array({trace.strings[race.firstLabel], trace.strings[race.secondLabel]})},
        {"streams",
         Json::array({trace.streamName(race.firstStream), trace.streamName(race.secondStream)})},
        {"sites", Json::array({siteOf(race.firstStack), siteOf(race.secondStack)})}};
  });
}

Json timersToJson(const std::vector<TimerTotal>& timers) {
  return arrayOf(timers, [](const TimerTotal& timer) {
    return Json{{"name", timer.name},
                {"elapsed_ns", timer.elapsed},
                {"gb_per_s", timer.gbPerSecond().value_or(0)},
                {"ns_per_item", timer.nanosPerItem().value_or(0)},
                {"passes", timer.passes}};
  });
}

}  // namespace

std::string jsonReport(const Report& run, bool ops) {
  const Trace& trace = run.run.trace;
  const Analysis& analysis = run.run.analysis;
  const Summary summary = run.run.summary();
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
              {"iterations", iterationsToJson(analysis.loop)},
              {"gpu_time_ns", gpuTimeToJson(run.run)},
              {"findings", findingsToJson(run.run)},
              {"ranks", ranksToJson(analysis)},
              {"collectives", arrayOf(analysis.ofJob.traffic, trafficToJson)},
              {"hangs", analysis.job ? arrayOf(analysis.job->hangs, hangToJson) : Json::array()},
              {"critical_path", arrayOf(analysis.path.operations(), &OpId::value)},
              {"critical_path_ns", timesToJson(analysis.path.byCause)},
              {"timers", timersToJson(timerTotals(trace))},
              {"problems", analysis.races.empty() ? problemsToJson(run.problems)
                                                  : racesToJson(trace, analysis.races)},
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
  return asDocument(report);
}

std::string jsonComparison(const AnalysedTrace& before, const AnalysedTrace& after,
                           const Comparison& comparison) {
  const auto side = [](const AnalysedTrace& run, Nanos wall) {
    return Json{{"source", sourceToJson(run.trace)},
                {"complete", run.trace.info.isComplete()},
                {"wall_ns", wall},
                {"iterations", iterationsToJson(run.analysis.loop)},
                {"critical_path_ns", timesToJson(run.analysis.path.byCause)},
                {"warnings", textsOf(run.trace.info.warnings)}};
  };
  Json findings = Json::array();
  for (const Comparison::FindingChange& change : comparison.findings) {
    findings.push_back({{"id", nameOf(change.kind)},
                        {"change", change.verdict()},
                        {"cost_before_ns", valueOrNull(change.before)},
                        {"cost_after_ns", valueOrNull(change.after)}});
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
  return asDocument({{"complete", before.trace.info.isComplete() && after.trace.info.isComplete()},
                     {"before", side(before, comparison.wallBefore)},
                     {"after", side(after, comparison.wallAfter)},
                     {"compared", comparison.iterations ? "iterations" : "wall"},
                     {"slower_percent", comparison.slowerByPercent()},
                     {"sites", arrayOf(comparison.sites,
                                       [&](const SiteChange& change) {
                                         return siteChangeToJson(before.trace, after.trace, change);
                                       })},
                     {"findings", std::move(findings)},
                     {"ops", std::move(ops)}});
}

std::string jsonProblems(const std::vector<Problem>& problems) {
  return asDocument({{"problems", problemsToJson(problems)}});
}

std::string jsonCheck(const Trace& trace, const std::vector<ReportedRace>& races) {
  Json kernels = Json::object();
  Json unknown = Json::array();
  for (const Coverage coverage :
       {Coverage::Instrumented, Coverage::ByArguments, Coverage::Unknown}) {
    kernels[std::string(nameOf(coverage))] = launchesWith(trace, coverage);
  }
  for (const CheckedKernel kernel : trace.checkedKernels) {
    if (kernel.coverage == Coverage::Unknown) {
      unknown.push_back({{"label", trace.strings[kernel.label]}, {"count", kernel.launches}});
    }
  }
  return asDocument({{"complete", wasFullyChecked(trace)},
                     {"kernels", std::move(kernels)},
                     {"unknown_kernels", std::move(unknown)},
                     {"problems", racesToJson(trace, races)},
                     {"warnings", StoredWarnings::of(trace.info.warnings).losses}});
}

std::string jsonSweep(const Sweep& sweep) {
  Json points = Json::array();
  for (const SweepPoint& point : sweep.points) {
    Json& entry =
        points.emplace_back(Json{{"set", Json::object()},
                                 {"wall_ns", valueOrNull(point.wall)},
                                 {"timers", timersToJson(point.timers)},
                                 {"problems", arrayOf(point.problems, nameOf<ProblemKind>)}});
    for (std::size_t i = 0; i < sweep.axes.size(); ++i) {
      entry["set"][sweep.axes[i].parameter] = point.values[i];
    }
  }
  return asDocument(
      {{"source", {{"kind", nameOf(sweep.source)}, {"device", sweep.device}}}, {"points", points}});
}

std::string jsonProfiles(const std::vector<std::pair<std::string, Profile>>& profiles) {
  Json list = Json::array();
  for (const auto& [name, profile] : profiles) {
    list.push_back({{"name", name},
                    {"device", profile.name},
                    {"measured", profile.measured},
                    {"about", profile.about}});
  }
  return asDocument(list);
}

std::string jsonLessons(const std::vector<Lesson>& lessons) {
  return asDocument(arrayOf(lessons, [](const Lesson& lesson) {
    return Json{{"name", lesson.name},
                {"title", lesson.title},
                {"variants", lesson.variants},
                {"chapter", lesson.chapter},
                {"exercise", lesson.isExercise}};
  }));
}

}  // namespace streamscope
