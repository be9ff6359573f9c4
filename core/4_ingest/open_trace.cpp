#include "core/4_ingest/open_trace.h"

#include <fmt/core.h>

#include "core/1_base/files.h"
#include "core/1_base/text.h"
#include "core/3_trace/files/sstrace.h"
#include "core/3_trace/validate.h"
#include "core/4_ingest/foreign_formats.h"
#include "core/4_ingest/importers/chrome_json_reader.h"
#include "core/4_ingest/importers/json_events.h"
#include "core/4_ingest/importers/kineto.h"
#include "core/4_ingest/importers/nsight.h"
#include "core/4_ingest/importers/spool_folder.h"
#include "core/4_ingest/migrations.h"
#include "core/4_ingest/trace_copies.h"
#include "core/4_ingest/trace_kinds.h"

namespace streamscope {
namespace {

namespace fs = std::filesystem;

/// All that there is to tell an empty trace from an empty scenario.
bool isNamedAsTrace(const fs::path& path) {
  const std::string ending = lowerCase(path.extension().native());
  return ending == ".sstrace" || ending == ".json" || ending == ".gz" || ending == ".zst" ||
         ending == ".sqlite";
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

/// JSON, plain or compressed with gzip. It also says what anything else is.
Trace readText(const fs::path& path, std::string start, bool isPacked, ReadMonitor& monitor) {
  start = isPacked ? unpackedStart(path) : start;
  if (isBlank(start)) {
    throw FormatError(isPacked ? "it is compressed with gzip, and is empty or cut short"
                               : "it is empty");
  }
  if (isListOfTraces(start)) {
    refuseJoinedTraces();
  }
  if (kindOfStart(start) == TraceKind::JsonText) {
    std::optional<Trace> imported = readKineto(path, monitor);
    return imported ? checked(std::move(*imported)) : migrated(readChromeJson(path, monitor));
  }
  if (const std::string_view foreign = describeForeignFormat(path, start); !foreign.empty()) {
    throw FormatError(std::string(foreign));
  }
  throw FormatError(isPacked ? "it is compressed with gzip, and holds no JSON; unpack it first"
                             : "it is not a trace; to make one, use 'streamscope run SCENARIO -o "
                               "TRACE' or 'streamscope record -- PROGRAM'");
}

Trace readPlain(const fs::path& path, ReadMonitor& monitor) {
  std::string start = readFileStart(path, kSniffedBytes);
  const std::uint64_t size = fs::file_size(path);
  checkUnpacked(size, size, 1);
  switch (const TraceKind kind = kindOfStart(start)) {
    case TraceKind::Sstrace:
      return migrated(readSstrace(path, monitor));
    case TraceKind::Sqlite:
      return checked(readNsight(path, monitor));
    default:
      return readText(path, std::move(start), kind == TraceKind::Gzip, monitor);
  }
}

Trace readZstd(const fs::path& path, ReadMonitor& monitor) {
  constexpr const char* kDamage = "its zstd data is cut short or damaged";
  ScratchFolder folder;
  const Unpacked unpacked = unpackZstd(path, folder, monitor);
  if (!unpacked.isWhole && fs::is_empty(unpacked.path)) {
    throw FormatError(kDamage);
  }
  Trace trace = readPlain(unpacked.path, monitor);
  if (!unpacked.isWhole && trace.info.isComplete()) {
    trace.info.warn(WarningKind::DamagedFile, kDamage);
  }
  return trace;
}

Trace read(const fs::path& path, ReadMonitor& monitor) {
  if (isStream(path)) {
    ScratchFolder folder;
    return read(copyOfStream(path, folder, monitor), monitor);
  }
  if (isSpoolFolder(path)) {
    return checked(readSpoolFolder(path, monitor));
  }
  return kindOfStart(readFileStart(path, 4)) == TraceKind::Zstd ? readZstd(path, monitor)
                                                                : readPlain(path, monitor);
}

}  // namespace

bool looksLikeTrace(const fs::path& path) {
  if (std::error_code error; fs::is_directory(path, error)) {
    return isSpoolFolder(path);
  }
  if (isStream(path)) {  // To look would be to use it up.
    return true;
  }
  const std::string start = readFileStart(path, kSniffedBytes);
  return isStartOfTrace(start) || (isBlank(start) && isNamedAsTrace(path)) ||
         !describeForeignFormat(path, start).empty();
}

Trace openTrace(const fs::path& path, ReadMonitor monitor) {
  try {
    return read(path, monitor);
  } catch (const FormatError& error) {
    throw Error(Fault::BadInput, fmt::format("cannot open {}: {}", path.native(), error.what()));
  }
}

}  // namespace streamscope
