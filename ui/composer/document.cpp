#include "ui/composer/document.h"

#include "core/base/files.h"
#include "core/scenario/expand.h"
#include "core/scenario/parse.h"
#include "core/scenario/print.h"
#include "core/scenario/variants.h"
#include "ui/qt_text.h"

namespace streamscope {

/// Holds whichever of the two states the document is not in.
class Document::Change final : public QUndoCommand {
 public:
  Change(const QString& description, Scenario& current, Scenario changed, QString mergeKey)
      : QUndoCommand(description),
        current_(current),
        other_(std::move(changed)),
        mergeKey_(std::move(mergeKey)) {}

  void redo() override { swap(); }
  void undo() override { swap(); }
  [[nodiscard]] int id() const override { return mergeKey_.isEmpty() ? -1 : 0; }
  bool mergeWith(const QUndoCommand* next) override {
    return dynamic_cast<const Change&>(*next).mergeKey_ == mergeKey_;
  }

 private:
  void swap() {
    std::swap(current_, other_);
    // An undone step's id may be in a trace by now, so it is not given out again.
    current_.stepsNumbered = std::max(current_.stepsNumbered, other_.stepsNumbered);
  }

  Scenario& current_;
  Scenario other_;
  QString mergeKey_;
};

Document::Document(QObject* parent) : QObject(parent) {
  connect(&history_, &QUndoStack::indexChanged, this, &Document::review);
}

Document::~Document() {
  history_.disconnect(this);  // It signals as it clears itself.
}

void Document::load(const ScenarioSource& source, const std::filesystem::path& file) {
  Scenario scenario = parseScenario(source.text, source.name);
  std::string variant = chosenVariant(scenario, source.choices).key;
  scenario_ = std::move(scenario);
  loaded_ = source;
  loaded_.choices.variant = std::move(variant);
  file_ = file;
  textInFile_ = source.text;
  vocabulary_ = {};
  emit replaced();
  history_.clear();
  review();
}

void Document::saveAs(const std::filesystem::path& file) {
  std::string text = source().text;
  writeAtomically(file, text);
  textInFile_ = std::move(text);
  file_ = file;
  loaded_.name = file.filename();
  history_.setClean();
  emit changed();
}

bool Document::fileHasChanged() const {
  try {
    return isPresent(file_) && readScenarioText(file_) != textInFile_;
  } catch (const Error&) {
    return true;  // It could be read before.
  }
}

void Document::edit(const QString& description, const std::function<void(Scenario&)>& change,
                    const QString& mergeKey) {
  Scenario changed = scenario_;
  change(changed);
  history_.push(new Change(description, scenario_, std::move(changed), mergeKey));
}

void Document::chooseVariant(const std::string& variant) {
  loaded_.choices = {.variant = variant};
  review();
}

ScenarioSource Document::source() const {
  return {loaded_.name, isEdited() ? printScenario(scenario_) : loaded_.text, loaded_.choices};
}

std::vector<StepId> Document::stepOrder() const {
  std::vector<StepId> order;
  forEachStep(scenario_.steps, [&](const Step& step) { order.push_back(step.id); });
  return order;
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
  try {
    // Without the steps, so that a mistake in one does not hide the names that would mend it.
    const Program declared = expand({.fields = scenario_.fields}, choices());
    vocabulary_ = {namesIn(declared.streams), namesIn(declared.buffers)};
    forEachStep(scenario_.steps, [&](const Step& step) {
      if (const Node& event = step.fields["event"];
          step.kind == StepKind::Record && !event.empty()) {
        vocabulary_.events << toQt(event.text);
      }
    });
    vocabulary_.events.removeDuplicates();
    expandStart(scenario_, choices());
    problem_.reset();
  } catch (const ScenarioError& error) {
    problem_ = error;
  } catch (const Error& error) {
    problem_.emplace(SourcePosition(), error.what());
  }
  emit changed();
}

}  // namespace streamscope
