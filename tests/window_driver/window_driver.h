#pragma once

#include <functional>
#include <stdexcept>
#include <string_view>

#include <QApplication>
#include <QTemporaryDir>
#include <QTest>
#include <QTreeWidget>

#include "ui/common/banner.h"
#include "ui/timeline/timeline_view.h"
#include "ui/window/main_window.h"

namespace streamscope::test {

/// The application for working the window. It needs no display, but uses the one that
/// $QT_QPA_PLATFORM asks for. Its preferences and recovery copies are not the user's.
class TestApplication {
 public:
  TestApplication(int& argc, char** argv);

 private:
  QTemporaryDir home_;
  std::optional<QApplication> application_;
};

/// Shows the real window, and works it by mouse and keyboard. What it cannot find, it throws for.
class WindowDriver {
 public:
  enum class Start : std::uint8_t {
    Composing,  ///< As a new user, who has asked for a new scenario.
    Welcome,    ///< As a new user.
    Again,      ///< With what the last window remembered.
  };

  explicit WindowDriver(Start start = Start::Composing);

  /// The visible widget of that object name.
  template <class T>
  T& find(const QString& name, const QWidget* within = nullptr) const {
    QCoreApplication::processEvents();
    for (T* widget : (within != nullptr ? within : &window)->findChildren<T*>(name)) {
      if (widget->isVisible()) {
        return *widget;
      }
    }
    throw std::runtime_error("nothing visible is called " + name.toStdString());
  }

  /// Each of these three then waits until the timeline has followed.
  void open(const std::string& name);
  void clickButton(const QString& name);
  /// Sends it to whatever has the keyboard.
  void key(QKeyCombination keys);
  /// Opens a lesson, and asks to be shown its answer.
  void showLesson(const std::string& name);

  /// Clicks a toolbar button by its action's object name.
  void press(const QString& action) const;
  /// Of the composer, or among the panels.
  void openPage(const QString& title) const;
  /// Clicks an entry of a menu by its object name.
  void choose(const QString& entry);
  /// Replaces the text of a form's field, key by key, and presses Return.
  void type(const QString& field, const QString& text, const QWidget* within = nullptr) const;
  void addStep(const QString& kind, const QList<std::pair<QString, QString>>& fields = {}) const;
  void clickRow(const QString& containing, Qt::KeyboardModifiers modifiers = {}) const;
  /// Clicks the first place where a panel has that text.
  void clickText(const QString& panel, const QString& text);
  [[nodiscard]] QString textOf(const QString& panel) const;
  /// Clicks a row of the findings. `chooseFinding` first waits for the search for fixes.
  void clickFinding(const QString& title) const;
  void chooseFinding(const QString& title) const;
  [[nodiscard]] QTreeWidget& list() const;

  /// These work in the window's coordinates. `carry` leaves the button down, and returns what the
  /// label says that a drop would do.
  [[nodiscard]] QString carry(QPoint from, QPoint to) const;
  void drop(QPoint at);
  QString drag(QPoint from, QPoint to);
  [[nodiscard]] QPoint placeOf(const QWidget& widget, std::optional<QPoint> point = {}) const;
  [[nodiscard]] QPoint placeOfBar(std::string_view label) const;
  /// Near the lower edge of a row of the list, or near its upper.
  [[nodiscard]] QPoint placeOfRow(const QString& containing, bool lower = true) const;
  [[nodiscard]] QPoint placeInPalette(const QString& kind) const;

  /// Presses Run, and waits for the end.
  void run();
  /// Until the work that was asked for is done, and the timeline has followed the last edit.
  void waitUntilIdle();
  /// Goes through the Export menu and its file dialog.
  void exportAs(const std::string& path);
  /// Has `open` bring up a file dialog, and gives it `path`.
  static void answerFileDialog(const std::string& path, const std::function<void()>& open);

  /// Has `open` bring up a question, and clicks the button with that text. Returns the question.
  static QString answerQuestion(const QString& button, const std::function<void()>& open);

  /// From nothing: two buffers and two streams, which pass chunks to each other through an event.
  void composeTwoStreams();

  [[nodiscard]] TimelineView& timeline() const { return find<TimelineView>("timeline"); }
  [[nodiscard]] const Trace& trace() const;
  [[nodiscard]] QRect rectOf(std::string_view label) const;
  [[nodiscard]] QString selectedLabel() const;
  /// Clicks the middle of its bar.
  void click(std::string_view label) const;
  [[nodiscard]] QString message() const { return window.findChild<Banner*>("banner")->text(); }
  [[nodiscard]] QString problem() const { return window.findChild<Banner*>("problem")->text(); }
  QString scenarioText();

  std::unique_ptr<MainWindow> owner;
  MainWindow& window = *owner;

 private:
  [[nodiscard]] QRect rectOfRow(const QString& containing) const;
  /// With no window manager, nothing else gives the keyboard back after a menu or a dialog.
  void activate() const;
};

}  // namespace streamscope::test
