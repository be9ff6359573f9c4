#pragma once

#include <functional>
#include <set>
#include <string>
#include <tuple>
#include <vector>

#include "core/4_analysis/analysis.h"
#include "core/4_scenario/check/problem.h"
#include "core/4_scenario/document/scenario.h"
#include "core/4_scenario/profile/profile.h"
#include "core/4_scenario/program/program.h"

// The edits that are worth trying. None is known to be safe or to help until fix.cpp has tried it.
namespace streamscope::fix {

/// Returns false or throws `Error` if it does not apply, and may then leave the scenario in any
/// state.
using Edit = std::function<bool(Scenario&)>;

struct Remedy {
  /// One thing to change, such as one buffer.
  struct Part {
    std::string name;        ///< For the title.
    std::vector<Edit> ways;  ///< The boldest first. The first that is safe is taken.
  };

  std::string title;  ///< With "{}" for the names of the parts that were taken.
  std::vector<Part> parts;
  /// The checker would not notice if work of one stream changed places, so that must be ruled out.
  bool reorders = false;

  /// The `Edit` that changes every part in its boldest way.
  bool applyAll(Scenario& scenario) const;
};

struct Subject {
  const Scenario& scenario;
  const Program& program;
  const AnalysedTrace& run;

  /// The program's call that made a row of the trace; null if that is not known.
  [[nodiscard]] const program::Call* callOf(CallId id) const;
  /// For a graph's node, the call that was captured.
  [[nodiscard]] const program::Call* callOf(OpId id) const;
};

/// For a title that names two steps: the label of the first, and its line if the other has that
/// label too.
std::string tellApart(const std::string& label, int line, const std::string& otherLabel);

/// Adds an entry to "streams" or "buffers", and returns its name.
std::string declareNew(Scenario& scenario, std::string_view sectionName, std::string_view stem,
                       std::initializer_list<std::pair<std::string_view, std::string>> fields);

/// An empty value removes the field. False if there is no such step.
bool setStepField(Scenario& scenario, StepId id, std::string_view field, std::string_view value);
/// The stream of a call as its step spells it, which holds for all rounds of a loop.
std::string streamAsWritten(const Scenario& scenario, const program::Call& call);

/// Each list is one kind of edit, of which the best is offered.
std::vector<std::vector<Remedy>> remediesFor(const Subject& subject, const Finding& finding);
Remedy pinningOf(const Subject& subject, const std::set<std::string>& buffers);

// races.cpp
/// Steps keep their ids through edits, so this names a problem before and after.
using ProblemKey = std::tuple<ProblemKind, StepId, StepId>;
ProblemKey keyOf(const Problem& problem);
/// For `problems[race]`, where `problems` are all that the scenario has.
Remedy orderingOf(const Subject& subject, const std::vector<Problem>& problems, std::size_t race,
                  const Choices& choices, const Profile& profile);

// graphs_and_batches.cpp
/// For `gpu_full`.
Remedy nodePriorities(const Subject& subject);
/// For `launch_bound`, `host_bound` and `sync_stall`.
Remedy updatingGraphs(const Subject& subject);
/// For `small_copies`.
Remedy batching(const Subject& subject, const Finding& finding);

// pace.cpp
/// For `host_bound`.
Remedy offloading(const Subject& subject, const Finding& finding);
/// For `sync_stall`.
Remedy unstalling(const Subject& subject, const Finding& finding);
/// For `implicit_sync`, in a replica.
Remedy keepingMemory(const Subject& subject);
/// For `launch_bound`.
Remedy graphing(const Subject& subject);
/// For `small_copies`.
Remedy gathering(const Subject& subject, const Finding& finding);
/// For `single_stream`.
Remedy sideStreams(const Subject& subject);
/// For `single_stream`, where the host gets to an upload only when the kernels have ended.
Remedy prefetching(const Subject& subject);

// overlap_collectives.cpp
/// For `exposed_communication`.
Remedy overlappingCollectives(const Subject& subject);

// reorder.cpp
std::vector<Remedy> reorderings(const Subject& subject, const Finding& finding);
/// Ways to put a step that holds the host off until later work has been issued.
std::vector<Edit> postponements(StepId step);
/// Whether each stream gets the same calls in the same order, and all between the same events,
/// syncs and host steps.
bool keepsOrder(const Program& before, const Program& after);

}  // namespace streamscope::fix
