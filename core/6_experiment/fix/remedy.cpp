#include "core/6_experiment/fix/remedy.h"

#include <algorithm>
#include <set>

#include <fmt/core.h>

#include "core/2_rules/gpu_limits.h"
#include "core/4_scenario/document/edit.h"
#include "core/4_scenario/program/accesses.h"

namespace streamscope::fix {
namespace {

using program::Call;

/// The entry of "streams" or "buffers" that declares a name: its own, or one with a `count`.
std::string declarationOf(const Node& entries, std::string name) {
  while (!name.empty() && entries.find(name) == nullptr) {
    name = name.back() >= '0' && name.back() <= '9' ? name.substr(0, name.size() - 1) : "";
  }
  return name;
}

/// Sets a field in the declaration of each of `names`.
Remedy declare(const Subject& subject, std::string title, std::string_view sectionName,
               const FormSpec& form, const std::set<std::string>& names, std::string_view field,
               std::string_view value) {
  std::set<std::string> entries;
  for (const std::string& name : names) {
    entries.insert(declarationOf(subject.scenario.fields[sectionName], name));
  }
  entries.erase("");
  Remedy remedy{std::move(title)};
  for (const std::string& entry : entries) {
    remedy.parts.push_back({entry, {[=, &form](Scenario& scenario) {
                              Node& fields = *section(scenario, sectionName).find(entry);
                              fields.shape = Node::Shape::Map;
                              setField(fields, form, field, Node::scalar(value));
                              return true;
                            }}});
  }
  return remedy;
}

Remedy setting(std::string title, std::string_view name, const std::string& value) {
  return {std::move(title), {{"", {[=](Scenario& scenario) {
                                Node& settings = section(scenario, "settings");
                                settings.shape = Node::Shape::Map;
                                setField(settings, settingsForm(), name, Node::scalar(value));
                                return true;
                              }}}}};
}

/// A part for each step that made one of the finding's calls, and for which `ways` gives any.
Remedy forBlamedSteps(const Subject& subject, const Finding& finding, std::string title,
                      const std::function<std::vector<Edit>(const Call&)>& ways) {
  Remedy remedy{std::move(title)};
  std::set<StepId> seen;
  for (const CallId id : finding.calls) {
    if (const Call* call = subject.callOf(id);
        call != nullptr && call->step && seen.insert(call->step).second) {
      if (std::vector<Edit> edits = ways(*call); !edits.empty()) {
        remedy.parts.push_back({call->label, std::move(edits)});
      }
    }
  }
  return remedy;
}

Remedy pinning(const Subject& subject, const Finding& finding) {
  std::set<std::string> buffers;
  for (const OpId id : finding.ops) {
    const Call* const call = subject.callOf(id);
    if (const auto* copy = call != nullptr ? call->as<program::Copy>() : nullptr) {
      buffers.insert(
          subject.program[(copy->from.memory == Memory::Pageable ? copy->from : copy->to).buffer]
              .name);
    }
  }
  return pinningOf(subject, buffers);
}

Remedy unblocking(const Subject& subject, const Finding& finding) {
  const Trace& trace = subject.run.trace;
  std::set<std::string> streams;
  for (const OpId id : finding.ops) {
    for (const Wait wait : subject.run.analysis.waits.of(id)) {
      for (const OpId party : {id, wait.cause == Cause::DefaultStream ? wait.blocker : id}) {
        if (party && trace.streams[trace.ops[party].stream].kind == StreamKind::Blocking) {
          streams.emplace(trace.streamName(trace.ops[party].stream));
        }
      }
    }
  }
  return declare(subject, "Make {} non-blocking", "streams", streamForm(), streams, "non_blocking",
                 "true");
}

Remedy urgentCollectives(const Subject& subject) {
  std::set<std::string> streams;
  for (const Call& call : subject.program.calls) {
    if (collectiveOf(call, subject.program) != nullptr) {
      streams.insert(subject.program[call.stream].name);
    }
  }
  return declare(subject, "Raise the priority of {}", "streams", streamForm(), streams, "priority",
                 "-1");
}

/// Frees a buffer in the stream that used it last, and allocates it in the one that used it first.
std::vector<Edit> streamOrderings(const Subject& subject, const Call& release) {
  const Program& program = subject.program;
  const auto* free = release.as<program::Free>();
  if (free == nullptr || program[free->buffer].memory != Memory::Device) {
    return {};
  }
  const Call* alloc = nullptr;
  const Call* firstUse = nullptr;
  const Call* lastUse = nullptr;
  const Call* lastIssue = nullptr;
  for (const Call* call = program.calls.data(); call != &release; ++call) {
    if (call->is<program::Alloc>() && call->as<program::Alloc>()->buffer == free->buffer) {
      alloc = call;
      firstUse = lastUse = nullptr;
    } else if (call->stream) {
      lastIssue = call;
      forEachAccess(*call, program, [&](const program::Region& region, program::Access /*kind*/) {
        lastUse = region.buffer == free->buffer ? call : lastUse;
        firstUse = firstUse != nullptr ? firstUse : lastUse;
      });
    }
  }
  const Call* const last = lastUse != nullptr ? lastUse : lastIssue;
  if (last == nullptr) {
    return {};
  }
  const Call* const first = firstUse != nullptr ? firstUse : last;
  const auto inStreams = [&](const std::string& allocIn, const std::string& freeIn) -> Edit {
    return [=, allocStep = alloc != nullptr ? alloc->step : StepId(),
            freeStep = release.step](Scenario& scenario) {
      setStepField(scenario, allocStep, "stream", allocIn);
      return setStepField(scenario, freeStep, "stream", freeIn);
    };
  };
  return {inStreams(streamAsWritten(subject.scenario, *first),
                    streamAsWritten(subject.scenario, *last)),
          inStreams(program[first->stream].name, program[last->stream].name)};
}

Remedy warming(const Subject& subject) {
  Remedy remedy{"Launch {} once beforehand"};
  std::set<StepId> seen;
  for (const Call& call : subject.program.calls) {
    if (call.is<program::Kernel>() && call.as<program::Kernel>()->cold &&
        seen.insert(call.step).second) {
      remedy.parts.push_back({call.label, {[step = call.step](Scenario& scenario) {
                                return setStepField(scenario, step, "cold", "");
                              }}});
    }
  }
  return remedy;
}

}  // namespace

bool Remedy::applyAll(Scenario& scenario) const {
  return std::ranges::all_of(parts, [&](const Part& part) { return part.ways.front()(scenario); });
}

const Call* Subject::callOf(CallId id) const {
  const CallPosition position = id ? run.trace.calls[id].position : CallPosition();
  return position.value() < program.calls.size() ? &program[position] : nullptr;
}

const Call* Subject::callOf(OpId id) const {
  const Op op = run.trace.ops[id];
  const Call* const call = callOf(op.call);
  const auto* launch = call != nullptr ? call->as<program::LaunchGraph>() : nullptr;
  if (launch == nullptr) {
    return call;
  }
  const std::vector<program::Graph::Node>& nodes = program[launch->graph].nodes;
  return op.graphNode - 1 < nodes.size() ? &nodes[op.graphNode - 1].call : nullptr;
}

std::string tellApart(const std::string& label, int line, const std::string& otherLabel) {
  return label == otherLabel && line > 0 ? fmt::format("{} on line {}", label, line) : label;
}

std::string declareNew(Scenario& scenario, std::string_view sectionName, std::string_view stem,
                       std::initializer_list<std::pair<std::string_view, std::string>> fields) {
  Node& entries = section(scenario, sectionName);
  std::string name = unusedName(entries, stem);
  Node& entry = entries.set(name, Node::map());
  for (const auto& [field, value] : fields) {
    entry.set(field, value);
  }
  return name;
}

bool setStepField(Scenario& scenario, StepId id, std::string_view field, std::string_view value) {
  Step* const step = findStep(scenario, id);
  if (step != nullptr) {
    setField(step->fields, stepForm(step->kind), field, Node::scalar(value));
  }
  return step != nullptr;
}

std::string streamAsWritten(const Scenario& scenario, const Call& call) {
  const Step* const step = findStep(scenario, call.step);
  return step == nullptr || step->fields["stream"].empty() ? "default"
                                                           : step->fields["stream"].text;
}

Remedy pinningOf(const Subject& subject, const std::set<std::string>& buffers) {
  return declare(subject, "Pin {}", "buffers", bufferForm(), buffers, "memory", "pinned");
}

std::vector<std::vector<Remedy>> remediesFor(const Subject& subject, const Finding& finding) {
  const auto postponed = [](const Call& call) {
    return call.isOperation() ? std::vector<Edit>() : postponements(call.step);
  };
  switch (finding.kind) {
    case FindingKind::PageableCopy:
      return {{pinning(subject, finding)}};
    case FindingKind::DefaultStream:
      return {{unblocking(subject, finding)}};
    case FindingKind::ImplicitSync:
      return {{keepingMemory(subject)},
              {forBlamedSteps(subject, finding, "Make {} stream-ordered",
                              [&](const Call& call) { return streamOrderings(subject, call); })},
              {forBlamedSteps(subject, finding, "Move {} behind the later work", postponed)}};
    case FindingKind::EarlySync:
      return {{forBlamedSteps(subject, finding, "Move {} behind the later work", postponed)}};
    case FindingKind::LaunchBlocking:
      return {{setting("Turn blocking launches off", "launch_blocking", "")}};
    case FindingKind::LazyLoading:
      return {{warming(subject)}};
    case FindingKind::FalseDependency:
      return {{setting(fmt::format("Raise the connections to {}", kMostConnections), "connections",
                       std::to_string(kMostConnections))},
              reorderings(subject, finding)};
    case FindingKind::CopyEngine:
      return {reorderings(subject, finding)};
    case FindingKind::GpuFull:
      return {{nodePriorities(subject)}, reorderings(subject, finding)};
    case FindingKind::HostBound:
      return {{offloading(subject, finding)}, {updatingGraphs(subject)}};
    case FindingKind::SyncStall:
      return {{unstalling(subject, finding)}, {updatingGraphs(subject)}};
    case FindingKind::LaunchBound:
      return {{graphing(subject)}, {updatingGraphs(subject)}};
    case FindingKind::SmallCopies:
      return {{gathering(subject, finding)}, {batching(subject, finding)}};
    case FindingKind::SingleStream:
      return {{sideStreams(subject), prefetching(subject)}};
    case FindingKind::ExposedCommunication:
      return {{urgentCollectives(subject), overlappingCollectives(subject)}};
    default:
      return {};
  }
}

}  // namespace streamscope::fix
