#include "core/3_trace/files/wire.h"

#include "core/1_base/file_limits.h"

namespace streamscope::wire {

const Message& verified(std::string_view frame) {
  flatbuffers::Verifier verifier(reinterpret_cast<const std::uint8_t*>(frame.data()), frame.size());
  if (!VerifyMessageBuffer(verifier)) {
    throw FormatError("a message is malformed");
  }
  return *GetMessage(frame.data());
}

std::vector<std::string> textsOf(
    const flatbuffers::Vector<flatbuffers::Offset<flatbuffers::String>>* strings) {
  std::vector<std::string> texts;
  if (strings == nullptr) {
    return texts;
  }
  // Many entries can point at one string, so a small message can stand for any amount of text.
  std::size_t bytes = 0;
  for (const flatbuffers::String* string : *strings) {
    bytes += string->size() + sizeof(std::string);
  }
  if (bytes > 2 * limits::kTraceValueBytes) {
    throw LimitError("a message holds more text than is the limit");
  }
  for (const flatbuffers::String* string : *strings) {
    texts.push_back(string->str());
  }
  return texts;
}

flatbuffers::Offset<Scenario> encode(flatbuffers::FlatBufferBuilder& builder,
                                     const ScenarioSource& source) {
  return CreateScenario(builder, builder.CreateString(source.name),
                        builder.CreateString(source.text),
                        builder.CreateString(source.choices.variant),
                        builder.CreateVectorOfStrings(source.choices.overrides));
}

ScenarioSource decode(const Scenario* scenario) {
  if (scenario == nullptr) {
    return {};
  }
  return {textOf(scenario->name()),
          textOf(scenario->text()),
          {textOf(scenario->variant()), textsOf(scenario->overrides())}};
}

}  // namespace streamscope::wire
