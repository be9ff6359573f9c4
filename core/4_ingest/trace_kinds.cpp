#include "core/4_ingest/trace_kinds.h"

#include <array>
#include <string>

#include "core/1_base/frames.h"
#include "core/1_base/text.h"

namespace streamscope {
namespace {

/// Without spaces and byte order marks, and without zeros, which makes UTF-16 as good as ASCII.
std::string essenceOf(std::string_view start) {
  using namespace std::string_view_literals;
  std::string text(start);
  std::erase_if(text, [](char c) { return contains(" \t\r\n\xEF\xBB\xBF\xFE\xFF\0"sv, {&c, 1}); });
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

TraceKind kindOfStart(std::string_view start) {
  using Magic = std::pair<std::string_view, TraceKind>;
  constexpr std::array kMagics{
      Magic{kTraceMagic, TraceKind::Sstrace}, Magic{"SQLite format 3", TraceKind::Sqlite},
      Magic{"\x1F\x8B", TraceKind::Gzip}, Magic{"\x28\xB5\x2F\xFD", TraceKind::Zstd},
      Magic{"\x50\x2A\x4D\x18", TraceKind::Zstd}};  // As pzstd's files start.
  for (const auto& [magic, kind] : kMagics) {
    if (start.starts_with(magic)) {
      return kind;
    }
  }
  const std::string text = essenceOf(start);
  return text.starts_with('{') || text.starts_with('[') ? TraceKind::JsonText : TraceKind::None;
}

bool isBlank(std::string_view start) {
  return start.size() < kSniffedBytes && !contains(start, {"\0\0", 2}) && essenceOf(start).empty();
}

bool isStartOfTrace(std::string_view start) {
  const TraceKind kind = kindOfStart(start);
  return kind == TraceKind::JsonText ? hasKeysOfTrace(essenceOf(start)) : kind != TraceKind::None;
}

bool isListOfTraces(std::string_view start) {
  const std::string text = essenceOf(start);
  return text.starts_with("[[") ? hasKeysOfTrace(text)
                                : text.starts_with("[{") && hasKeysOfFile(text);
}

}  // namespace streamscope
