#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "core/1_base/enum_names.h"

namespace streamscope {

/// Files store the names, so never change one.
enum class WarningKind : std::uint8_t {
  /// From a file that gives no kind, or one that this release does not know.
  Other,
  /// Lists what the trace's tracer never records. It casts no doubt on the times.
  FormatGaps,
  NoWork,
  StillRunning,
  Excerpt,
  /// An excerpt with too few iterations. What repeats in it is the layers of one.
  WithinLoop,
  WholeGraphs,
  NoPageFaults,
  AddedGpus,
  /// Traces that are not of one job, each from its own start.
  SideBySide,
  /// Some of the job's ranks are not in the trace.
  SomeRanks,
  CorrectedClocks,
  /// A simulation shows one of the ways that a GPU may go.
  OtherOutcome,
  /// The program ran under the check for races, which changes its times.
  Checked,
  // The rest are losses: each says that the trace lacks some of what happened.
  OtherLoss,
  DamagedFile,
  DroppedRecords,
  InvalidRecords,
  EndedAbruptly,
  NotTraced,
  TimedOut,
  Deadlock,
};
constexpr auto enumNames(WarningKind /*tag*/) {
  return makeNames("other", "format_gaps", "no_work", "still_running", "excerpt", "within_loop",
                   "whole_graphs", "no_page_faults", "added_gpus", "side_by_side", "some_ranks",
                   "corrected_clocks", "other_outcome", "checked", "other_loss", "damaged_file",
                   "dropped_records", "invalid_records", "ended_abruptly", "not_traced",
                   "timed_out", "deadlock");
}

/// Something that the reader of a trace should know about it.
struct Warning {
  WarningKind kind = WarningKind::Other;
  std::string text;

  [[nodiscard]] bool isLoss() const { return kind >= WarningKind::OtherLoss; }
  [[nodiscard]] bool hasKnownKind() const {
    return kind != WarningKind::Other && kind != WarningKind::OtherLoss;
  }
  /// Whether its text can hold the name of an operation, a stream or a flag.
  [[nodiscard]] bool mayNameWork() const {
    return kind == WarningKind::StillRunning || kind == WarningKind::Deadlock ||
           kind == WarningKind::OtherOutcome || !hasKnownKind();
  }
  bool operator==(const Warning&) const = default;
};

std::vector<std::string> textsOf(std::span<const Warning> warnings);

/// Warnings as `.sstrace` files and exported JSON hold them.
struct StoredWarnings {
  std::vector<std::string> texts;
  /// The texts of the losses, for readers that do not know every kind.
  std::vector<std::string> losses;
  /// One name for each text. Files of release 0.3 and earlier have none.
  std::vector<std::string> kinds;

  static StoredWarnings of(std::span<const Warning> warnings);
  [[nodiscard]] std::vector<Warning> restored() const;
};

}  // namespace streamscope
