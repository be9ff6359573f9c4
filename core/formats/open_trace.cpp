#include "core/formats/open_trace.h"

#include <fmt/core.h>

#include "core/base/error.h"
#include "core/base/files.h"
#include "core/formats/chrome_json.h"
#include "core/formats/sstrace.h"

namespace streamscope {
namespace {

enum class Contents : std::uint8_t { Sstrace, TraceJson, OtherJson, Gzip, Sqlite, Other };

Contents sniff(const std::filesystem::path& path) {
  constexpr std::size_t kSniffedBytes = 65'536;
  std::string start = readFileStart(path, kSniffedBytes);
  if (start.starts_with(kTraceMagic)) {
    return Contents::Sstrace;
  }
  if (start.starts_with("\x1F\x8B")) {
    return Contents::Gzip;
  }
  if (start.starts_with("SQLite format 3")) {
    return Contents::Sqlite;
  }
  std::erase(start, '\0');  // Which makes UTF-16 as good as ASCII.
  const std::size_t first = start.find_first_not_of(" \t\r\n\xEF\xBB\xBF\xFE\xFF");
  if (first == std::string::npos || (start[first] != '{' && start[first] != '[')) {
    return Contents::Other;
  }
  const bool traceKeys = start.find("\"traceEvents\"") != std::string::npos ||
                         start.find("\"displayTimeUnit\"") != std::string::npos;
  return traceKeys ? Contents::TraceJson : Contents::OtherJson;
}

}  // namespace

bool looksLikeTrace(const std::filesystem::path& path) {
  const Contents contents = sniff(path);
  return contents != Contents::Other && contents != Contents::OtherJson;
}

Trace openTrace(const std::filesystem::path& path) {
  try {
    switch (sniff(path)) {
      case Contents::Sstrace:
        return readSstrace(path);
      case Contents::TraceJson:
      case Contents::OtherJson:
        return readChromeJson(path);
      case Contents::Gzip:
        throw FormatError("it is compressed with gzip; unpack it first");
      case Contents::Sqlite:
        throw FormatError("it is an SQLite database; Streamscope reads .sstrace and its own JSON");
      case Contents::Other:
        break;
    }
    throw FormatError("it is not a trace; to make one, use 'streamscope run SCENARIO -o TRACE'");
  } catch (const FormatError& error) {
    throw Error(Fault::BadInput, fmt::format("cannot open {}: {}", path.native(), error.what()));
  }
}

}  // namespace streamscope
