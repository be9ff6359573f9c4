#pragma once

#include <memory>

#include "ui/workspace/latest_job.h"
#include "ui/workspace/notices.h"
#include "ui/workspace/open_lesson.h"
#include "ui/workspace/shown_run.h"

namespace streamscope {

/// The run whose timeline is shown, the runs before it, and where the next one is to go.
class Runs : public QObject {
  Q_OBJECT

 public:
  Runs(const Document& document, OpenLesson& lesson, BackgroundJob& job, Notices& notices);

  void setTarget(const RunTarget& target);
  /// With the scenario's folder.
  [[nodiscard]] RunTarget target() const;
  /// Only the devices of the last run that was measured here.
  [[nodiscard]] const Trace& lastGpu() const { return lastGpu_; }
  /// For this trace and for those to come.
  void regroup(Grouping grouping);
  [[nodiscard]] Grouping grouping() const { return grouping_; }

  /// A run of the scenario as it stands, which is yet to be given its timeline.
  [[nodiscard]] ShownRun blankRun(ShownRun::Origin origin) const;
  void show(ShownRun run);
  [[nodiscard]] const ShownRun& shown() const { return shown_; }
  [[nodiscard]] const RunHistory& history() const { return history_; }
  /// Null until there is a trace.
  [[nodiscard]] const std::shared_ptr<const TimelineModel>& timeline() const {
    return shown_.timeline;
  }
  /// Null too while a large trace is shown and its analysis is still to come.
  [[nodiscard]] std::shared_ptr<const AnalysedTrace> analysed() const {
    return shown_.timeline ? shown_.timeline->run() : nullptr;
  }
  /// Whether the scenario or its variant has changed since the trace was made.
  [[nodiscard]] bool isStale() const { return shown_.timeline && !document_.says(shown_.source); }
  /// Whether there is a trace, and it is not stale.
  [[nodiscard]] bool isCurrent() const { return shown_.timeline && document_.says(shown_.source); }
  /// Whether the run was made since the document was last replaced.
  [[nodiscard]] bool isOfThisDocument() const {
    return shown_.documentSerial == document_.serial();
  }
  /// Whether a program's trace is all that is open, so that there is no scenario to edit or run.
  [[nodiscard]] bool isOfProgramAlone() const {
    return shown_.timeline && shown_.timeline->trace().isOfProgram() && isOfThisDocument();
  }

 signals:
  void timelineChanged();
  void targetChanged();

 private:
  void analyseShown();

  const Document& document_;
  OpenLesson& lesson_;
  BackgroundJob& job_;
  RunTarget target_;
  Trace lastGpu_;
  Grouping grouping_ = Grouping::Streams;
  ShownRun shown_;
  RunHistory history_;
  LatestJob analysis_;
};

/// A trace with only the names of the devices of `trace`, by which a profile is chosen.
Trace devicesOf(const Trace& trace);

/// As one line; empty if it has none.
QString warningsOf(const Trace& trace);

}  // namespace streamscope
