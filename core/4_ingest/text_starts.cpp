#include "core/4_ingest/text_starts.h"

#include <string>

#include "core/1_base/text.h"

namespace streamscope {
namespace {

/// Without spaces and byte order marks, and without zeros, which makes UTF-16 as good as ASCII.
std::string essenceOf(std::string_view start) {
  using namespace std::string_view_literals;
  std::string text(start);
  std::erase_if(text, [](char c) {
    return (c <= ' ' || c > '~') && contains(" \t\r\n\xEF\xBB\xBF\xFE\xFF\0"sv, {&c, 1});
  });
  return text;
}

bool hasKeysOfFile(std::string_view text) {
  return contains(text, R"("traceEvents":)") || contains(text, R"("displayTimeUnit":)") ||
         contains(text, R"("schemaVersion":)");
}

bool hasKeysOfTrace(std::string_view text) {
  return hasKeysOfFile(text) || (contains(text, R"("ph":)") && contains(text, R"("pid":)"));
}

}  // namespace

bool isStartOfJson(std::string_view start) {
  const std::string text = essenceOf(start);
  return text.starts_with('{') || text.starts_with('[');
}

bool isBlank(std::string_view start) {
  return start.size() < kSniffedBytes && !contains(start, {"\0\0", 2}) && essenceOf(start).empty();
}

bool hasKeysOfJsonTrace(std::string_view start) {
  return hasKeysOfTrace(essenceOf(start));
}

bool isListOfTraces(std::string_view start) {
  const std::string text = essenceOf(start);
  return text.starts_with("[[") ? hasKeysOfTrace(text)
                                : text.starts_with("[{") && hasKeysOfFile(text);
}

}  // namespace streamscope
