#pragma once

#include <functional>

#include <QObject>

#include "ui/workspace/background_job.h"

namespace streamscope {

/// What the window has to tell the user. Whatever goes wrong is said through `failed`.
class Notices : public QObject {
  Q_OBJECT

 public:
  /// Returns whether `action` did not throw, and says why if it did.
  bool attempt(const std::function<void()>& action);
  /// Returns whether `job` can start something, and says so if it cannot.
  bool checkFree(const BackgroundJob& job);

 signals:
  /// Empty when there is nothing more to say.
  void noticed(const QString& message);
  void failed(const QString& message);
  /// A button to go with the last message.
  void offered(const QString& label, const std::function<void()>& action);
  /// What was said last is that the trace has no scenario.
  void scenarioMissing();
  void wrote(const QString& file);
};

}  // namespace streamscope
