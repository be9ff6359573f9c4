#include "core/4_scenario/codegen/identifiers.h"

#include <algorithm>
#include <map>
#include <optional>

#include <fmt/core.h>

#include "core/1_base/text.h"

namespace streamscope::codegen {
namespace {

bool isAlphanumeric(char c) {
  return (c >= '0' && c <= '9') || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

/// The number that a name ends in, if it is short and has no leading zero.
std::optional<std::size_t> indexOf(std::string_view name) {
  constexpr std::size_t kMostDigits = 7;
  const std::string digits(name.substr(stemOf(name).size()));
  const bool usable =
      !digits.empty() && digits.size() <= kMostDigits && (digits == "0" || digits.front() != '0');
  return usable ? std::optional<std::size_t>(std::stoul(digits)) : std::nullopt;
}

/// As CUDA programmers mark where memory is, and so that no name can be a keyword or a macro.
std::string_view prefixOf(Memory memory) {
  if (memory == Memory::Managed) {
    return "m_";
  }
  return memory == Memory::Device ? "d_" : "h_";
}

}  // namespace

std::string commentText(std::string_view text) {
  std::string safe = printable(text);
  std::ranges::replace(safe, '\\', '/');  // At a line's end, it would swallow the next.
  return safe;
}

std::string stringLiteral(std::string_view text) {
  std::string literal = "\"";
  for (const char c : text) {
    literal += isAlphanumeric(c) || c == ' ' || c == '_' || c == '-'
                   ? std::string(1, c)
                   : fmt::format("\\{:03o}", static_cast<unsigned char>(c));
  }
  return literal + '"';
}

std::string_view stemOf(std::string_view name) {
  return name.substr(0, name.find_last_not_of("0123456789") + 1);
}

Identifiers::Identifiers(const Program& program) {
  const auto namesOfAll = [](const auto& items, const auto& name) {
    std::vector<std::string> names;
    std::ranges::transform(items, std::back_inserter(names), name);
    return names;
  };
  streams_ =
      declare("cudaStream_t", namesOfAll(program.streams, [](const program::Stream& stream) {
                return stream.kind == StreamKind::Legacy || stream.kind == StreamKind::PerThread
                           ? ""
                           : "stream_" + stream.name;
              }));
  for (std::size_t i = 0; i < streams_.size(); ++i) {
    if (streams_[i].empty()) {
      streams_[i] = program.streams[i].kind == StreamKind::Legacy ? "cudaStreamLegacy"
                                                                  : "cudaStreamPerThread";
    }
  }
  events_ =
      declare("cudaEvent_t",
              namesOfAll(program.events, [](const auto& event) { return "event_" + event.name; }));
  buffers_ =
      declare("char*", namesOfAll(program.buffers, [](const auto& buffer) {
                return buffer.isCached ? "" : std::string(prefixOf(buffer.memory)) + buffer.name;
              }));
  flags_ = declare("Flag*",
                   namesOfAll(program.flags, [](const auto& flag) { return "flag_" + flag.name; }));
  for (const program::Call& call : program.calls) {
    if (call.is<program::StartTimer>() &&
        timerNumbers_.try_emplace(call.label, timers_.size()).second) {
      timers_.push_back(call.label);
    }
  }
  stopwatches_ = declare(
      "Stopwatch", namesOfAll(timers_, [](const auto& timer) { return "stopwatch_" + timer; }));
}

std::string Identifiers::claim(std::string_view wanted) {
  constexpr std::size_t kLongest = 60;
  std::string stem;
  for (const char c : wanted.substr(0, kLongest)) {
    if (isAlphanumeric(c) || !stem.ends_with('_')) {
      stem += isAlphanumeric(c) ? c : '_';
    }
  }
  std::string name = stem;
  for (std::size_t number = 2; !taken_.insert(name).second;
       number = std::max(number + 1, taken_.size() / 8)) {
    name = fmt::format("{}_{}", stem, number);
  }
  return name;
}

std::vector<Code> Identifiers::declare(std::string_view type,
                                       const std::vector<std::string>& names) {
  struct Array {
    std::size_t members = 0;
    std::size_t size = 0;
    std::string identifier;
  };
  std::map<std::string_view, Array> arrays;
  for (const std::string& name : names) {
    if (const auto index = indexOf(name)) {
      Array& array = arrays[stemOf(name)];
      array = {array.members + 1, std::max(array.size, *index + 1)};
    }
  }
  std::vector<Code> references;
  for (const std::string& name : names) {
    const auto index = indexOf(name);
    Array* const array = index ? &arrays[stemOf(name)] : nullptr;
    if (array != nullptr && array->members > 1 && array->size <= 4 * array->members) {
      if (array->identifier.empty()) {
        array->identifier = claim(stemOf(name));
        declarations_ += fmt::format("{} {}[{}];\n", type, array->identifier, array->size);
      }
      references.push_back(code("$[$]", array->identifier, plain(*index)));
    } else if (name.empty()) {
      references.emplace_back();
    } else {
      const std::string identifier = claim(name);
      declarations_ += fmt::format("{} {};\n", type, identifier);
      references.emplace_back(identifier);
    }
  }
  return references;
}

}  // namespace streamscope::codegen
