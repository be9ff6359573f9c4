#include "tests/fuzz/exercise.h"

#include <fstream>

#include "core/1_base/environment.h"
#include "core/3_trace/validate.h"
#include "core/4_analysis/analysis.h"
#include "core/4_analysis/figures/summary.h"
#include "core/4_analysis/waits/kept_waits.h"
#include "core/4_analysis/waits/sentences.h"
#include "core/4_ingest/open_trace.h"
#include "core/6_experiment/export/chrome_json_writer.h"
#include "core/6_experiment/export/csv.h"
#include "core/6_experiment/replica/replica.h"
#include "tests/support/support.h"

namespace streamscope::fuzz {
namespace {

/// Exporting takes several times as long as reading. So one input in eight is exported, chosen by
/// its contents; and all are when they are only replayed.
bool isThorough = false;

}  // namespace

void require(bool holds, const char* what) {
  if (!holds) {
    throw std::logic_error(what);
  }
}

void exercise(Trace trace) {
  require(findInconsistency(trace).empty(), "a trace that was accepted does not hold together");
  const AnalysedTrace run(std::move(trace));
  describeTimes(summarise(run.trace));
  for (int described = 0; const Wait wait : run.analysis.waits.ofOps) {
    if (++described > 100) {
      break;
    }
    std::ignore = describeWaitOfOp(run.trace, wait).text();
  }
  if (!isThorough) {
    return;
  }
  const TimeRange extent = extentOf(run.trace);
  require(findInconsistency(explainedExcerpt(run.trace, {extent.start, extent.end / 2})).empty(),
          "an excerpt does not hold together");
  const ByteSink nowhere = [](std::string_view /*bytes*/) {};
  writeCsv(run.trace, {}, nowhere);
  writeChromeJson(run.trace, nowhere);
  replicate(run.trace, {});
}

void exerciseFile(std::string_view contents) {
  static const test::Folder kFolder;
  std::ofstream(kFolder / "input", std::ios::binary) << contents;
  exercise(openTrace(kFolder / "input"));
}

}  // namespace streamscope::fuzz

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer names it.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace streamscope;
  const std::string_view bytes(reinterpret_cast<const char*>(data), size);
  fuzz::isThorough =
      std::hash<std::string_view>()(bytes) % 8 == 0 || !environmentVariable("FUZZ_REPLAY").empty();
  try {
    fuzz::tryInput(bytes);
  } catch (const Error& /*refusal*/) {
    return 0;
  }
  return 0;
}
