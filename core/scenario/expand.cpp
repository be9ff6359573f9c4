#include "core/scenario/expand.h"

#include <fmt/core.h>

#include "core/scenario/limits.h"
#include "core/scenario/parse.h"
#include "core/scenario/resolve_step.h"
#include "core/scenario/scenario_error.h"
#include "core/scenario/variants.h"

namespace streamscope {
namespace {

class Expander {
 public:
  Expander(const Scenario& scenario, const Choices& choices, std::size_t stopAfter)
      : scope_(chosenParameters(scenario, choices)),
        symbols_(scenario, scope_, program_),
        stopAfter_(stopAfter) {}

  Program run(const std::vector<Step>& steps) {
    expandSteps(steps);
    program_.calls.push_back({.label = "end", .action = program::Sync{}});
    return std::move(program_);
  }

 private:
  void expandSteps(const std::vector<Step>& steps) {
    for (const Step& step : steps) {
      try {
        if (!spend(step)) {
          return;
        }
        expandStep(step);
      } catch (const ScenarioError& error) {
        throw error.inStep(step.id);
      }
    }
  }

  void expandStep(const Step& step) {
    const FieldReader fields(step.fields, stepForm(step.kind), scope_);
    if (fields.has("when") && !fields.truth("when")) {
      return;
    }
    if (step.kind == StepKind::Repeat) {
      expandLoop(step, fields);
    } else {
      program_.calls.push_back(resolveStep(step, fields, symbols_));
    }
  }

  void expandLoop(const Step& loop, const FieldReader& fields) {
    const std::int64_t times = fields.number("times");
    const std::string& counter = fields.node("as").text;
    if (!counter.empty() && !isIdentifier(counter)) {
      fields.fail("as", notAnIdentifier(counter));
    }
    if (static_cast<std::size_t>(times) > limits::kExpandedSteps) {
      tooLong(loop);
    }
    const std::size_t outerNames = scope_.size();
    for (std::int64_t round = 0; round < times && spend(loop); ++round) {
      if (!counter.empty()) {
        scope_.bind(counter, Value::number(Value::Type::Whole, static_cast<double>(round)));
      }
      for (const Node& binding : fields.node("let").children) {
        scope_.bind(binding.key, scope_.valueOf(binding));
      }
      expandSteps(loop.body);
      scope_.shrinkTo(outerNames);
    }
  }

  /// Counts a step or a loop's round. False once it is time to stop.
  bool spend(const Step& step) {
    if (++spent_ > limits::kExpandedSteps) {
      tooLong(step);
    }
    return spent_ <= stopAfter_;
  }

  [[noreturn]] static void tooLong(const Step& step) {
    throw ScenarioError(
        step.fields.keyAt,
        fmt::format("the loops unroll to more than {} steps and rounds", limits::kExpandedSteps));
  }

  Program program_;
  Scope scope_;
  Symbols symbols_;
  std::size_t stopAfter_;
  std::size_t spent_ = 0;
};

Program expandUpTo(const Scenario& scenario, const Choices& choices, std::size_t stopAfter) {
  try {
    return Expander(scenario, choices, stopAfter).run(scenario.steps);
  } catch (const ScenarioError& error) {
    throw error.inFile(scenario.fileName);
  }
}

}  // namespace

Program expand(const Scenario& scenario, const Choices& choices) {
  return expandUpTo(scenario, choices, limits::kExpandedSteps);
}

Program expand(const ScenarioSource& source) {
  return expand(parseScenario(source.text, source.name), source.choices);
}

Program expandStart(const Scenario& scenario, const Choices& choices) {
  constexpr std::size_t kQuickSteps = 5000;
  return expandUpTo(scenario, choices, kQuickSteps);
}

}  // namespace streamscope
