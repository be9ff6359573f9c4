#pragma once

#include <string>
#include <vector>

#include "core/analysis/expectations.h"
#include "core/lessons/lessons.h"
#include "core/trace/trace.h"

// What `--json` prints. Scripts depend on these names: add to them, but keep them working.
namespace streamscope::cli {

std::string jsonReport(const Trace& trace, bool isRecording, const Verdicts& verdicts, bool ops,
                       const std::vector<std::string>& warnings);

std::string jsonLessons(const std::vector<Lesson>& lessons);

}  // namespace streamscope::cli
