#include "cupti/runner/annotate.h"

#include <unordered_map>
#include <unordered_set>

#include "core/1_base/overloaded.h"
#include "core/4_scenario/program/api_calls.h"

namespace streamscope {
namespace {

using Note = Annotations::Note;
using NamedStreamId = Index<Annotations::NamedStream>;

Note describe(const program::Call& call, const Program& program) {
  Note note{.step = call.step, .label = call.label, .function = apiNameOf(call, program)};
  const auto memoryOf = [&](const program::Region& region) {
    note.rows = region.is2D() ? static_cast<std::uint32_t>(region.rows) : 0;
    return region.memory;
  };
  std::visit(Overloaded{[&](const program::Copy& copy) {
                          note.from = memoryOf(copy.from);
                          note.to = memoryOf(copy.to);
                        },
                        [&](const program::Kernel& kernel) {
                          note.cooperativeBlocks =
                              kernel.cooperative && kernel.blocks > 1 ? kernel.blocks : 0;
                        },
                        [&](const program::Memset& fill) { note.to = memoryOf(fill.to); },
                        [&](const program::StopTimer& timer) {
                          note.bytes = timer.bytes;
                          note.items = timer.items;
                        },
                        [&](const auto& action) {
                          if constexpr (requires { action.event; }) {
                            if (action.event) {
                              note.event = program[action.event].name;
                            }
                          }
                        }},
             call.action);
  return note;
}

}  // namespace

Annotations annotate(Annotations annotations, const Program& program) {
  annotations.hasEveryRecord = true;
  std::vector<NamedStreamId> named(program.streams.size());
  for (const Index<program::Stream> id : usedStreams(program)) {
    named[id.value()] = NamedStreamId(annotations.streams.size());
    const auto& [name, kind, priority, device, green] = program[id];
    annotations.streams.push_back(
        {name, kind, device, green ? green.value() + 1 : 0, green ? program[green].sms : 0});
  }
  annotations.noteFor = [&program, named = std::move(named)](std::uint64_t tag) {
    const program::Call& call = program.calls.at(tag);
    Note note = describe(call, program);
    note.stream = call.stream ? named[call.stream.value()] : NamedStreamId();
    note.position = CallPosition(tag);
    return note;
  };
  annotations.noteForNode = [&program](CallPosition position, std::uint32_t node) {
    const auto* launch = program[position].as<program::LaunchGraph>();
    const bool known = launch != nullptr && node <= program[launch->graph].nodes.size();
    return known ? describe(program[launch->graph].nodes[node - 1].call, program) : Note();
  };
  return annotations;
}

void foldCallsOfSteps(activity::Records& records, const Program& program) {
  std::unordered_map<std::uint32_t, const program::Call*> steps;  // By correlation.
  for (const auto& [correlation, tag] : records.tags) {
    const program::Call& call = program.calls.at(tag);
    if (call.is<program::BuildGraph>() ||
        (call.is<program::Sync>() && call.as<program::Sync>()->polls)) {
      steps[correlation] = &call;
    }
  }
  if (steps.empty()) {
    return;
  }
  // The last call stays, since that of a poll has the record of what it waited for.
  std::ranges::sort(records.calls, {},
                    [](const activity::ApiCall& call) { return call.time.start; });
  std::unordered_map<const program::Call*, const activity::ApiCall*> latest;
  std::unordered_set<std::uint32_t> folded;
  for (activity::ApiCall& call : records.calls) {
    if (const auto step = steps.find(call.correlation); step != steps.end()) {
      if (const activity::ApiCall* earlier = std::exchange(latest[step->second], &call)) {
        call.time.start = earlier->time.start;
        folded.insert(earlier->correlation);
      }
      call.name = records.names.intern(apiNameOf(*step->second, program));
      call.isPoll = step->second->is<program::Sync>();
    }
  }
  const auto isFolded = [&](const auto& record) { return folded.contains(record.correlation); };
  std::erase_if(records.calls, isFolded);
  std::erase_if(records.eventUses, isFolded);
}

}  // namespace streamscope
