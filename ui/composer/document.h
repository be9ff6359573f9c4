#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include <QObject>
#include <QStringList>
#include <QUndoStack>

#include "core/scenario/scenario.h"
#include "core/scenario/scenario_error.h"
#include "core/scenario/source.h"

namespace streamscope {

/// The names that forms offer.
struct Vocabulary {
  QStringList streams;
  QStringList buffers;
  QStringList events;
};

/// The scenario being edited, with its undo history, its file and its chosen variant.
class Document : public QObject {
  Q_OBJECT

 public:
  explicit Document(QObject* parent = nullptr);
  ~Document() override;

  /// Starts afresh. With no `file`, saving must ask for one. Throws `Error`, and then is unchanged.
  void load(const ScenarioSource& source, const std::filesystem::path& file);
  /// Throws `Error`, and then the file and the document are as they were.
  void saveAs(const std::filesystem::path& file);

  /// Makes one undoable change. Changes in a row with the same non-empty `mergeKey` undo together,
  /// as keystrokes in one field should. If `change` throws, nothing has changed.
  void edit(const QString& description, const std::function<void(Scenario&)>& change,
            const QString& mergeKey = {});
  void chooseVariant(const std::string& variant);

  [[nodiscard]] const Scenario& scenario() const { return scenario_; }
  [[nodiscard]] const std::string& name() const { return loaded_.name; }
  [[nodiscard]] const Choices& choices() const { return loaded_.choices; }
  /// The chosen variant's fields, or an empty node.
  [[nodiscard]] const Node& variant() const {
    return scenario_.fields["variants"][choices().variant];
  }
  /// What to run or save: while nothing is edited, the very text that was loaded.
  [[nodiscard]] ScenarioSource source() const;
  /// The ids of the steps, by the numbers that parsing `source()` would give them.
  [[nodiscard]] std::vector<StepId> stepOrder() const;

  [[nodiscard]] const std::filesystem::path& file() const { return file_; }
  /// Whether something else has written to the file since it was loaded or saved.
  [[nodiscard]] bool fileHasChanged() const;
  [[nodiscard]] bool isEdited() const { return history_.index() != 0; }
  [[nodiscard]] bool isUnsaved() const { return !history_.isClean(); }
  QUndoStack& history() { return history_; }

  /// The first mistake in it, if a quick look finds one.
  [[nodiscard]] const std::optional<ScenarioError>& problem() const { return problem_; }
  [[nodiscard]] const Vocabulary& vocabulary() const { return vocabulary_; }

 signals:
  /// Another scenario has taken its place. `changed` follows.
  void replaced();
  void changed();

 private:
  class Change;

  void review();

  Scenario scenario_;
  ScenarioSource loaded_;
  std::filesystem::path file_;
  std::string textInFile_;
  QUndoStack history_;
  std::optional<ScenarioError> problem_;
  Vocabulary vocabulary_;
};

}  // namespace streamscope
