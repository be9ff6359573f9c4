#include "app/cli/json_report.h"

#include "core/analysis/summary.h"
#include "core/formats/json.h"

namespace streamscope::cli {
namespace {

Json opsToJson(const Trace& trace) {
  Json ops = Json::array();
  for (const OpId id : trace.ops.ids()) {
    const Op op = trace.ops[id];
    const StepId step = trace.stepOf(op.call);
    ops.push_back({{"id", id.value()},
                   {"label", trace.strings[op.label]},
                   {"kind", nameOf(op.kind)},
                   {"device", trace.devices[trace.streams[op.stream].device].ordinal},
                   {"stream", trace.streamName(op.stream)},
                   {"issued_ns", op.call ? Json(trace.calls[op.call].start) : Json()},
                   {"start_ns", op.start},
                   {"end_ns", op.end},
                   {"step", step ? Json(step.value()) : Json()}});
  }
  return ops;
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
  const Trace& trace = run.trace;
  const Summary summary = summarise(trace);
  Json report{{"source",
               {{"kind", nameOf(trace.info.source)},
                {"device", deviceNames(trace)},
                {"recording", false},
                {"recorded_at", trace.info.recordedAt}}},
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
  if (ops) {
    report["ops"] = opsToJson(trace);
  }
  return serialised(report, 2) + "\n";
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
    list.push_back({{"name", lesson.name}, {"title", lesson.title}, {"variants", lesson.variants}});
  }
  return serialised(list, 2) + "\n";
}

}  // namespace streamscope::cli
