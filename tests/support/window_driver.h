#pragma once

#include <functional>
#include <stdexcept>
#include <string_view>

#include <QApplication>
#include <QTest>

#include "ui/appearance.h"
#include "ui/window/main_window.h"

namespace streamscope::test {

/// Shows the real window, and works it by mouse and keyboard. What it cannot find, it throws for.
class WindowDriver {
 public:
  WindowDriver();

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

  /// Clicks a toolbar button by its action's object name.
  void press(const QString& action) const;
  /// Of the composer, or among the panels.
  void openPage(const QString& title) const;
  /// Clicks an entry of a menu by its object name.
  void choose(const QString& entry);
  /// Replaces the text of a form's field, key by key, and presses Return.
  void type(const QString& field, const QString& text, const QWidget* within = nullptr) const;
  void addStep(const QString& kind, const QList<std::pair<QString, QString>>& fields = {}) const;
  void clickRow(const QString& containing) const;
  [[nodiscard]] QTreeWidget& list() const;

  /// Presses Run, and waits for the end.
  void run();
  void waitUntilIdle();
  /// Goes through the Export menu and its file dialog.
  void exportAs(const std::string& path);
  /// Has `open` bring up a file dialog, and gives it `path`.
  static void answerFileDialog(const std::string& path, const std::function<void()>& open);

  /// From nothing: two buffers and two streams, which pass chunks to each other through an event.
  void composeTwoStreams() const;

  [[nodiscard]] TimelineView& timeline() const { return find<TimelineView>("timeline"); }
  [[nodiscard]] const Trace& trace() const;
  [[nodiscard]] QRect rectOf(std::string_view label) const;
  [[nodiscard]] QString selectedLabel() const;
  /// Clicks the middle of its bar.
  void click(std::string_view label) const;
  [[nodiscard]] QString message() const { return window.findChild<Banner*>("banner")->text(); }
  [[nodiscard]] QString problem() const { return window.findChild<Banner*>("problem")->text(); }
  QString scenarioText();

  MainWindow window;
};

/// `main` for a Qt Test of the window. It needs no display, but uses the one that
/// $QT_QPA_PLATFORM asks for.
template <class Test>
int runWindowTest(int argc, char** argv) {
  if (qEnvironmentVariableIsEmpty("QT_QPA_PLATFORM")) {
    qputenv("QT_QPA_PLATFORM", "offscreen");
  }
  useBundledFonts();
  QApplication::setAttribute(Qt::AA_DontUseNativeDialogs);
  const QApplication application(argc, argv);
  applyAppearance();
  Test test;
  return QTest::qExec(&test, argc, argv);
}

}  // namespace streamscope::test
