#include "core/scenario/resolve_step.h"

#include <utility>

#include <fmt/core.h>

#include "core/base/text.h"
#include "core/scenario/scenario_error.h"

namespace streamscope {
namespace {

using namespace program;

enum class Side : std::uint8_t { Host, Device };

Accesses accesses(const FieldReader& fields, const Symbols& symbols, Side side) {
  const auto regions = [&](std::string_view name) {
    std::vector<Region> result;
    for (const Node& node : fields.node(name).children) {
      const Buffer& buffer = symbols.bufferOf(result.emplace_back(symbols.region(node)));
      if (side == Side::Host && buffer.memory == Memory::Device) {
        throw ScenarioError(node.at, fmt::format("{}: the host cannot touch '{}', which is device "
                                                 "memory; copy it to a host buffer first",
                                                 name, buffer.name));
      }
    }
    return result;
  };
  return {regions("reads"), regions("writes")};
}

/// Whether this is the call without Async, which takes no stream.
bool isPlain(const FieldReader& fields, const Symbols& symbols) {
  const bool plain = fields.truth("sync");
  if (plain && symbols.stream(fields) != symbols.defaultStream()) {
    fields.fail("stream", "with 'sync: true' the call always uses the default stream");
  }
  return plain;
}

Kernel kernel(const FieldReader& fields, const Symbols& symbols) {
  Kernel result{.blocks = static_cast<std::uint32_t>(fields.number("blocks")),
                .threads = static_cast<std::uint32_t>(fields.number("threads")),
                .sharedMemory = static_cast<std::uint32_t>(fields.number("shared_memory")),
                .durationIsTotal = fields.has("total_duration"),
                .accesses = accesses(fields, symbols, Side::Device)};
  if (result.durationIsTotal && fields.has("duration")) {
    fields.fail("total_duration", "give either this or 'duration'");
  }
  if (result.durationIsTotal || fields.has("duration")) {
    result.duration = fields.number(result.durationIsTotal ? "total_duration" : "duration");
  } else if (result.accesses != Accesses{}) {
    fields.fail("duration", "a kernel that reads or writes needs this or 'total_duration'");
  }
  return result;
}

/// Gives the side without rows the shape of the side with them, packed.
void pack(Region& flat, const Region& shaped) {
  flat.width = flat.pitch = shaped.width;
  flat.rows = shaped.rows;
}

Copy copy(const FieldReader& fields, const Symbols& symbols) {
  Region from = symbols.region(fields.node("from"));
  Region to = symbols.region(fields.node("to"));
  if (from.is2D() && to.is2D() && (from.width != to.width || from.rows != to.rows)) {
    fields.fail("to", fmt::format("has {} rows of {} bytes, but 'from' has {} rows of {}", to.rows,
                                  to.width, from.rows, from.width));
  }
  if (to.is2D() ? to.bytes() != from.bytes() : to.bytes() < from.bytes()) {
    fields.fail("to", fmt::format("holds {} bytes, but the copy moves the {} bytes of 'from'",
                                  to.bytes(), from.bytes()));
  }
  if (!from.is2D() && !to.is2D()) {
    to.width = from.width;
  } else if (!to.is2D()) {
    pack(to, from);
  } else if (!from.is2D()) {
    pack(from, to);
  }
  return {from, to, isPlain(fields, symbols)};
}

Memset fill(const FieldReader& fields, const Symbols& symbols) {
  const Region to = symbols.region(fields.node("to"));
  if (const Buffer& buffer = symbols.bufferOf(to); buffer.memory == Memory::Pageable) {
    fields.fail("to", fmt::format("the GPU cannot fill '{}', which is pageable", buffer.name));
  }
  return {to, static_cast<std::uint8_t>(fields.number("value")), isPlain(fields, symbols)};
}

Sync hostWait(const FieldReader& fields, Symbols& symbols) {
  bool chosen = false;
  for (const std::string_view target : {"stream", "event", "device"}) {
    if (fields.has(target) && std::exchange(chosen, true)) {
      fields.fail(target, "a sync waits for only one of 'stream', 'event' and 'device'");
    }
  }
  if (fields.has("device") && lowerCase(fields.text("device")) != "all") {
    requireFirstDevice(fields);
  }
  return {fields.has("event") ? symbols.event(fields) : Index<Event>()};
}

HostWork hostWork(const FieldReader& fields, const Symbols& symbols) {
  HostWork work{.accesses = accesses(fields, symbols, Side::Host)};
  if (fields.has("duration")) {
    work.duration = fields.number("duration");
    return work;
  }
  const auto& [reads, writes] = work.accesses;
  if (reads.empty() || reads.size() != writes.size()) {
    fields.fail("duration", "without this the step copies, and needs as many 'writes' as 'reads'");
  }
  for (std::size_t i = 0; i < reads.size(); ++i) {
    if (writes[i].bytes() < reads[i].bytes()) {
      fields.fail("writes", fmt::format("holds {} bytes, but {} are read", writes[i].bytes(),
                                        reads[i].bytes()));
    }
  }
  return work;
}

Action action(StepKind kind, const FieldReader& fields, Symbols& symbols) {
  switch (kind) {
    case StepKind::Kernel:
      return kernel(fields, symbols);
    case StepKind::Copy:
      return copy(fields, symbols);
    case StepKind::Memset:
      return fill(fields, symbols);
    case StepKind::Callback:
      return Callback{fields.number("duration"), fields.choice("api") == "add_callback",
                      accesses(fields, symbols, Side::Host)};
    case StepKind::Record:
      return Record{symbols.recordedEvent(fields)};
    case StepKind::Wait:
      return Wait{symbols.event(fields)};
    case StepKind::Sync:
      return hostWait(fields, symbols);
    case StepKind::Host:
      return hostWork(fields, symbols);
    case StepKind::Repeat:
      break;
  }
  throw std::logic_error("a loop makes no call of its own");
}

std::string label(StepKind kind, const FieldReader& fields) {
  if (fields.has("label")) {
    return fields.text("label");
  }
  return kind == StepKind::Kernel ? fields.text("name") : std::string(nameOf(kind));
}

}  // namespace

Call resolveStep(const Step& step, const FieldReader& fields, Symbols& symbols) {
  const FieldSpec* stream = stepForm(step.kind).find("stream");
  const bool hasStream = stream != nullptr && (fields.has("stream") || !stream->fallback.empty());
  return {.step = step.id,
          .stream = hasStream ? symbols.stream(fields) : Index<Stream>(),
          .label = label(step.kind, fields),
          .action = action(step.kind, fields, symbols)};
}

}  // namespace streamscope
