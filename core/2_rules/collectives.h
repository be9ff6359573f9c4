#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "core/1_base/enum_names.h"

// What NCCL's operations are, and what each waits for.
namespace streamscope {

/// Trace files store the numbers, and JSON the names: only add to them, at the end.
enum class CollectiveKind : std::uint8_t {
  None,   ///< It is not communication.
  Other,  ///< Its name does not say what it does.
  AllReduce,
  AllGather,
  ReduceScatter,
  AllToAll,
  Broadcast,
  Reduce,
  Gather,
  Scatter,
  Send,
  Receive,
  SendReceive,  ///< Some of either, in one kernel.
};
constexpr auto enumNames(CollectiveKind /*tag*/) {
  return makeNames("none", "other", "all_reduce", "all_gather", "reduce_scatter", "all_to_all",
                   "broadcast", "reduce", "gather", "scatter", "send", "receive", "send_receive");
}

/// Whether no rank can finish it before all have entered it. It then ends on all at about one time.
constexpr bool holdsAllRanks(CollectiveKind kind) {
  return kind >= CollectiveKind::AllReduce && kind <= CollectiveKind::AllToAll;
}

constexpr bool isPointToPoint(CollectiveKind kind) {
  return kind >= CollectiveKind::Send;
}

/// For a sentence: "all-reduce".
std::string_view titleOf(CollectiveKind kind);

/// From a name in the spelling of NCCL or of PyTorch: "ncclAllGather", "_allgather_base".
CollectiveKind collectiveNamed(std::string_view name);

/// `None` unless the kernel is one of NCCL's or RCCL's.
CollectiveKind collectiveOfKernel(std::string_view kernel);

/// How many times one rank's message crosses the busiest link, in a group of `ranks`. With the
/// message's size and the time, this gives the bus bandwidth of NCCL's own benchmarks.
double busFactorOf(CollectiveKind kind, std::size_t ranks);

}  // namespace streamscope
