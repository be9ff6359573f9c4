#include "cupti/runner/annotate.h"

#include "core/1_base/overloaded.h"

namespace streamscope {
namespace {

using Note = Annotations::Note;
using NamedStreamId = Index<Annotations::NamedStream>;

Note describe(const program::Call& call, const Program& program) {
  Note note{.step = call.step, .label = call.label};
  const auto memoryOf = [&](const program::Region& region) {
    note.rows = region.is2D() ? static_cast<std::uint32_t>(region.rows) : 0;
    return region.memory;
  };
  std::visit(Overloaded{[&](const program::Copy& copy) {
                          note.from = memoryOf(copy.from);
                          note.to = memoryOf(copy.to);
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
    annotations.streams.push_back({program[id].name, program[id].kind, program[id].device});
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

}  // namespace streamscope
