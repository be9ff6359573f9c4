#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <variant>
#include <vector>

#include <QObject>
#include <QStringList>
#include <QUndoStack>

#include "core/3_trace/source.h"
#include "core/4_scenario/document/scenario.h"
#include "core/4_scenario/syntax/scenario_error.h"

namespace streamscope {

/// The names that forms offer.
struct Vocabulary {
  QStringList streams;
  QStringList buffers;
  QStringList events;
  QString impliedStream;  ///< In the form of a step, what an empty stream stands for.
};

/// The scenario being edited, as steps and as text, with its undo history, its file, its chosen
/// variant and the step that is selected in the views.
class Document : public QObject {
  Q_OBJECT

 public:
  /// A text, and its scenario or else why it has none.
  struct Reading {
    std::string text;
    std::variant<Scenario, ScenarioError> result;
  };
  /// The slow part of `editText`, which any thread can do.
  [[nodiscard]] static Reading read(std::string text, std::string_view name);

  Document();
  ~Document() override;

  /// Starts afresh. With no `file`, saving must ask for one. Throws `Error`, and then is unchanged.
  void load(const ScenarioSource& source, const std::filesystem::path& file);
  /// Like `load`, but text that cannot be read becomes a draft.
  void loadAnyway(const ScenarioSource& source, const std::filesystem::path& file);
  /// Throws `Error`, and then the file and the document are as they were.
  void saveAs(const std::filesystem::path& file);

  /// Makes one undoable change, and lays the text out afresh. Changes in a row with the same
  /// non-empty `mergeKey` undo together, as keystrokes in one field should. If `change` throws,
  /// nothing has changed.
  void edit(const QString& description, const std::function<void(Scenario&)>& change,
            const QString& mergeKey = {});
  /// Like `edit`, and the step that `change` returns becomes the current one.
  void editSteps(const QString& description, const std::function<StepId(Scenario&)>& change);
  /// Like `edit`, but the text is kept to the letter, even if it cannot be read.
  void editText(const QString& description, std::string text);
  void editText(const QString& description, Reading reading, const QString& mergeKey);
  void choose(Choices choices);

  /// While the text is a draft, the last scenario that could be read.
  [[nodiscard]] const Scenario& scenario() const { return *state_.scenario; }
  /// The same, for a view or a thread to keep. No edit changes it.
  [[nodiscard]] std::shared_ptr<const Scenario> snapshot() const { return state_.scenario; }
  [[nodiscard]] const std::string& text() const { return state_.text; }
  [[nodiscard]] bool isDraft() const { return state_.unreadable.has_value(); }
  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] const Choices& choices() const { return choices_; }
  [[nodiscard]] const Node& variants() const { return scenario().fields["variants"]; }
  /// The chosen variant's fields, or an empty node.
  [[nodiscard]] const Node& variant() const { return variants()[choices_.variant]; }
  [[nodiscard]] ScenarioSource source() const { return {name_, text(), choices_}; }
  [[nodiscard]] bool says(const ScenarioSource& source) const {
    return source.choices == choices_ && source.text == text();
  }
  /// The ids of the steps, by the numbers that parsing the text would give them.
  [[nodiscard]] std::vector<StepId> stepOrder() const;
  /// The current step and all that are inside it.
  [[nodiscard]] std::set<StepId> currentSteps() const;
  /// Counts the loads. Step ids mean nothing from one to the next.
  [[nodiscard]] int serial() const { return serial_; }

  [[nodiscard]] const std::filesystem::path& file() const { return file_; }
  /// As it was last loaded or saved.
  [[nodiscard]] const std::string& savedText() const { return savedText_; }
  /// Whether something else has written to the file since it was last loaded or saved.
  [[nodiscard]] bool fileHasChanged() const;
  /// Whether it has been edited, or a parameter has been overridden.
  [[nodiscard]] bool isAltered() const {
    return history_.index() != 0 || !choices_.overrides.empty();
  }
  [[nodiscard]] bool isUnsaved() const { return !history_.isClean(); }
  QUndoStack& history() { return history_; }

  /// Comments that `edit` has taken away since the last save, along with what they stood beside.
  [[nodiscard]] const std::vector<std::string>& droppedComments() const {
    return state_.droppedComments;
  }
  /// Puts the dropped comments back, at the end of the text.
  void keepDroppedComments();

  /// The first mistake in it, if a quick look finds one.
  [[nodiscard]] const std::optional<ScenarioError>& problem() const { return problem_; }
  [[nodiscard]] const Vocabulary& vocabulary() const { return vocabulary_; }

  [[nodiscard]] StepId current() const { return current_; }
  /// `by` is the view in which the user chose it, which need not follow.
  void setCurrent(StepId step, const QObject* by = nullptr);

 signals:
  /// Another scenario has taken its place. `changed` follows.
  void replaced();
  void changed();
  void currentChanged(const QObject* by);

 private:
  class Change;
  struct State {
    std::shared_ptr<const Scenario> scenario = std::make_shared<Scenario>();
    std::string text;
    std::optional<ScenarioError> unreadable;
    std::vector<std::string> droppedComments;  ///< Sorted.
  };

  [[nodiscard]] State stateAfter(Reading reading) const;
  void replace(State state, const ScenarioSource& source, const std::filesystem::path& file);
  void review();

  State state_;
  std::string name_;
  Choices choices_;
  std::filesystem::path file_;
  std::string savedText_;
  int serial_ = 0;
  /// In any state since the load. An undone step's id may be in a trace, so it is not used again.
  std::size_t stepsNumbered_ = 0;
  StepId current_;
  QUndoStack history_;
  std::optional<ScenarioError> problem_;
  Vocabulary vocabulary_;
};

}  // namespace streamscope
