#include "ui/workspace/document.h"

#include "core/1_base/files.h"
#include "core/4_scenario/document/comments.h"
#include "core/4_scenario/document/edit.h"
#include "core/4_scenario/document/parse.h"
#include "core/4_scenario/document/print.h"
#include "core/4_scenario/document/variants.h"
#include "core/4_scenario/expand/expand.h"
#include "ui/common/qt_text.h"

namespace streamscope {
namespace {

/// Both are sorted.
std::vector<std::string> without(const std::vector<std::string>& lines,
                                 const std::vector<std::string>& others) {
  std::vector<std::string> rest;
  std::ranges::set_difference(lines, others, std::back_inserter(rest));
  return rest;
}

}  // namespace

/// Holds whichever of the two states the document is not in.
class Document::Change final : public QUndoCommand {
 public:
  Change(const QString& description, State& current, State changed, QString mergeKey)
      : QUndoCommand(oneLine(description.toStdString()).replace('&', "&&")),  // For a menu.
        current_(current),
        other_(std::move(changed)),
        mergeKey_(std::move(mergeKey)) {}

  void redo() override { std::swap(current_, other_); }
  void undo() override { std::swap(current_, other_); }
  [[nodiscard]] int id() const override { return mergeKey_.isEmpty() ? -1 : 0; }
  bool mergeWith(const QUndoCommand* next) override {
    return dynamic_cast<const Change&>(*next).mergeKey_ == mergeKey_;
  }

