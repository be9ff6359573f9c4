#include "core/4_ingest/open_trace.h"

#include "core/1_base/error.h"
#include "core/1_base/files.h"
#include "core/3_trace/validate.h"
#include "core/4_ingest/foreign_formats.h"
#include "core/4_ingest/importers/spool_folder.h"
#include "core/4_ingest/rank_files.h"
#include "core/4_ingest/text_starts.h"
#include "core/4_ingest/trace_copies.h"
#include "core/4_ingest/trace_formats.h"

namespace streamscope {
namespace {

namespace fs = std::filesystem;

Trace read(const fs::path& path, ReadMonitor& monitor) {
  if (isStream(path)) {
    ScratchFolder folder;
    return read(copyOfStream(path, folder, monitor), monitor);
  }
  if (isSpoolFolder(path)) {
    return validated(readSpoolFolder(path, monitor));
  }
  return readTraceFile(path, monitor);
}

}  // namespace

bool looksLikeTrace(const fs::path& path) {
  if (std::error_code error; fs::is_directory(path, error)) {
    return isSpoolFolder(path) || !traceFilesIn(path).empty();
  }
  if (isStream(path)) {  // To look would be to use it up.
    return true;
  }
  const std::string start = readFileStart(path, kSniffedBytes);
  return isStartOfTrace(start) || (isBlank(start) && hasTraceEnding(path)) ||
         !describeForeignFormat(path, start).empty();
}

Trace openTrace(const fs::path& path, ReadMonitor monitor) {
  try {
    return read(path, monitor);
  } catch (const FormatError& error) {
    throw Error(Fault::BadInput, "cannot open {}: {}", path.native(), error.what());
  }
}

}  // namespace streamscope
