// The edits for a run whose pace is set by the host, or by one stream.

#include <algorithm>

#include <fmt/core.h>

#include "core/1_base/text.h"
#include "core/4_analysis/figures/link_speed.h"
#include "core/4_scenario/document/edit.h"
#include "core/4_scenario/program/copies.h"
#include "core/6_experiment/fix/step_uses.h"

namespace streamscope::fix {
namespace {

using StepSet = std::set<StepId>;

Remedy oneEdit(std::string title, Edit edit) {
  return {std::move(title), {{"", {std::move(edit)}}}};
}

/// An empty value removes the field.
void setFields(std::vector<Step>& steps, const StepSet& ids, std::string_view field,
               std::string_view value) {
  forEachStep(steps, [&](Step& step) {
    if (ids.contains(step.id)) {
      setField(step.fields, stepForm(step.kind), field, Node::scalar(value));
    }
  });
}

/// Null unless the call is a single copy between the host and a GPU.
const program::Copy* transferOf(const program::Call& call) {
  const auto* copy = call.as<program::Copy>();
  return copy != nullptr && !copy->batch &&
                 isHostMemory(copy->from.memory) != isHostMemory(copy->to.memory)
             ? copy
             : nullptr;
}

StepSet largeTransfers(const StepUses& uses, bool uploads) {
  return uses.stepsWhere([&](const program::Call& call) {
    const program::Copy* const copy = transferOf(call);
    return copy != nullptr && isHostMemory(copy->from.memory) == uploads &&
           copy->from.bytes() > kSmallCopyBytes;
  });
}

void moveToNewStream(Scenario& scenario, const StepSet& copies, std::string_view name) {
  setFields(scenario.steps, copies, "sync", "");
  setFields(scenario.steps, copies, "stream",
            declareNew(scenario, "streams", name, {{"non_blocking", "true"}}));
}

/// The sync steps that directly follow one of `copies`.
StepSet syncsAfter(const Subject& subject, const StepUses& uses, const StepSet& copies) {
  StepSet syncs;
  bool followsCopy = false;
  for (const program::Call& call : subject.program.calls) {
    if (followsCopy && call.step && call.is<program::Sync>()) {
      syncs.insert(call.step);
    }
    followsCopy =
        copies.contains(call.step) || (followsCopy && uses.dispatch().contains(call.step));
  }
  return syncs;
}

/// Puts runs of launches on one stream into graphs.
class Grapher {
 public:
  Grapher(const Subject& subject, const StepUses& uses)
      : dispatch_(uses.dispatch()), launches_(uses.stepsWhere([](const program::Call& call) {
          return call.is<program::Kernel, program::Memset>() ||
                 (call.is<program::Copy>() && !isBatch(call) && transferOf(call) == nullptr);
        })) {
    for (const program::Call& call : subject.program.calls) {
      if (launches_.contains(call.step)) {
        streams_[call.step].push_back(subject.program[call.stream].name);
      }
    }
  }

  bool operator()(Scenario& scenario) const {
    const std::size_t before = scenario.stepsNumbered;
    graphRuns(scenario.steps, scenario.stepsNumbered);
    return scenario.stepsNumbered > before;
  }

 private:
  struct Run {
    std::string stream;
    std::size_t launches = 0;
  };

  /// Adds what the step launches to `run`. Returns false if it cannot be part of it.
  // NOLINTNEXTLINE(misc-no-recursion): steps are a tree.
  bool extend(Run& run, const Step& step) const {
    if (step.kind == StepKind::Repeat) {
      return std::ranges::all_of(step.body, [&](const Step& each) { return extend(run, each); });
    }
    if (!launches_.contains(step.id)) {
      return dispatch_.contains(step.id);
    }
    return std::ranges::all_of(streams_.at(step.id), [&](const std::string& stream) {
      run.stream = run.launches++ == 0 ? stream : run.stream;
      return stream == run.stream;
    });
  }