 private:
  State& current_;
  State other_;
  QString mergeKey_;
};

Document::Document() {
  connect(&history_, &QUndoStack::indexChanged, this, &Document::review);
}

Document::~Document() {
  history_.disconnect(this);  // It signals as it clears itself.
}

Document::Reading Document::read(std::string text, std::string_view name) {
  Reading reading{std::move(text)};
  try {
    reading.result = parseScenario(reading.text, name);
  } catch (const ScenarioError& error) {
    reading.result = error;
  }
  return reading;
}

Document::State Document::stateAfter(Reading reading) const {
  Scenario* const parsed = std::get_if<Scenario>(&reading.result);
  if (parsed == nullptr) {
    return {state_.scenario, std::move(reading.text), std::get<ScenarioError>(reading.result)};
  }
  inheritIds(*parsed, scenario(), stepsNumbered_);
  return {std::make_shared<Scenario>(std::move(*parsed)), std::move(reading.text)};
}

void Document::load(const ScenarioSource& source, const std::filesystem::path& file) {
  State state{std::make_shared<Scenario>(parseScenario(source.text, source.name)), source.text};
  chosenVariant(*state.scenario, source.choices);
  replace(std::move(state), source, file);
}

void Document::loadAnyway(const ScenarioSource& source, const std::filesystem::path& file) {
  Reading reading = read(source.text, source.name);
  State state{.text = source.text};
  if (Scenario* const parsed = std::get_if<Scenario>(&reading.result)) {
    state.scenario = std::make_shared<Scenario>(std::move(*parsed));
  } else {
    state.unreadable = std::get<ScenarioError>(reading.result);
  }
  replace(std::move(state), source, file);
}

void Document::replace(State state, const ScenarioSource& source,
                       const std::filesystem::path& file) {
  state_ = std::move(state);
  name_ = source.name;
  choices_ = source.choices;
  file_ = file;
  savedText_ = source.text;
  vocabulary_ = {};
  current_ = {};
  stepsNumbered_ = 0;
  ++serial_;
  emit replaced();
  history_.clear();
  review();
}

void Document::saveAs(const std::filesystem::path& file) {
  writeAtomically(file, text());
  savedText_ = text();
  state_.droppedComments.clear();
  file_ = file;
  name_ = file.filename();
  history_.setClean();
  emit changed();
}

bool Document::fileHasChanged() const {
  try {
    return isPresent(file_) && readScenarioText(file_) != savedText_;
  } catch (const Error&) {
    return true;  // It could be read before.
  }
}

void Document::edit(const QString& description, const std::function<void(Scenario&)>& change,
                    const QString& mergeKey) {
  const auto edited = std::make_shared<Scenario>(scenario());
  edited->stepsNumbered = stepsNumbered_;
  change(*edited);
  State changed{edited, layOutScenario(*edited)};
  if (changed.text == text()) {
    return;
  }
  std::vector<std::string> known;
  std::ranges::merge(commentsOf(scenario()), droppedComments(), std::back_inserter(known));
  changed.droppedComments = without(known, commentsOf(*edited));
  history_.push(new Change(description, state_, std::move(changed), mergeKey));
}

void Document::editSteps(const QString& description,
                         const std::function<StepId(Scenario&)>& change) {
  StepId chosen;
  edit(description, [&](Scenario& scenario) { chosen = change(scenario); });
  setCurrent(chosen);
}

void Document::editText(const QString& description, std::string text) {
  editText(description, read(std::move(text), name_), {});
}

void Document::editText(const QString& description, Reading reading, const QString& mergeKey) {
  if (reading.text != state_.text) {
    State changed = stateAfter(std::move(reading));
    changed.droppedComments = droppedComments();
    history_.push(new Change(description, state_, std::move(changed), mergeKey));
  }
}

void Document::keepDroppedComments() {
  std::string kept = text() + (text().ends_with('\n') ? "" : "\n");
  for (const std::string& comment : droppedComments()) {
    kept += '#' + comment + '\n';
  }
  history_.push(new Change(tr("Keep comments"), state_, stateAfter(read(kept, name_)), {}));
}

void Document::choose(Choices choices) {
  choices_ = std::move(choices);
  review();
}

void Document::setCurrent(StepId step, const QObject* by) {
  current_ = step;
  emit currentChanged(by);
}

std::vector<StepId> Document::stepOrder() const {
  std::vector<StepId> order;
  forEachStep(scenario().steps, [&](const Step& step) { order.push_back(step.id); });
  return order;
}

std::set<StepId> Document::currentSteps() const {
  std::set<StepId> ids;
  if (const Step* outermost = findStep(scenario(), current_)) {
    const std::span all(outermost, 1);
    forEachStep(all, [&](const Step& step) { ids.insert(step.id); });
  }
  return ids;
}

void Document::review() {
  constexpr std::size_t kMostOffered = 100;
  const auto namesIn = [&](const auto& items) {
    QStringList names;
    for (std::size_t i = 0; i < std::min(items.size(), kMostOffered); ++i) {
      names << toQt(items[i].name);
    }
    return names;
  };
  stepsNumbered_ = std::max(stepsNumbered_, scenario().stepsNumbered);
  // What was chosen may have been renamed or deleted.
  if (!isDraft()) {
    if (const Node& all = variants(); all.find(choices_.variant) == nullptr) {
      choices_.variant = all.empty() ? "" : all.children.front().key;
    }
    std::erase_if(choices_.overrides, [this](std::string_view assignment) {
      return scenario().fields["params"].find(overriddenName(assignment)) == nullptr;
    });
  }
  try {
    // Without the steps, so that a mistake in one does not hide the names that would fix it.
    const Program declared = expand({.fields = scenario().fields}, choices());
    vocabulary_ = {namesIn(declared.streams), namesIn(declared.buffers)};
    forEachStep(scenario().steps, [&](const Step& step) {
      if (const Node& event = step.fields["event"];
          step.kind == StepKind::Record && !event.empty()) {
        vocabulary_.events << toQt(event.text);
      }
    });
    vocabulary_.events.removeDuplicates();
    expandStart(scenario(), choices());
    problem_.reset();
  } catch (const ScenarioError& error) {
    problem_ = error;
  } catch (const Error& error) {
    problem_.emplace(SourcePosition(), error.what());
  }
  if (isDraft()) {
    problem_ = state_.unreadable;
  }
  emit changed();
}

}  // namespace streamscope
