#include "core/4_scenario/expand/resolve_launch.h"

#include <fmt/core.h>

namespace streamscope {
namespace {

using program::Dependence;

void resolveHandOver(const FieldReader& fields, program::Kernel& kernel) {
  if (fields.truth("dependent")) {
    kernel.dependence = fields.truth("grid_wait") ? Dependence::Waits : Dependence::SkipsWait;
  }
  kernel.prologue = fields.number("prologue");
  if (!fields.has("trigger")) {
    return;
  }
  kernel.trigger = fields.number("trigger");
  if (kernel.trigger > 0 && (kernel.durationIsTotal || kernel.rounds > 1 || kernel.awaited)) {
    fields.fail("trigger", "can only be 0 with 'total_duration', 'rounds' or 'awaits'");
  }
  if (kernel.trigger > kernel.duration) {
    fields.fail("trigger", fmt::format("must be at most the kernel's 'duration', {}",
                                       formatDuration(kernel.duration)));
  }
}

}  // namespace

void resolveLaunch(const FieldReader& fields, program::Kernel& kernel) {
  resolveHandOver(fields, kernel);
  kernel.relays = fields.truth("relay");
  if (kernel.relays && !kernel.awaited) {
    fields.fail("relay", "there is nothing to pass on without 'awaits'");
  }
  kernel.cluster = static_cast<std::uint8_t>(fields.number("cluster"));
  if (kernel.blocks % kernel.cluster != 0) {
    fields.fail("cluster", fmt::format("must divide the number of blocks, {}", kernel.blocks));
  }
  kernel.cooperative = fields.truth("cooperative");
  if (kernel.cooperative && (kernel.cluster > 1 || kernel.dependence != Dependence::Ordinary)) {
    fields.fail("cooperative", "cannot go with 'cluster' or 'dependent'");
  }
}

}  // namespace streamscope
