#pragma once

#include <memory>
#include <set>
#include <vector>

#include "core/4_scenario/document/scenario.h"
#include "core/5_timeline/timeline_model.h"
#include "core/7_session/job/job_files.h"
#include "core/7_session/run/backend.h"

namespace streamscope {

/// A timeline, with what ties it to the scenario that is being edited.
struct ShownRun {
  enum class Origin : std::uint8_t {
    Preview,  ///< Simulated after an edit, unasked.
    Run,
    Recording,  ///< Came with a lesson.
    File,
  };

  std::shared_ptr<const TimelineModel> timeline;  ///< Null if there is nothing to show.
  Origin origin = Origin::Preview;
  ScenarioSource source;      ///< What the document said at the time.
  std::vector<StepId> steps;  ///< The ids that the document's steps had.
  int documentSerial = 0;     ///< Which document it was.
  RunTarget target;
  std::vector<Problem> problems;  ///< In terms of the trace's steps.
  std::filesystem::path file;     ///< That the trace was opened from, if any.
  /// Set if the trace has only some ranks of a job.
  std::shared_ptr<const JobFiles> jobFiles;

  /// Takes over a run's trace, if it has one, and its problems. Slow.
  void take(RunResult& result, Grouping grouping);

  /// The document's step for one of the trace's.
  [[nodiscard]] StepId documentStep(StepId traceStep) const;
  [[nodiscard]] StepId documentStep(const Item& item) const;
  /// The trace's steps for some of the document's, sorted.
  [[nodiscard]] std::vector<StepId> traceSteps(const std::set<StepId>& documentSteps) const;
};

/// The runs that the user has made or opened, the newest first. Old ones make room for new.
class RunHistory {
 public:
  struct Entry {
    int number = 0;  ///< Counted from 1.
    ShownRun run;
  };

  /// Does nothing if it has the run already.
  void add(const ShownRun& run);
  [[nodiscard]] const std::vector<Entry>& entries() const { return entries_; }
  /// The newest run of that text with those choices, or null.
  [[nodiscard]] const ShownRun* find(const ScenarioSource& source) const;
  /// The run that came before `run`; the newest if `run` is not here. Null if there is none.
  [[nodiscard]] const ShownRun* before(const AnalysedTrace* run) const;

 private:
  [[nodiscard]] std::vector<Entry>::const_iterator locate(const AnalysedTrace* run) const;

  std::vector<Entry> entries_;
};

}  // namespace streamscope