  // NOLINTNEXTLINE(misc-no-recursion): steps are a tree.
  void graphRuns(std::vector<Step>& steps, std::size_t& stepsNumbered) const {
    constexpr std::size_t kWorthAGraph = 8;
    std::vector<Step> edited;
    for (auto first = steps.begin(); first != steps.end();) {
      Run run;
      auto end = first;
      for (Run longer; end != steps.end() && extend(longer, *end); ++end) {
        run = longer;
      }
      if (run.launches >= kWorthAGraph) {
        Step& graph = edited.emplace_back(Step{StepId(stepsNumbered++), StepKind::Graph});
        graph.fields.set("stream", run.stream);
        std::move(first, end, std::back_inserter(graph.body));
        removeWithDispatch(graph.body, dispatch_, {});
      } else if (end == first) {
        graphRuns(edited.emplace_back(std::move(*end++)).body, stepsNumbered);
      } else {
        std::move(first, end, std::back_inserter(edited));
      }
      first = end;
    }
    steps = std::move(edited);
  }

  StepSet dispatch_;
  StepSet launches_;
  std::map<StepId, std::vector<std::string>> streams_;  ///< Of each call of a step.
};

/// The first of `copies` moves the bytes of all, between buffers of its own.
Edit gatherInFirst(const Subject& subject, const StepUses& uses, const StepSet& copies,
                   bool uploads) {
  Bytes bytes = 0;
  StepId first;
  for (const program::Call& call : subject.program.calls) {
    if (copies.contains(call.step)) {
      bytes += call.as<program::Copy>()->from.bytes();
      first = first ? first : call.step;
    }
  }
  StepSet doomed = copies;
  doomed.erase(first);
  doomed.merge(syncsAfter(subject, uses, doomed));
  return [=, dispatch = uses.dispatch(), count = copies.size()](Scenario& scenario) {
    const std::string size = fmt::format("{}B", bytes);
    const std::string host =
        declareNew(scenario, "buffers", "gathered", {{"memory", "pinned"}, {"size", size}});
    const std::string gpu =
        declareNew(scenario, "buffers", "gathered_gpu", {{"memory", "device"}, {"size", size}});
    setFields(scenario.steps, {first}, "from", uploads ? host : gpu);
    setFields(scenario.steps, {first}, "to", uploads ? gpu : host);
    setFields(scenario.steps, {first}, "label", counted(count, "copy", "copies") + " in one");
    removeWithDispatch(scenario.steps, doomed, dispatch);
    return true;
  };
}

}  // namespace

Remedy offloading(const Subject& subject, const Finding& finding) {
  std::map<std::string, StepSet> byLabel;
  std::map<std::string, Nanos> times;
  Nanos total = 0;
  for (const CallId id : finding.calls) {
    const program::Call* const call = subject.callOf(id);
    const auto* work = call != nullptr ? call->as<program::HostWork>() : nullptr;
    if (work != nullptr && work->accesses == program::Accesses()) {
      byLabel[call->label].insert(call->step);
      times[call->label] += work->duration.value_or(0);
      total += work->duration.value_or(0);
    }
  }
  // Small pauses all over a program are not what anybody would move.
  std::erase_if(byLabel, [&](const auto& each) { return 20 * times[each.first] < total; });
  Remedy remedy{"Let other threads do {} ahead of time"};
  for (const auto& [label, steps] : byLabel) {
    remedy.parts.push_back({label, {[ids = steps](Scenario& scenario) {
                              setFields(scenario.steps, ids, "duration", "0");
                              return true;
                            }}});
  }
  return remedy;
}

Remedy unstalling(const Subject& subject, const Finding& finding) {
  const StepUses uses(subject);
  StepSet doomed = uses.stepsWhere([&](const program::Call& call) {
    const program::Copy* const copy = transferOf(call);
    return copy != nullptr && uses.isInert(*copy) && isHostMemory(copy->to.memory) &&
           copy->from.bytes() <= kSmallCopyBytes;
  });
  const bool keepsValues = !doomed.empty();
  doomed.merge(syncsAfter(subject, uses, doomed));
  StepSet plainCopies;
  for (const CallId id : finding.calls) {
    if (const program::Call* call = subject.callOf(id); call != nullptr && call->step) {
      (call->is<program::Sync>() ? doomed : plainCopies).insert(call->step);
    }
  }
  return oneEdit(
      keepsValues ? "Keep the values on the GPU, and do not wait" : "Do not wait for the GPU",
      [=, dispatch = uses.dispatch()](Scenario& scenario) {
        setFields(scenario.steps, plainCopies, "sync", "");
        removeWithDispatch(scenario.steps, doomed, dispatch);
        return true;
      });
}

Remedy keepingMemory(const Subject& subject) {
  const StepUses uses(subject);
  const HostTime host(subject.run.trace, subject.run.analysis.graph);
  StepSet doomed;
  for (const CallId id : subject.run.trace.calls.ids()) {
    if (const Call call = subject.run.trace.calls[id];
        call.kind == CallKind::HostWork && host.managesMemory(id)) {
      doomed.insert(call.step);
    }
  }
  if (doomed.empty()) {
    return {};
  }
  doomed.merge(uses.stepsWhere([](const program::Call& call) { return call.is<program::Free>(); }));
  return oneEdit("Keep the memory, instead of freeing and allocating it", [=](Scenario& scenario) {
    removeWithDispatch(scenario.steps, doomed, {});
    return true;
  });
}

Remedy graphing(const Subject& subject) {
  return oneEdit("Launch the kernels as a graph", Grapher(subject, StepUses(subject)));
}

Remedy gathering(const Subject& subject, const Finding& finding) {
  const StepUses uses(subject);
  std::array<StepSet, 2> copies;  // Downloads, and uploads.
  for (const OpId id : finding.ops) {
    const program::Call* const call = subject.callOf(subject.run.trace.ops[id].call);
    const program::Copy* const copy = call != nullptr ? transferOf(*call) : nullptr;
    if (copy != nullptr && uses.isInert(*copy) && uses.callsOf(call->step) == 1) {
      copies.at(isHostMemory(copy->from.memory) ? 1 : 0).insert(call->step);
    }
  }
  const bool uploads = copies[1].size() >= copies[0].size();
  const StepSet& chosen = copies.at(uploads ? 1 : 0);
  return chosen.size() < 2
             ? Remedy()
             : oneEdit(fmt::format("Gather {} in one",
                                   counted(chosen.size(), uploads ? "upload" : "download")),
                       gatherInFirst(subject, uses, chosen, uploads));
}

Remedy sideStreams(const Subject& subject) {
  const StepUses uses(subject);
  Remedy remedy{"Move the copies off the kernels' stream, to {}"};
  for (const bool uploads : {true, false}) {
    const StepSet copies = largeTransfers(uses, uploads);
    const std::string name = uploads ? "uploads" : "downloads";
    if (!copies.empty()) {
      remedy.parts.push_back({name, {[=](Scenario& scenario) {
                                moveToNewStream(scenario, copies, name);
                                return true;
                              }}});
    }
  }
  return remedy;
}

Remedy prefetching(const Subject& subject) {
  const StepUses uses(subject);
  const StepSet large = largeTransfers(uses, /*uploads=*/true);
  std::vector<StepId> uploads;
  std::set<std::string> pageable;
  for (const program::Call& call : subject.program.calls) {
    if (large.contains(call.step) && uses.callsOf(call.step) == 1 &&
        uses.isInert(*transferOf(call))) {
      uploads.push_back(call.step);
      if (const program::Region& from = transferOf(call)->from; from.memory == Memory::Pageable) {
        pageable.insert(subject.program[from.buffer].name);
      }
    }
  }
  if (uploads.empty()) {
    return {};
  }
  const Remedy pinning = pinningOf(subject, pageable);
  return oneEdit(pinning.parts.empty()
                     ? "Issue the uploads ahead, on a stream of their own"
                     : "Pin the uploads, and issue them ahead on a stream of their own",
                 [=](Scenario& scenario) {
                   moveToNewStream(scenario, {uploads.begin(), uploads.end()}, "uploads");
                   return pinning.applyAll(scenario) &&
                          moveSteps(scenario, uploads, {.before = scenario.steps.front().id});
                 });
}

}  // namespace streamscope::fix
