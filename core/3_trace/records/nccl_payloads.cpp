// The recorder is built from this too, and so it uses no library.

#include "core/3_trace/records/nccl_payloads.h"

#include <charconv>
#include <cstring>

namespace streamscope::activity {
namespace {

constexpr std::uint64_t kFirstSchema = std::uint64_t{1} << 24U;
constexpr std::size_t kWord = sizeof(std::uint64_t);

template <class T>
T memberAt(std::string_view bytes, std::size_t offset) {
  T value{};
  std::memcpy(&value, bytes.data() + offset, sizeof value);
  return value;
}

/// The hash that is a communicator's name in all its ranks.
StringId groupIn(std::string_view bytes, Records& records) {
  std::array<char, 2 * kWord> digits{};
  const char* const end =
      std::to_chars(digits.begin(), digits.end(), memberAt<std::uint64_t>(bytes, 0), 16).ptr;
  return records.names.intern({digits.data(), end});
}

CollectiveKind kindOfSchema(std::uint64_t schema) {
  using enum CollectiveKind;
  constexpr std::array kKinds{
      None,    None, None, None, AllGather, AllReduce, Broadcast, ReduceScatter, Reduce, Send,
      Receive, None, None, None, None,      None,      AllToAll,  Gather,        Scatter};
  return schema - kFirstSchema < kKinds.size() ? kKinds.at(schema - kFirstSchema) : None;
}

}  // namespace

void addCommunicator(const NcclPayload& payload, Records& records) {
  enum Schema : std::uint8_t {
    Init = 0,
    Destroy = 2,
    Abort = 3,
    Configure = 11,
    Scale = 12,
    Split = 13,
    Shrink = 15
  };
  constexpr std::array<std::uint64_t, 7> kSchemas{Init,  Destroy, Abort, Configure,
                                                  Scale, Split,   Shrink};
  const std::uint64_t schema = payload.schema - kFirstSchema;
  const std::size_t at = schema == Split ? 2 * kWord : kWord;  // After its parent's hash.
  // Before NCCL named its communicators, these structs were shorter.
  if (std::ranges::count(kSchemas, schema) > 0 && payload.bytes.size() >= at + 2 * kWord) {
    records.communicators.push_back({groupIn(payload.bytes, records),
                                     memberAt<std::uint32_t>(payload.bytes, at),
                                     Rank(memberAt<std::uint32_t>(payload.bytes, at + kWord / 2))});
  }
}

void addCollectiveCall(const NcclPayload& payload, Nanos time, std::uint32_t thread,
                       Records& records) {
  CollectiveCall call{.time = {time, time}, .kind = kindOfSchema(payload.schema), .thread = thread};
  // The size in bytes, and then a reduction, a root or a peer.
  const bool hasOnlySize =
      call.kind == CollectiveKind::AllGather || call.kind == CollectiveKind::AllToAll;
  const std::size_t length = hasOnlySize ? kWord : 2 * kWord;
  if (call.kind == CollectiveKind::None || payload.bytes.size() < length) {
    return;
  }
  const std::size_t at = payload.bytes.size() >= length + kWord ? kWord : 0;
  call.name = at > 0 ? groupIn(payload.bytes, records) : StringId();
  call.bytes = memberAt<Bytes>(payload.bytes, at);
  if (isPointToPoint(call.kind)) {
    call.peer = Rank(memberAt<std::uint32_t>(payload.bytes, at + kWord));
  }
  records.collectiveCalls.push_back(call);
}

}  // namespace streamscope::activity
