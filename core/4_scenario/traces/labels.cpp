#include "core/4_scenario/traces/labels.h"

#include <string>

namespace streamscope {
namespace {

template <class Row>
std::vector<Index<Row>> find(Indices<Row> ids, std::string_view reference, const auto& labelOf) {
  const std::size_t hash = reference.rfind('#');
  const std::string_view suffix = hash == std::string_view::npos ? "" : reference.substr(hash + 1);
  const bool numbered =
      !suffix.empty() && suffix.find_first_not_of("0123456789") == std::string_view::npos;
  const std::string_view label = numbered ? reference.substr(0, hash) : reference;

  std::vector<Index<Row>> found;
  std::size_t seen = 0;
  for (const Index<Row> id : ids) {
    if (labelOf(id) == label && (!numbered || std::to_string(seen++) == suffix)) {
      found.push_back(id);
    }
  }
  return found;
}

}  // namespace

std::vector<OpId> findOps(const Trace& trace, std::string_view reference) {
  return find(trace.ops.ids(), reference,
              [&](OpId id) { return trace.strings[trace.ops[id].label]; });
}

std::vector<CallId> findCalls(const Trace& trace, const Program& program,
                              std::string_view reference) {
  return find(trace.calls.ids(), reference, [&](CallId id) -> std::optional<std::string_view> {
    const CallPosition position = trace.calls[id].position;
    if (position.value() >= program.calls.size()) {
      return std::nullopt;
    }
    return program[position].label;
  });
}

CallId findCall(const Trace& trace, CallPosition position) {
  CallId found;
  for (const CallId id : trace.calls.ids()) {
    if (trace.calls[id].position == position) {
      found = id;
      if (trace.calls[id].kind != CallKind::Other) {
        break;
      }
    }
  }
  return found;
}

}  // namespace streamscope
