#include "core/2_rules/collectives.h"

#include <algorithm>

#include "core/1_base/text.h"

namespace streamscope {

std::string_view titleOf(CollectiveKind kind) {
  constexpr auto kTitles =
      makeNames("", "collective", "all-reduce", "all-gather", "reduce-scatter", "all-to-all",
                "broadcast", "reduce", "gather", "scatter", "send", "receive", "send or receive");
  static_assert(kTitles.size() == kEnumNames<CollectiveKind>.size());
  return kTitles.at(static_cast<std::size_t>(kind));
}

CollectiveKind collectiveNamed(std::string_view name) {
  using enum CollectiveKind;
  // A word comes before the shorter ones that it contains.
  constexpr auto kWords =
      std::to_array<std::pair<std::string_view, CollectiveKind>>({{"allreduce", AllReduce},
                                                                  {"allgather", AllGather},
                                                                  {"reducescatter", ReduceScatter},
                                                                  {"alltoall", AllToAll},
                                                                  {"broadcast", Broadcast},
                                                                  {"reduce", Reduce},
                                                                  {"gather", Gather},
                                                                  {"scatter", Scatter},
                                                                  {"sendrecv", SendReceive},
                                                                  {"send", Send},
                                                                  {"recv", Receive}});
  std::string plain = lowerCase(name.substr(0, name.find('(')));
  std::erase(plain, '_');
  const auto* const found =
      std::ranges::find_if(kWords, [&](const auto& each) { return contains(plain, each.first); });
  return found == kWords.end() ? Other : found->second;
}

CollectiveKind collectiveOfKernel(std::string_view kernel) {
  constexpr std::string_view kType = "void ";
  kernel.remove_prefix(kernel.starts_with(kType) ? kType.size() : 0);
  const bool isOfNccl = (kernel.starts_with("nccl") || kernel.starts_with("rccl")) &&
                        containsIgnoringCase(kernel.substr(0, kernel.find('(')), "kernel");
  return isOfNccl ? collectiveNamed(kernel) : CollectiveKind::None;
}

double busFactorOf(CollectiveKind kind, std::size_t ranks) {
  const auto others = static_cast<double>(std::max<std::size_t>(ranks, 1) - 1);
  switch (kind) {
    case CollectiveKind::AllReduce:
      return 2 * others / (others + 1);
    case CollectiveKind::AllGather:
    case CollectiveKind::ReduceScatter:
    case CollectiveKind::AllToAll:
    case CollectiveKind::Gather:
    case CollectiveKind::Scatter:
      return others;
    default:
      return 1;
  }
}

}  // namespace streamscope
