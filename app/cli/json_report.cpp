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

}  // namespace

std::string jsonReport(const Trace& trace, bool isRecording, const Verdicts& verdicts, bool ops,
                       const std::vector<std::string>& warnings) {
  const Summary summary = summarise(trace);
  Json report{{"source",
               {{"kind", nameOf(trace.info.source)},
                {"device", deviceNames(trace)},
                {"recording", isRecording},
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
              {"expectations", Json::array()},
              {"warnings", warnings}};
  if (const std::vector<Nanos>& times = trace.info.runWallTimes; !times.empty()) {
    const Spread spread = spreadOf(times);
    report["runs"] = {{"wall_ns", times},
                      {"min_ns", spread.least},
                      {"median_ns", spread.median},
                      {"max_ns", spread.most}};
  }
  for (const Verdict& verdict : verdicts.checked) {
    report["expectations"].push_back({{"expect", verdict.expectation}, {"held", verdict.held}});
  }
  if (ops) {
    report["ops"] = opsToJson(trace);
  }
  return serialised(report, 2) + "\n";
}

std::string jsonLessons(const std::vector<Lesson>& lessons) {
  Json list = Json::array();
  for (const Lesson& lesson : lessons) {
    list.push_back({{"name", lesson.name}, {"title", lesson.title}, {"variants", lesson.variants}});
  }
  return serialised(list, 2) + "\n";
}

}  // namespace streamscope::cli
