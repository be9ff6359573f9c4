#include "core/4_scenario/expand/flag_uses.h"

#include <fmt/core.h>

namespace streamscope {

using namespace program;

void FlagUses::signalFromHost(Index<Flag> flag, const FieldReader& fields) {
  program_.flags[flag.value()].isSignalledByHost = true;
  check(flag, fields);
}

void FlagUses::signalFromKernel(Index<Flag> flag, const FieldReader& fields) {
  uses_[flag].byKernel = true;
  check(flag, fields);
}

WriteValue FlagUses::write(Index<Flag> flag, const program::Call& call, const FieldReader& fields) {
  const std::uint32_t count = ++uses_[flag].writes[{call.stream, call.thread}];
  check(flag, fields);
  return {flag, count};
}

WaitValue FlagUses::wait(Index<Flag> flag, const program::Call& call, const FieldReader& fields) {
  const std::uint32_t count = ++uses_[flag].waits[call.stream];
  check(flag, fields);
  return {flag, count};
}

void FlagUses::check(Index<Flag> flag, const FieldReader& fields) {
  const Uses& uses = uses_[flag];
  const bool byHost = program_[flag].isSignalledByHost;
  const std::string_view field = fields.has("signals") ? "signals" : "flag";
  if (uses.writes.size() > 1 || (!uses.writes.empty() && (byHost || uses.byKernel))) {
    fields.fail(field, fmt::format("write_value replaces the value of '{}', so all its signals "
                                   "must be such writes, from one stream and one thread",
                                   program_[flag].name));
  }
  if (!uses.waits.empty() && byHost && uses.byKernel) {
    fields.fail(field, fmt::format("a stream awaits '{}', so either the host or the GPU can signal "
                                   "it, but not both",
                                   program_[flag].name));
  }
}

}  // namespace streamscope
