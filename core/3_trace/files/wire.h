#pragma once

#include <string>
#include <string_view>

#include <messages_generated.h>

#include "core/1_base/frames.h"
#include "core/3_trace/source.h"

// What the trace codec and the worker's protocol share in handling FlatBuffers. Private to core.
namespace streamscope::wire {

/// Wraps `body` in a message and writes it as one frame.
template <class T>
void send(FrameWriter& frames, flatbuffers::FlatBufferBuilder& builder,
          flatbuffers::Offset<T> body) {
  builder.Finish(CreateMessage(builder, BodyTraits<T>::enum_value, body.Union()));
  frames.write({reinterpret_cast<const char*>(builder.GetBufferPointer()), builder.GetSize()});
}

/// The message in a frame, once every offset in it is known to be sound. Throws `FormatError`.
const Message& verified(std::string_view frame);

inline std::string textOf(const flatbuffers::String* string) {
  return string == nullptr ? std::string() : string->str();
}

std::vector<std::string> textsOf(
    const flatbuffers::Vector<flatbuffers::Offset<flatbuffers::String>>* strings);

flatbuffers::Offset<Scenario> encode(flatbuffers::FlatBufferBuilder& builder,
                                     const ScenarioSource& source);
ScenarioSource decode(const Scenario* scenario);

}  // namespace streamscope::wire
