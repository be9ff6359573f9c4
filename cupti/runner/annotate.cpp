#include "cupti/runner/annotate.h"

#include "core/base/overloaded.h"

namespace streamscope {
namespace {

using Note = Annotations::Note;
using NamedStreamId = Index<Annotations::NamedStream>;

Note describe(const program::Call& call, const Program& program) {
  Note note{.step = call.step, .label = call.label};
  const auto memoryOf = [&](const program::Region& region) {
    note.rows = region.is2D() ? static_cast<std::uint32_t>(region.rows) : 0;
    return program.buffers[region.buffer.value()].memory;
  };
  std::visit(Overloaded{[&](const program::Copy& copy) {
                          note.from = memoryOf(copy.from);
                          note.to = memoryOf(copy.to);
                        },
                        [&](const program::Memset& fill) { note.to = memoryOf(fill.to); },
                        [&](const auto& action) {
                          if constexpr (requires { action.event; }) {
                            if (action.event) {
                              note.event = program.events[action.event.value()].name;
                            }
                          }
                        }},
             call.action);
  return note;
}

}  // namespace

Annotations annotate(Annotations annotations, const Program& program) {
  std::vector<bool> used(program.streams.size());
  for (const program::Call& call : program.calls) {
    if (call.stream) {
      used[call.stream.value()] = true;
    }
  }
  std::vector<NamedStreamId> named(program.streams.size());
  for (std::size_t i = 0; i < used.size(); ++i) {
    if (used[i]) {
      named[i] = NamedStreamId(annotations.streams.size());
      annotations.streams.push_back({program.streams[i].name, program.streams[i].kind});
    }
  }
  annotations.noteFor = [&program, named = std::move(named)](std::uint64_t tag) {
    const program::Call& call = program.calls.at(tag);
    Note note = describe(call, program);
    note.stream = call.stream ? named[call.stream.value()] : NamedStreamId();
    return note;
  };
  return annotations;
}

}  // namespace streamscope
