#include "ui/composer/drop_edits.h"

#include "ui/common/qt_text.h"
#include "ui/composer/step_defaults.h"
#include "ui/composer/step_look.h"

namespace streamscope {
namespace {

/// A sync or a query that is for an event or a GPU stays so.
void setStream(Step& step, const std::string& stream) {
  if (takesStream(step.kind) && step.fields["device"].empty() &&
      (onlyEnqueues(step.kind) || step.fields["event"].empty())) {
    setField(step.fields, stepForm(step.kind), "stream", Node::scalar(stream));
  }
}

/// The step beside `step` that is or holds `other`, if there is one.
StepId siblingHolding(const Scenario& scenario, StepId step, StepId other) {
  const auto parentOf = [&](StepId id) {
    return placeBeside(scenario, id, Direction::Later).parent;
  };
  while (other && parentOf(other) != parentOf(step)) {
    other = parentOf(other);
  }
  return other;
}

/// Where `step` must go to be issued between two others; none if it is already, or cannot be
/// without leaving its loop.
std::optional<Place> placeBetween(const Document& document, StepId step, StepId before,
                                  StepId after) {
  const Scenario& scenario = document.scenario();
  const std::vector<StepId> order = document.stepOrder();
  const auto rank = [&](StepId id) { return std::ranges::find(order, id); };
  if (const StepId left = siblingHolding(scenario, step, before); left && rank(left) > rank(step)) {
    return placeBeside(scenario, left, Direction::Later);
  }
  if (const StepId right = siblingHolding(scenario, step, after);
      right && rank(right) < rank(step)) {
    return placeBeside(scenario, right, Direction::Earlier);
  }
  return std::nullopt;
}

}  // namespace

bool needsStream(const Cargo& cargo) {
  return !cargo.fresh || takesStream(*cargo.fresh);
}

Drop addBetween(const Document& document, StepKind kind, const std::string& stream,
                const Neighbours& gap) {
  const StepId beside = gap.after ? gap.after : gap.before;
  Place place = placeBeside(document.scenario(), beside, Direction::Earlier);
  place.before = gap.after;
  // In a loop, it goes round the streams with its neighbour.
  const Step* neighbour = findStep(document.scenario(), beside);
  const std::string given = neighbour != nullptr ? neighbour->fields["stream"].text : "";
  const bool inStream = !stream.empty() && takesStream(kind);
  return {QObject::tr("Add %1 to %2")
              .arg(toQt(nameOf(kind)), inStream ? oneLine(stream) : QObject::tr("the host")),
          [=, vocabulary = document.vocabulary()](Scenario& scenario) {
            Step step = newStep(kind, nullptr, vocabulary, scenario);
            if (inStream) {
              setStream(step, given.find('$') != std::string::npos ? given : stream);
            }
            return insertSteps(scenario, {std::move(step)}, place).front();
          }};
}

std::optional<Drop> moveBetween(const Document& document, const Cargo& cargo,
                                const std::string& stream, bool staysInLane,
                                const Neighbours& gap) {
  const std::optional<Place> place =
      placeBetween(document, cargo.steps.front(), gap.before, gap.after);
  if (staysInLane && !place) {
    return std::nullopt;
  }
  return Drop{QObject::tr("Move %1 to %2")
                  .arg(nameOfSteps(document.scenario(), cargo.steps), oneLine(stream)),
              [=, steps = cargo.steps](Scenario& scenario) {
                for (const StepId step : staysInLane ? std::vector<StepId>() : steps) {
                  setStream(*findStep(scenario, step), stream);
                }
                if (place) {
                  moveSteps(scenario, steps, *place);
                }
                return steps.front();
              }};
}

Drop intoStream(const Document& document, const Cargo& cargo, const QString& stream) {
  const QString unnamed = needsStream(cargo) ? QObject::tr("a new stream") : QObject::tr("the end");
  const QString where = stream.isEmpty() ? unnamed : stream;
  return {
      cargo.fresh
          ? QObject::tr("Add %1 to %2").arg(toQt(nameOf(*cargo.fresh)), where)
          : QObject::tr("Move %1 to %2").arg(nameOfSteps(document.scenario(), cargo.steps), where),
      [cargo, stream, vocabulary = document.vocabulary()](Scenario& scenario) {
        std::string name = stream.toStdString();
        if (name.empty() && needsStream(cargo)) {
          name = newStreamName(scenario.fields["streams"]);
          section(scenario, "streams").set(name, Node::map());
        }
        const std::vector<StepId> steps =
            cargo.fresh
                ? insertSteps(scenario, {newStep(*cargo.fresh, nullptr, vocabulary, scenario)}, {})
                : cargo.steps;
        for (const StepId step : steps) {
          setStream(*findStep(scenario, step), name);
        }
        return steps.front();
      }};
}

}  // namespace streamscope
