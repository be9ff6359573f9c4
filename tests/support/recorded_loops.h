#pragma once

#include <string>

#include "core/4_analysis/analysis.h"
#include "core/4_ingest/open_trace.h"
#include "tests/support/support.h"

namespace streamscope::test {

/// data/loops/README.md says how each was made.
inline AnalysedTrace recordedLoop(const std::string& name) {
  return AnalysedTrace(openTrace(dataFile("loops/" + name + ".sstrace")));
}

}  // namespace streamscope::test
