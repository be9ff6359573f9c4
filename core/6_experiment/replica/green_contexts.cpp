#include "core/6_experiment/replica/green_contexts.h"

#include <map>
#include <set>

namespace streamscope::replica {

std::vector<Partition> partitionsOf(const Trace& trace, const Profile& machine) {
  std::set<StreamId> withKernels;
  std::set<StreamId> withGraphs;
  for (const Op op : trace.ops) {
    if (op.graphNode != 0 || op.kind == OpKind::Kernel) {
      (op.graphNode != 0 ? withGraphs : withKernels).insert(op.stream);
    }
  }
  const Partition whole{.sms = static_cast<std::uint32_t>(machine.multiprocessors)};
  std::vector<Partition> partitions(trace.streams.size(), whole);
  std::map<std::tuple<DeviceId, std::uint32_t, std::uint32_t>, Partition> made;
  std::map<DeviceId, std::int64_t> taken;
  for (const StreamId id : withKernels) {
    const Stream stream = trace.streams[id];
    const std::uint32_t sms = stream.multiprocessors / kSmsInGroup * kSmsInGroup;
    if (sms == 0 || stream.kind == StreamKind::Legacy || withGraphs.contains(id)) {
      continue;
    }
    const auto [context, isNew] =
        made.try_emplace({stream.device, stream.process, stream.context}, whole);
    if (isNew && taken[stream.device] + sms <= machine.groupedSms()) {
      taken[stream.device] += sms;
      context->second = {static_cast<std::uint32_t>(made.size()), sms};
    }
    partitions[id.value()] = context->second;
  }
  return partitions;
}

}  // namespace streamscope::replica
