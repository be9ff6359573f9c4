#pragma once

#include <map>

#include <QLabel>
#include <QVBoxLayout>

#include "ui/lessons/prose.h"
#include "ui/workspace/workspace.h"

namespace streamscope {

/// The chosen variant's question. Until it has been run there are the choices, and then how the
/// learner's fared, the explanation, and any expectation that the run did not bear out.
class Quiz : public QWidget {
  Q_OBJECT

 public:
  explicit Quiz(Workspace& workspace);

  void refresh();

 signals:
  /// The learner has chosen, so it is time to run.
  void predicted();
  void linkFollowed(const QUrl& link);

 private:
  void listChoices(const QStringList& choices);
  void showVerdict(const Node& variant);
  [[nodiscard]] QString caveats() const;

  Workspace& workspace_;
  std::map<std::string, QString> guesses_;  ///< By variant.
  QStringList listed_;
  Prose* question_;
  QWidget* asking_;
  QVBoxLayout* choices_;
  QLabel* verdict_;
  Prose* explanation_;
  QLabel* caveats_;
};

}  // namespace streamscope
