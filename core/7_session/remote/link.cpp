#include "core/7_session/remote/link.h"

#include "core/3_trace/files/wire.h"

namespace streamscope {

Link::Link(ByteSink sink, Nanos silence) : writer_(std::move(sink)), silence_(silence) {}

void Link::send(const Packet& packet) {
  flatbuffers::FlatBufferBuilder builder;
  wire::send(writer_, builder,
             wire::CreatePacket(builder, static_cast<std::uint8_t>(packet.kind),
                                builder.CreateString(packet.bytes), packet.number,
                                builder.CreateVectorOfStrings(packet.arguments)));
  spoken_ = Clock::now();
}

void Link::beat() {
  constexpr int kBeatsInASilence = 20;
  if (Clock::now() - spoken_ > silence_ / kBeatsInASilence) {
    send({Packet::Kind::Beat});
  }
}

void Link::feed(std::string_view bytes) {
  reader_.feed(bytes);
  heard_ = Clock::now();
}

std::optional<Packet> Link::next() {
  const std::optional<std::string_view> frame = reader_.next();
  if (!frame) {
    return std::nullopt;
  }
  const wire::Packet* packet = wire::verified(*frame).body_as_Packet();
  if (packet == nullptr) {
    throw FormatError("a message is out of place");
  }
  return Packet{static_cast<Packet::Kind>(packet->kind()), wire::textOf(packet->bytes()),
                packet->number(), wire::textsOf(packet->arguments())};
}

}  // namespace streamscope
