#pragma once

#include <filesystem>
#include <optional>
#include <set>

#include "core/6_experiment/lessons/lessons.h"
#include "ui/workspace/document.h"

namespace streamscope {

/// The lesson that the document came from, and which of its answers the learner has seen.
class OpenLesson : public QObject {
  Q_OBJECT

 public:
  explicit OpenLesson(const Document& document) : document_(document) {}

  /// Null unless the scenario came from a file.
  [[nodiscard]] const Lesson* get() const { return lesson_ ? &*lesson_ : nullptr; }
  /// No answer of the new one has been seen.
  void replace(std::optional<Lesson> lesson);

  /// Whether the variant has a question that has been neither run nor given up on.
  [[nodiscard]] bool keepsAnswer(const std::string& variant) const;
  /// Whether the timeline is held back until the learner has chosen an answer.
  [[nodiscard]] bool awaitsPrediction() const;
  /// Gives up on the variant's question.
  void reveal(const std::string& variant);
  /// A run of the variant has given its answer away.
  void noteRun(const std::string& variant) { revealed_.insert(variant); }

  /// Empty unless the scenario is as it came, and that variant has one.
  [[nodiscard]] std::filesystem::path recordingOf(const std::string& variant) const;

 signals:
  void revealed(const std::string& variant);

 private:
  const Document& document_;
  std::optional<Lesson> lesson_;
  std::set<std::string> revealed_;
};

}  // namespace streamscope
