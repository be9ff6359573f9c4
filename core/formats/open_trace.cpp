#include "core/formats/open_trace.h"

#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "core/base/files.h"
#include "core/base/text.h"
#include "core/formats/chrome_json.h"
#include "core/formats/foreign_formats.h"
#include "core/formats/sstrace.h"
#include "core/import/input_stream.h"
#include "core/import/kineto.h"
#include "core/import/nsight.h"
#include "core/record/spool_folder.h"
#include "core/trace/validate.h"

namespace streamscope {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kSniffedBytes = 65'536;

bool isGzip(std::string_view start) {
  return start.starts_with("\x1F\x8B");
}

/// Which makes UTF-16 as good as ASCII.
std::string withoutZeros(std::string text) {
  std::erase(text, '\0');
  return text;
}

constexpr std::string_view kSpaceAndByteOrderMarks = " \t\r\n\xEF\xBB\xBF\xFE\xFF";

bool isBlank(std::string_view start) {
  return start.size() < kSniffedBytes &&
         start.find_first_not_of(kSpaceAndByteOrderMarks) == std::string_view::npos;
}

/// All that there is to tell an empty trace from an empty scenario.
bool isNamedAsTrace(const fs::path& path) {
  const std::string ending = lowerCase(path.extension().native());
  return ending == ".sstrace" || ending == ".json" || ending == ".gz" || ending == ".sqlite";
}

bool isJson(const std::string& start) {
  const std::string text = withoutZeros(start);
  const std::size_t first = text.find_first_not_of(kSpaceAndByteOrderMarks);
  return first != std::string::npos && (text[first] == '{' || text[first] == '[');
}

/// A scenario can be JSON too.
bool hasKeysOfTrace(const std::string& start) {
  const std::string text = withoutZeros(start);
  return contains(text, "\"traceEvents\"") || contains(text, "\"displayTimeUnit\"") ||
         contains(text, "\"schemaVersion\"") ||
         (contains(text, "\"ph\"") && contains(text, "\"pid\""));
}

std::string unpackedStart(const fs::path& path) {
  ReadMonitor unwatched;
  std::string start(kSniffedBytes, '\0');
  start.resize(InputStream(path, unwatched).read(start.data(), start.size()));
  return start;
}

Trace checked(Trace trace) {
  if (const std::string problem = findInconsistency(trace); !problem.empty()) {
    throw FormatError(problem);
  }
  return trace;
}

/// JSON, plain or compressed. It also says what anything else is.
Trace readText(const fs::path& path, std::string start, ReadMonitor& monitor) {
  const bool isPacked = isGzip(start);
  start = isPacked ? unpackedStart(path) : start;
  if (isBlank(start)) {
    throw FormatError(isPacked ? "it is compressed with gzip, and is empty or cut short"
                               : "it is empty");
  }
  if (isJson(start)) {
    std::optional<Trace> imported = readKineto(path, monitor);
    return imported ? checked(std::move(*imported)) : readChromeJson(path, monitor);
  }
  if (const std::string_view foreign = describeForeignFormat(path, start); !foreign.empty()) {
    throw FormatError(std::string(foreign));
  }
  throw FormatError(isPacked ? "it is compressed with gzip, and holds no JSON; unpack it first"
                             : "it is not a trace; to make one, use 'streamscope run SCENARIO -o "
                               "TRACE' or 'streamscope record -- PROGRAM'");
}

/// The formats that are known by their first bytes.
struct Reader {
  std::string_view magic;
  Trace (*read)(const fs::path&, ReadMonitor&);
};

const Reader* readerOf(std::string_view start) {
  static constexpr std::array kReaders{
      Reader{kTraceMagic,
             [](const fs::path& path, ReadMonitor& monitor) { return readSstrace(path, monitor); }},
      Reader{"SQLite format 3", [](const fs::path& path, ReadMonitor& monitor) {
               return checked(readNsight(path, monitor));
             }}};
  const auto* found = std::ranges::find_if(
      kReaders, [&](const Reader& each) { return start.starts_with(each.magic); });
  return found == kReaders.end() ? nullptr : found;
}

Trace read(const fs::path& path, ReadMonitor& monitor) {
  if (isSpoolFolder(path)) {
    return checked(readSpoolFolder(path, monitor));
  }
  std::string start = readFileStart(path, kSniffedBytes);
  if (std::error_code error; fs::is_regular_file(path, error)) {
    const std::uint64_t size = fs::file_size(path, error);
    checkUnpacked(size, size, 1);
  }
  const Reader* reader = readerOf(start);
  return reader != nullptr ? reader->read(path, monitor)
                           : readText(path, std::move(start), monitor);
}

}  // namespace

bool looksLikeTrace(const fs::path& path) {
  if (std::error_code error; fs::is_directory(path, error)) {
    return isSpoolFolder(path);
  }
  const std::string start = readFileStart(path, kSniffedBytes);
  return readerOf(start) != nullptr || isGzip(start) || (isJson(start) && hasKeysOfTrace(start)) ||
         (isBlank(start) && isNamedAsTrace(path)) || !describeForeignFormat(path, start).empty();
}

Trace openTrace(const fs::path& path, ReadMonitor monitor) {
  try {
    return read(path, monitor);
  } catch (const FormatError& error) {
    throw Error(Fault::BadInput, fmt::format("cannot open {}: {}", path.native(), error.what()));
  }
}

}  // namespace streamscope
