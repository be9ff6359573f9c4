#include "core/3_trace/sites.h"

#include <map>

#include <fmt/core.h>

#include "core/3_trace/names.h"

namespace streamscope {

Sites::Sites(const Trace& trace) {
  std::map<std::tuple<StringId, StringId, std::uint32_t>, FrameId> firsts;
  sites_.reserve(trace.frames.size());
  for (const FrameId id : trace.frames.ids()) {
    const StackFrame frame = trace.frames[id];
    sites_.push_back(
        frame.author == Author::User
            ? firsts.try_emplace({frame.file, frame.function, frame.line}, id).first->second
            : of(frame.caller));
  }
}

std::vector<FrameId> framesOf(const Trace& trace, FrameId stack) {
  constexpr std::size_t kMostFrames = 512;
  std::vector<FrameId> frames;
  for (; stack && frames.size() < kMostFrames; stack = trace.frames[stack].caller) {
    frames.push_back(stack);
  }
  return frames;
}

FrameId siteFrameOf(const Trace& trace, FrameId stack) {
  while (stack && trace.frames[stack].author != Author::User) {
    stack = trace.frames[stack].caller;
  }
  return stack;
}

std::string placeOf(const Trace& trace, FrameId frame) {
  const StackFrame row = trace.frames[frame];
  const std::string_view file = trace.strings[row.file];
  const std::string_view name = file.substr(file.rfind('/') + 1);
  return row.line == 0 ? std::string(name) : fmt::format("{}:{}", name, row.line);
}

std::string describeFrame(const Trace& trace, FrameId frame) {
  const StackFrame row = trace.frames[frame];
  const std::string_view function = row.language == FrameLanguage::Native
                                        ? shortName(trace.strings[row.function])
                                        : trace.strings[row.function];
  const std::string place = placeOf(trace, frame);
  return fmt::format("{}{}{}", place, place.empty() || function.empty() ? "" : " in ", function);
}

}  // namespace streamscope
