#include "core/4_scenario/expand/resolve_memory.h"

#include <fmt/core.h>

#include "core/4_scenario/syntax/scenario_error.h"

namespace streamscope {
namespace {

using namespace program;

/// Whether this is the call without Async, which takes no stream.
bool isPlain(const FieldReader& fields, Symbols& symbols) {
  const bool plain = fields.truth("sync");
  if (plain && symbols.place.enclosingStream) {
    fields.fail("sync", "a graph or a batch cannot hold the plain call");
  }
  if (plain && symbols.stream(fields) != symbols.defaultStream()) {
    fields.fail("stream", "with 'sync: true' the call always uses the default stream");
  }
  return plain;
}

/// Gives the side without rows the shape of the side with them, packed.
void pack(Region& flat, const Region& shaped) {
  flat.width = flat.pitch = shaped.width;
  flat.rows = shaped.rows;
}

/// The field `region`, which the calls concerned take as an address and a length.
Region plainRange(const FieldReader& fields, const Symbols& symbols) {
  const Region region = symbols.region(fields.node("region"));
  if (region.is2D()) {
    fields.fail("region", "must be a plain range, without rows");
  }
  return region;
}

}  // namespace

Region resolveTouched(const Node& region, std::string_view field, const Symbols& symbols,
                      Toucher toucher) {
  const Region result = symbols.region(region);
  const std::string& name = symbols.bufferOf(result).name;
  if (toucher == Toucher::Host && result.memory == Memory::Device) {
    throw ScenarioError::ofField(region.at, field,
                                 fmt::format("the host cannot touch '{}', which is device "
                                             "memory; copy it to a host buffer first",
                                             name));
  }
  if (toucher == Toucher::Device && result.memory == Memory::Pageable) {
    throw ScenarioError::ofField(region.at, field,
                                 fmt::format("a kernel cannot touch '{}', which is pageable; "
                                             "make it mapped, or copy it to the device first",
                                             name));
  }
  return result;
}

Accesses resolveAccesses(const FieldReader& fields, const Symbols& symbols, Toucher toucher) {
  const auto regions = [&](std::string_view name) {
    std::vector<Region> result;
    for (const Node& node : fields.node(name).children) {
      result.push_back(resolveTouched(node, name, symbols, toucher));
    }
    return result;
  };
  return {regions("reads"), regions("writes")};
}

Copy resolveCopy(const FieldReader& fields, Symbols& symbols) {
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

Memset resolveMemset(const FieldReader& fields, Symbols& symbols) {
  const Region to = symbols.region(fields.node("to"));
  if (to.memory == Memory::Pageable) {
    fields.fail("to", fmt::format("the GPU cannot fill '{}', which is pageable",
                                  symbols.bufferOf(to).name));
  }
  return {to, static_cast<std::uint8_t>(fields.number("value")), isPlain(fields, symbols)};
}

HostWork resolveHostWork(const FieldReader& fields, const Symbols& symbols) {
  HostWork work{.accesses = resolveAccesses(fields, symbols, Toucher::Host)};
  if (fields.has("duration")) {
    work.duration = fields.number("duration");
    work.isPaced = fields.truth("paced");
    return work;
  }
  if (fields.truth("paced")) {
    fields.fail("paced", "only a step with a 'duration' can be paced");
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

Prefetch resolvePrefetch(const FieldReader& fields, const Symbols& symbols) {
  const Region region = plainRange(fields, symbols);
  if (region.memory != Memory::Managed) {
    fields.fail("region", fmt::format("only managed memory can be prefetched, and '{}' is {}",
                                      symbols.bufferOf(region).name, nameOf(region.memory)));
  }
  return {region, fields.choice("to") == "host"};
}

Persist resolvePersist(const FieldReader& fields, const Symbols& symbols) {
  const Region region = plainRange(fields, symbols);
  if (region.memory != Memory::Device && region.memory != Memory::Managed) {
    fields.fail("region", fmt::format("L2 holds device or managed memory, and '{}' is {}",
                                      symbols.bufferOf(region).name, nameOf(region.memory)));
  }
  return {region};
}

}  // namespace streamscope
