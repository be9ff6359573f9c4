#include "core/2_rules/stream_order.h"

#include <algorithm>

namespace streamscope {

void StreamOrder::addStream(StreamKind kind, std::uint64_t context) {
  const std::size_t position =
      std::ranges::find(contexts_, context, &ContextState::id) - contexts_.begin();
  if (position == contexts_.size()) {
    contexts_.push_back({.id = context});
  }
  streams_.push_back({kind, position});
}

std::span<const StreamOrder::Predecessor> StreamOrder::issue(std::size_t stream, std::size_t item) {
  StreamState& state = streams_[stream];
  ContextState& context = contexts_[state.context];
  predecessors_.clear();
  follow(state.last, Rule::SameStream);
  state.last = item;

  if (state.kind == StreamKind::Legacy) {
    for (const std::size_t other : context.issuedSinceLegacy) {
      follow(streams_[other].last, Rule::DefaultStream);
      streams_[other].issuedSinceLegacy = false;
    }
    context.issuedSinceLegacy.clear();
    context.lastLegacy = item;
  } else if (isBlocking(state.kind) && !state.issuedSinceLegacy) {
    follow(context.lastLegacy, Rule::DefaultStream);
    state.issuedSinceLegacy = true;
    context.issuedSinceLegacy.push_back(stream);
  }
  return predecessors_;
}

void StreamOrder::follow(std::size_t item, Rule rule) {
  if (item != kNothing) {
    predecessors_.push_back({item, rule});
  }
}

}  // namespace streamscope
