#include "core/6_experiment/fix/fix.h"

#include <algorithm>
#include <set>

#include <fmt/core.h>

#include "core/1_base/error.h"
#include "core/3_trace/order/tolerances.h"
#include "core/4_analysis/comparison.h"
#include "core/4_scenario/check/check.h"
#include "core/4_scenario/document/parameters.h"
#include "core/4_scenario/expand/expand.h"
#include "core/4_scenario/sim/simulate.h"
#include "core/6_experiment/fix/remedy.h"

namespace streamscope {
namespace {

using fix::keyOf;
using fix::ProblemKey;
using fix::Remedy;

/// "'a', 'b' and 3 more".
std::string titleWith(std::string title, const std::set<std::string>& names) {
  constexpr std::size_t kMostNamed = 3;
  std::string list;
  std::size_t named = 0;
  for (auto name = names.begin(); name != names.end() && named < kMostNamed; ++name) {
    ++named;
    list += named == 1 ? "" : (named == names.size() ? " and " : ", ");
    list += "'" + *name + "'";
  }
  list += names.size() > named ? fmt::format(" and {} more", names.size() - named) : "";
  const std::size_t at = title.rfind("{}");
  return at == std::string::npos ? title : title.replace(at, 2, list);
}

class Trials {
 public:
  Trials(const fix::Subject& subject, const Choices& choices, const Profile& profile,
         const std::vector<Problem>& problems, const std::stop_token& stop)
      : subject_(subject), choices_(choices), profile_(profile), stop_(stop) {
    std::ranges::transform(problems, std::inserter(tolerated_, tolerated_.end()), keyOf);
  }

  /// Makes as many of the remedy's edits as are safe. `mustRemove` must be gone afterwards.
  [[nodiscard]] std::optional<Fix> tryOut(const Remedy& remedy,
                                          const Problem* mustRemove = nullptr) const {
    constexpr std::size_t kMostTriedAlone = 8;
    if (remedy.parts.empty()) {
      return std::nullopt;
    }
    Fix fix{.scenario = subject_.scenario};
    std::set<std::string> names;
    const auto take = [&](const fix::Edit& edit) {
      Scenario edited = fix.scenario;
      const std::optional<Nanos> wall = judge(edit, edited, remedy, mustRemove);
      if (wall) {
        fix = {.scenario = std::move(edited), .predictedWall = *wall};
      }
      return wall.has_value();
    };
    const auto allAtOnce = [&](Scenario& scenario) { return remedy.applyAll(scenario); };
    const bool all = remedy.parts.size() > 1 && take(allAtOnce);
    for (std::size_t i = 0; i < remedy.parts.size(); ++i) {
      if (all || (i < kMostTriedAlone && std::ranges::any_of(remedy.parts[i].ways, take))) {
        names.insert(remedy.parts[i].name);
      }
    }
    if (names.empty()) {
      return std::nullopt;
    }
    fix.title = titleWith(remedy.title, names);
    if (!remedy.reorders) {
      preferParameter(fix.scenario);
    }
    return fix;
  }

 private:
  /// If another entry of a parameter's menu makes the very same calls, the edit becomes that
  /// choice. That spares the other variants, and leaves the parameter in use.
  void preferParameter(Scenario& edited) const {
    std::optional<Program> wanted;
    for (const ParameterRange& range : parameterRanges(subject_.scenario, choices_)) {
      for (std::size_t i = 0; !range.isNumeric && i < range.values.size(); ++i) {
        if (!wanted) {
          wanted = expand(edited, choices_);
        }
        Scenario chosen = subject_.scenario;
        setParameter(chosen, choices_, range.name, range.values[i]);
        try {
          if (!stop_.stop_requested() && expand(chosen, choices_) == *wanted) {
            edited = std::move(chosen);
            return;
          }
        } catch (const Error& /*doesNotSuitTheScenario*/) {
          continue;
        }
      }
    }
  }

  /// Makes the edit. Returns the wall time, if the scenario is then valid and has no new problem.
  [[nodiscard]] std::optional<Nanos> judge(const fix::Edit& edit, Scenario& edited,
                                           const Remedy& remedy, const Problem* mustRemove) const {
    try {
      if (!edit(edited)) {
        return std::nullopt;
      }
      const Program program = expand(edited, choices_);
      if (remedy.reorders && !fix::keepsOrder(subject_.program, program)) {
        return std::nullopt;
      }
      for (const Problem& problem : findProblems(edited, program, profile_)) {
        if (!tolerated_.contains(keyOf(problem)) || problem.kind == ProblemKind::Deadlock ||
            (mustRemove != nullptr && keyOf(problem) == keyOf(*mustRemove))) {
          return std::nullopt;
        }
      }
      return extentOf(simulate(program, profile_, stop_).trace).duration();
    } catch (const Error& error) {
      if (error.fault() == Fault::Cancelled) {
        throw;
      }
      return std::nullopt;
    }
  }

  const fix::Subject& subject_;
  const Choices& choices_;
  const Profile& profile_;
  const std::stop_token& stop_;
  std::set<ProblemKey> tolerated_;
};

void offerForRaces(const fix::Subject& subject, const Choices& choices, const Profile& profile,
                   const Trials& trials, Fixes& fixes) {
  constexpr std::size_t kMostProblemsTried = 8;
  for (std::size_t i = 0; i < std::min(fixes.problems.size(), kMostProblemsTried); ++i) {
    if (const Problem& race = fixes.problems[i]; race.kind == ProblemKind::Race) {
      if (std::optional<Fix> fix =
              trials.tryOut(fix::orderingOf(subject, fixes.problems, i, choices, profile), &race)) {
        fix->problem = i;
        fixes.offered.push_back(std::move(*fix));
      }
    }
  }
}

void offerFor(const Finding& finding, const fix::Subject& subject, const Trials& trials,
              Fixes& fixes) {
  // The simulator cannot tell a smaller gain from none.
  const Nanos worthwhile = fixes.simulatedWall - std::max(kNoticeable, fixes.simulatedWall / 50);
  for (const std::vector<Remedy>& rivals : remediesFor(subject, finding)) {
    std::optional<Fix> best;
    for (const Remedy& remedy : rivals) {
      if (std::optional<Fix> fix = trials.tryOut(remedy);
          fix && fix->predictedWall < (best ? best->predictedWall : worthwhile)) {
        best = std::move(fix);
      }
    }
    // Several findings can have one remedy.
    if (best && std::ranges::count(fixes.offered, best->title, &Fix::title) == 0) {
      best->finding = finding.kind;
      fixes.offered.push_back(std::move(*best));
    }
  }
}

}  // namespace

Fixes proposeFixes(const Scenario& scenario, const Choices& choices, const AnalysedTrace& run,
                   const Profile& profile, const std::stop_token& stop) {
  const Program program = expand(scenario, choices);
  Fixes fixes{findProblems(scenario, program, profile),
              extentOf(simulate(program, profile, stop).trace).duration(), profile.displayName()};
  const fix::Subject subject{scenario, program, run};
  const Trials trials(subject, choices, profile, fixes.problems, stop);
  offerForRaces(subject, choices, profile, trials, fixes);
  for (const Finding& finding : run.analysis.findings) {
    offerFor(finding, subject, trials, fixes);
  }
  return fixes;
}

std::string describePrediction(const Fixes& fixes, const Fix& fix) {
  return fmt::format("{}, simulated on {}", describeChange(fixes.simulatedWall, fix.predictedWall),
                     fixes.device);
}

}  // namespace streamscope
