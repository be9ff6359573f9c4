#include "core/4_ingest/importers/kineto_collectives.h"

#include <algorithm>

#include <fmt/core.h>

#include "core/1_base/text.h"

namespace streamscope::kineto {
namespace {

/// 0 for a type that is not known.
Bytes bytesOfElement(std::string_view type) {
  constexpr auto kSizes =
      std::to_array<std::pair<std::string_view, Bytes>>({{"Float", 4},
                                                         {"Half", 2},
                                                         {"BFloat16", 2},
                                                         {"Double", 8},
                                                         {"Byte", 1},
                                                         {"Char", 1},
                                                         {"Bool", 1},
                                                         {"Short", 2},
                                                         {"Int", 4},
                                                         {"Long", 8},
                                                         {"ComplexFloat", 8},
                                                         {"ComplexDouble", 16}});
  const auto* const found =
      std::ranges::find_if(kSizes, [&](const auto& each) { return each.first == type; });
  if (found != kSizes.end()) {
    return found->second;
  }
  return type.starts_with("Float8") ? 1 : 0;
}

std::int64_t elementsInMessage(const Event::Collective& collective, CollectiveKind kind) {
  switch (kind) {
    case CollectiveKind::AllGather:
    case CollectiveKind::Gather:
      return collective.elementsIn;
    case CollectiveKind::ReduceScatter:
    case CollectiveKind::Scatter:
      return collective.elementsOut;
    case CollectiveKind::AllToAll:
      return collective.groupSize > 0 ? collective.elementsIn / collective.groupSize : 0;
    default:
      return std::max(collective.elementsIn, collective.elementsOut);
  }
}

}  // namespace

void addCollective(const Event::Collective& collective, TimeRange time,
                   activity::Records& records) {
  if (collective.name.empty()) {
    return;
  }
  const CollectiveKind kind = collectiveNamed(collective.name);
  const std::int64_t peer =
      kind == CollectiveKind::Send ? collective.destination : collective.source;
  const std::string group(trimmed(fmt::format("{} {}", collective.group, collective.ranks)));
  const activity::CollectiveCall& call =
      records.collectiveCalls.emplace_back(activity::CollectiveCall{
          .time = time,
          .kind = kind,
          .isOfKernel = true,
          .name = group.empty() ? StringId() : records.names.intern(group),
          .peer = isPointToPoint(kind) && peer >= 0 ? Rank(peer) : Rank(),
          .bytes = std::max<std::int64_t>(elementsInMessage(collective, kind), 0) *
                   bytesOfElement(collective.type)});
  if (call.name && collective.groupSize > 0 &&
      std::ranges::count(records.communicators, call.name, &activity::Communicator::name) == 0) {
    records.communicators.push_back({call.name, static_cast<std::uint32_t>(collective.groupSize)});
  }
}

}  // namespace streamscope::kineto
