#include "app/cli/recording_output.h"

#include <fmt/core.h>

#include "app/cli/terminal.h"
#include "core/1_base/files.h"
#include "core/3_trace/files/sstrace.h"
#include "core/4_analysis/figures/summary.h"
#include "core/4_ingest/importers/spool_folder.h"
#include "core/7_session/job/open_traces.h"
#include "core/7_session/report/text_report.h"

namespace streamscope::cli {

namespace fs = std::filesystem;

fs::path defaultOutput(const fs::path& stem) {
  fs::path output = stem.native() + ".sstrace";
  for (int number = 2; isPresent(output); ++number) {
    output = fmt::format("{}-{}.sstrace", stem.native(), number);
  }
  return output;
}

fs::path unusedName(fs::path output) {
  return isPresent(output) ? defaultOutput(output.replace_extension()) : output;
}

bool saveRecording(const Trace& trace, const fs::path& output) {
  if (trace.calls.empty() && trace.ops.empty() && trace.ranges.empty() && isPresent(output)) {
    return false;
  }
  saveTrace(trace, output);
  return true;
}

void reportRecording(Trace trace, const fs::path& output, bool isSaved) {
  trace = onOneClock(std::move(trace));
  tellNotes(textsOf(trace.info.warnings));
  if (!isSaved) {
    return tell(fmt::format("Nothing was recorded, so {} is left as it was.", output.native()));
  }
  if (trace.ops.empty()) {
    return tell(
        fmt::format("Wrote {}. Did the program use a GPU while it was recorded?", output.native()));
  }
  const Summary summary = summarise(trace);
  tell(fmt::format("Recorded {}, {}", describeWork(summary), provenance(trace)));
  tell(describeTimes(summary));
  std::ranges::for_each(findingLines(AnalysedTrace(std::move(trace))), tell);
  tell(fmt::format("Wrote {0}; 'streamscope explain {0}' says why its work waited.",
                   output.native()));
}

bool saveSpools(const fs::path& folder, const fs::path& output, bool reports) {
  try {
    stopRecorders(folder);
    Trace trace = readSpoolFolder(folder);
    const bool isSaved = saveRecording(trace, output);
    std::error_code ignored;
    fs::remove_all(folder, ignored);
    if (reports) {
      reportRecording(std::move(trace), output, isSaved);
    }
    return true;
  } catch (const std::exception& error) {
    tell(fmt::format("error: {}. The recording is in {}, which opens as a trace", error.what(),
                     folder.native()));
    return false;
  }
}

}  // namespace streamscope::cli
