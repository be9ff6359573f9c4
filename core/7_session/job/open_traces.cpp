#include "core/7_session/job/open_traces.h"

#include <algorithm>

#include "core/1_base/file_limits.h"
#include "core/4_ingest/importers/spool_folder.h"
#include "core/4_ingest/open_trace.h"
#include "core/4_ingest/rank_files.h"

namespace streamscope {
namespace {

namespace fs = std::filesystem;

std::vector<fs::path> filesAt(std::span<const fs::path> paths) {
  std::vector<fs::path> files;
  for (const fs::path& path : paths) {
    if (std::error_code error; !fs::is_directory(path, error) || isSpoolFolder(path)) {
      files.push_back(path);
      continue;
    }
    const std::vector<fs::path> inside = traceFilesIn(path);
    if (inside.empty()) {
      throw Error(Fault::BadInput, "cannot open {}: it is a folder with no traces in it",
                  path.native());
    }
    files.insert(files.end(), inside.begin(), inside.end());
  }
  if (files.empty()) {
    throw Error(Fault::BadInput, "no trace was named");
  }
  if (files.size() > limits::kTraceProcesses) {
    throw Error(Fault::BadInput, "cannot open {} traces as one; the limit is {}", files.size(),
                limits::kTraceProcesses);
  }
  return files;
}

}  // namespace

OpenedTraces OpenedTraces::withRanks(std::vector<Rank> ranks, const std::stop_token& stop) const {
  std::ranges::sort(ranks);
  return {std::make_shared<const Trace>(files->traceOf(ranks, stop)), job, files};
}

Trace onOneClock(Trace trace) {
  const bool hasTwoHosts = bool(trace.processes.firstWhere([](const Process& process) {
    return process.rank && process.host && process.host.value() > 0;
  }));
  return hasTwoHosts ? JobFiles(std::move(trace)).takeAll({}) : std::move(trace);
}

Trace openWholeTrace(std::span<const fs::path> paths, const ProgressSink& onProgress,
                     const std::stop_token& stop) {
  const std::vector<fs::path> files = filesAt(paths);
  return files.size() == 1 ? onOneClock(openTrace(files[0], ReadMonitor(onProgress, stop)))
                           : JobFiles(files, JobFiles::Keep::All, onProgress, stop).takeAll(stop);
}

OpenedTraces openTraces(std::span<const fs::path> paths, const ProgressSink& onProgress,
                        const std::stop_token& stop) {
  const std::vector<fs::path> all = filesAt(paths);
  if (all.size() <= 2) {
    return {std::make_shared<const Trace>(openWholeTrace(all, onProgress, stop))};
  }
  auto files = std::make_shared<JobFiles>(all, JobFiles::Keep::Some, onProgress, stop);
  if (!files->areOneJob() || files->isSmall()) {
    return {std::make_shared<const Trace>(std::move(*files).takeAll(stop))};
  }
  const auto job = std::make_shared<const Job>(files->takeJob());
  return OpenedTraces{nullptr, job, files}.withRanks(
      ranksToShow(*job, figuresOf(*job, files->loop())), stop);
}

}  // namespace streamscope
