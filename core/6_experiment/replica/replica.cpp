#include "core/6_experiment/replica/replica.h"

#include <algorithm>

#include <fmt/core.h>

#include "core/1_base/error.h"
#include "core/1_base/text.h"
#include "core/3_trace/excerpt.h"
#include "core/3_trace/order/call_facts.h"
#include "core/3_trace/order/tolerances.h"
#include "core/4_scenario/document/parse.h"
#include "core/4_scenario/document/print.h"
#include "core/4_scenario/expand/expand.h"
#include "core/4_scenario/program/limits.h"
#include "core/6_experiment/replica/fidelity.h"
#include "core/6_experiment/replica/replicator.h"

namespace streamscope {
namespace {

/// A host that is far ahead of its GPU issued the work of a range long before it. Those calls are
/// moved up to the range, or the replica would begin with an idle GPU.
Trace partOf(const Trace& trace, TimeRange range) {
  Trace part = excerpt(trace, range).trace;
  for (const OpId id : part.ops.ids()) {
    range = {std::min(range.start, part.ops[id].start - kRuleLead),
             std::max(range.end, part.ops[id].end)};
  }
  // Its time from then on went into work that is not in the range.
  const CallId last = part.ops.empty() ? CallId() : part.ops[OpId(part.ops.size() - 1)].call;
  CalledFunctions functions(part);
  for (const CallId id :
       Indices<Call>(last ? last.value() + 1 : part.calls.size(), part.calls.size())) {
    if (part.calls[id].kind == CallKind::Issue && functions[id].takesTurn()) {
      range.end =
          std::clamp(std::max(part.calls[id].start, part.calls[last].end), range.start, range.end);
    }
  }
  for (const CallId id : part.calls.ids()) {
    part.calls.set<&Call::start>(id, std::clamp(part.calls[id].start, range.start, range.end));
    part.calls.set<&Call::end>(id, std::clamp(part.calls[id].end, range.start, range.end));
  }
  return part;
}

void requireFit(const Trace& trace) {
  if (trace.ops.empty()) {
    throw Error(Fault::BadInput, "there is no kernel, copy or memset to make a scenario of");
  }
  if (const std::size_t count = trace.ops.size() + trace.marks.size(); count > kMostReplicated) {
    const OpId last(trace.ops.size() * (kMostReplicated * 9 / 10) / count);
    const Nanos start = trace.ops[OpId(0)].start;
    throw Error(Fault::BadInput,
                "{} operations and events are too many for a scenario, which takes {}; "
                "choose a range of a few iterations, such as from {} to {}",
                count, kMostReplicated, formatDuration(start),
                formatDuration(trace.ops[last].start));
  }
}

Program programOf(const std::string& text) {
  try {
    return expand(parseScenario(text, "the scenario"), {});
  } catch (const Error& error) {
    throw Error(Fault::BadInput, "this is too much for a scenario; choose a shorter range ({})",
                error.what());
  }
}

}  // namespace

Replica replicate(const Trace& trace, std::optional<TimeRange> range) {
  Trace part = range ? partOf(trace, *range) : Trace();
  requireFit(range ? part : trace);
  const AnalysedTrace run(range ? std::move(part) : Trace(trace), Loops::Ignore);
  Scenario scenario = replica::scenarioOf(run);
  scenario.fields.set("version", std::to_string(kScenarioVersion));
  scenario.fields.set(
      "title", "Replica of " + (heading(trace).empty() ? "a trace" : printable(heading(trace))));
  std::string about = fmt::format(
      "Made from a trace ({}) that took {}{}. Kernels are stand-ins of at most one wave, "
      "and each stream has buffers of its own, so `check` says nothing of the program.\n",
      printable(provenance(trace)), formatDuration(extentOf(run.trace).duration()),
      range ? fmt::format(" for the work from {} to {}", formatDuration(range->start),
                          formatDuration(range->end))
            : "");
  scenario.fields.set("about", about);
  Replica result{printScenario(scenario)};
  result.warnings = replica::shortcomingsOf(programOf(result.text), run);
  if (!result.warnings.empty()) {
    for (const std::string& warning : result.warnings) {
      about += fmt::format("\nNote: {}.\n", warning);
    }
    scenario.fields.set("about", about);
    result.text = printScenario(scenario);
  }
  if (result.text.size() > limits::kScenarioBytes) {
    throw Error(Fault::BadInput,
                "this is too much for a scenario, whose file holds {}; choose a shorter range",
                formatBytes(limits::kScenarioBytes));
  }
  return result;
}

}  // namespace streamscope
