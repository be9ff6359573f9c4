#include "core/4_scenario/syntax/yaml_slips.h"

#include <charconv>
#include <optional>
#include <sstream>

#include <fmt/core.h>
#include <yaml-cpp/exceptions.h>

#include "core/1_base/text.h"

namespace streamscope {
namespace {

/// Looks for characters that pass for spaces, up to the line after `lastLine`.
std::optional<ScenarioError> findFalseSpace(const std::string& text, int lastLine) {
  std::istringstream lines(text);
  std::string line;
  for (int number = 1; number <= lastLine + 1 && std::getline(lines, line); ++number) {
    const auto at = [&](std::size_t offset) {
      return SourcePosition{number, static_cast<int>(characterCount(line.substr(0, offset))) + 1};
    };
    const std::size_t first = line.find_first_not_of(' ');
    if (first != std::string_view::npos && line[first] == '\t' && !trimmed(line).empty()) {
      return ScenarioError(at(first), "a tab is used as indentation; YAML needs spaces");
    }
    if (const std::size_t colon = line.find(":\u00A0"); colon != std::string_view::npos) {
      return ScenarioError(at(colon + 1), "a no-break space follows ':'; YAML needs a plain one");
    }
  }
  return std::nullopt;
}

/// The ten bits of a "\uXXXX" that starts `text`, if it lies in the block that starts at `block`.
std::optional<unsigned> halfIn(std::string_view text, unsigned block) {
  unsigned code = 0;
  if (text.size() >= 6 && text.starts_with("\\u")) {
    std::from_chars(text.data() + 2, text.data() + 6, code, 16);
  }
  return code - block < 0x400 ? std::optional(code - block) : std::nullopt;
}

}  // namespace

ScenarioError explainSyntaxError(const std::string& text, SourcePosition position,
                                 const std::string& message) {
  using namespace YAML::ErrorMsg;
  if (std::optional<ScenarioError> slip = findFalseSpace(text, position.line)) {
    return *slip;
  }
  if (message == END_OF_MAP_FLOW || message == END_OF_SEQ_FLOW) {
    return {position, fmt::format("a '{}' or a ',' is missing at or before this point",
                                  message == END_OF_MAP_FLOW ? '}' : ']')};
  }
  if (message == END_OF_MAP || message == END_OF_SEQ || message == MAP_VALUE) {
    return {
        position,
        "this does not fit the lines above; check the indentation, and quote text that has a ':'"};
  }
  return {position, text.starts_with("```") ? "remove the ``` lines around the scenario"
                                            : "not valid YAML: " + message};
}

std::string withSurrogatesJoined(std::string_view text) {
  if (!trimmed(text).starts_with('{')) {
    return std::string(text);
  }
  std::string joined;
  while (!text.empty()) {
    const std::optional<unsigned> high = halfIn(text, 0xD800);
    const std::optional<unsigned> low = high ? halfIn(text.substr(6), 0xDC00) : std::nullopt;
    const std::string_view piece = text.substr(0, text.starts_with("\\\\") ? 2 : 1);
    joined += low ? fmt::format("\\U{:08X}", 0x10000 + (*high << 10U) + *low) : piece;
    text.remove_prefix(low ? 12 : piece.size());
  }
  return joined;
}

}  // namespace streamscope
