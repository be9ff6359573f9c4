#include "core/4_ingest/migrations.h"

#include <algorithm>
#include <charconv>
#include <filesystem>
#include <limits>

#include "core/1_base/text.h"
#include "core/1_base/value.h"
#include "core/4_ingest/assembly/collective_rows.h"
#include "core/4_ingest/assembly/graph_work.h"
#include "core/4_ingest/assembly/unfinished.h"

// Files of release 0.3 and earlier hold some facts only in their wording. This is the one place
// that reads them from there.
namespace streamscope {
namespace {

constexpr std::string_view kTimeOut = "the run was stopped at its time-out of ";

WarningKind kindByWording(std::string_view text) {
  using enum WarningKind;
  constexpr auto kPhrases = std::to_array<std::pair<std::string_view, WarningKind>>({
      {"when the recording stopped, '", StillRunning},
      {"the simulation ends in a deadlock", Deadlock},
      {"the trace does not say ", FormatGaps},
      {"the trace has no kernel", NoWork},
      {"this is an excerpt, ", Excerpt},
      {"graphs were traced whole", WholeGraphs},
      {"CUPTI cannot trace page faults", NoPageFaults},
      {"more of the same were added", AddedGpus},
      {"could be read", DamagedFile},
      {"the JSON around the events", DamagedFile},
      {"zstd data is cut short", DamagedFile},
      {"CUPTI dropped", DroppedRecords},
      {"CUPTI gave no times", DroppedRecords},
      {"no recorded work", DroppedRecords},
      {"not valid JSON, and left out", InvalidRecords},
      {"left out, for want of a number", InvalidRecords},
      {"that cannot be true", InvalidRecords},
      {"ended without notice", EndedAbruptly},
      {"so work is missing", NotTraced},
      {"no work was recorded", NotTraced},
      {"conditional nodes of graphs is missing", NotTraced},
      {"CUPTI cannot trace", NotTraced},
      {"CUPTI of another major version", NotTraced},
      {kTimeOut, TimedOut},
  });
  const auto* const found =
      std::ranges::find_if(kPhrases, [&](const auto& each) { return contains(text, each.first); });
  return found == kPhrases.end() ? Other : found->second;
}

/// Of "200 ms; the timeline…". If there is none, a time that no trace reaches.
Nanos timeAtStartOf(std::string_view text) {
  try {
    return Value::literal(text.substr(0, text.find(';'))).asTime();
  } catch (const ValueError& /*noTime*/) {
    return std::numeric_limits<Nanos>::max();
  }
}

void findWarningKinds(Trace& trace) {
  for (Warning& warning : trace.info.warnings) {
    if (warning.hasKnownKind()) {
      continue;
    }
    // Release 0.2 listed no losses, and did not mark what a time-out interrupted.
    if (!warning.isLoss() && warning.text.starts_with(kTimeOut)) {
      markTimedOut(trace, timeAtStartOf(std::string_view(warning.text).substr(kTimeOut.size())));
    }
    if (const Warning known{kindByWording(warning.text)}; known.isLoss() || !warning.isLoss()) {
      warning.kind = known.kind;
    }
  }
}

/// From names such as "python, rank 3".
void findRanks(Trace& trace) {
  constexpr std::string_view kBeforeRank = "rank ";
  for (const ProcessId id : trace.processes.ids()) {
    const std::string_view name = trace.strings[trace.processes[id].name];
    const std::size_t at = name.rfind(kBeforeRank);
    if (trace.processes[id].rank || at == std::string_view::npos) {
      continue;
    }
    std::uint32_t rank = 0;
    const auto [end, error] =
        std::from_chars(name.begin() + at + kBeforeRank.size(), name.end(), rank);
    if (error == std::errc() && end == name.end()) {
      trace.processes.set<&Process::rank>(id, Rank(rank));
    }
  }
}

}  // namespace

Trace migrated(Trace trace) {
  findWarningKinds(trace);
  findRanks(trace);
  recogniseCollectives(trace);
  nestRanges(trace);
  trace.info.scenario.name = std::filesystem::path(trace.info.scenario.name).filename();
  adoptGraphWork(trace);
  return trace;
}

}  // namespace streamscope
