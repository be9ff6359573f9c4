#pragma once

#include <string>
#include <vector>

#include "core/4_analysis/comparison.h"
#include "core/6_experiment/lessons/lessons.h"
#include "core/7_session/report/report.h"
#include "core/7_session/sweep/sweep.h"

// What `--json` prints. Scripts depend on these names: add to them, but keep them working.
namespace streamscope {

std::string jsonReport(const Report& run, bool ops);

std::string jsonComparison(const AnalysedTrace& before, const AnalysedTrace& after,
                           const Comparison& comparison);

std::string jsonProblems(const std::vector<Problem>& problems);

/// Of the check of a program.
std::string jsonCheck(const Trace& trace, const std::vector<ReportedRace>& races);

std::string jsonSweep(const Sweep& sweep);

std::string jsonProfiles(const std::vector<std::pair<std::string, Profile>>& profiles);

std::string jsonLessons(const std::vector<Lesson>& lessons);

}  // namespace streamscope
