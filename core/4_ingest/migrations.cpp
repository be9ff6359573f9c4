#include "core/4_ingest/migrations.h"

#include <algorithm>
#include <filesystem>
#include <limits>

#include "core/1_base/text.h"
#include "core/1_base/value.h"
#include "core/4_ingest/assembly/graph_work.h"
#include "core/4_ingest/assembly/unfinished.h"

namespace streamscope {
namespace {

constexpr std::string_view kTimeOut = "the run was stopped at its time-out of ";

/// In release 0.2.0 only the wording told a loss from another warning.
bool toldOfLoss(std::string_view warning) {
  constexpr auto kPhrases = makeNames(
      "part of the file could be read", "could be read: it is damaged", "CUPTI dropped",
      "CUPTI gave no times", "ended without notice", "not valid JSON, and left out",
      "left out, for want of a number", "the JSON around the events", "so work is missing",
      "CUPTI cannot trace", "CUPTI of another major version", "ends in a deadlock", kTimeOut);
  return std::ranges::any_of(kPhrases,
                             [&](std::string_view phrase) { return contains(warning, phrase); });
}

/// Of "200 ms; the timeline…". If there is none, a time that no trace reaches.
Nanos timeAtStartOf(std::string_view text) {
  try {
    return Value::literal(text.substr(0, text.find(';'))).asTime();
  } catch (const ValueError& /*noTime*/) {
    return std::numeric_limits<Nanos>::max();
  }
}

void findLosses(Trace& trace) {
  for (const std::string& warning : trace.info.warnings) {
    if (!toldOfLoss(warning) || std::ranges::count(trace.info.losses, warning) > 0) {
      continue;
    }
    trace.info.losses.push_back(warning);
    if (warning.starts_with(kTimeOut)) {
      markTimedOut(trace, timeAtStartOf(std::string_view(warning).substr(kTimeOut.size())));
    }
  }
}

}  // namespace

Trace migrated(Trace trace) {
  findLosses(trace);
  trace.info.scenario.name = std::filesystem::path(trace.info.scenario.name).filename();
  adoptGraphWork(trace);
  return trace;
}

}  // namespace streamscope
