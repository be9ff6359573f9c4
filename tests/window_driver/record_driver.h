#pragma once

#include <QLabel>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QPushButton>

#include "tests/support/support.h"
#include "tests/window_driver/window_driver.h"
#include "ui/common/qt_text.h"

namespace streamscope::test {

/// A window with the Record dialog open, to run programs in a folder of its own.
struct RecordDriver : WindowDriver {
  RecordDriver() : WindowDriver(Start::Welcome) {
    press("record");
    fill("record-folder", toQt(folder / ""));
  }

  void fill(const QString& field, const QString& text) const {
    auto& line = find<QLineEdit>(field);
    line.selectAll();
    QTest::keyClicks(&line, text);
  }
  void start(const QString& command) {
    fill("record-command", command);
    clickButton("record-start");
  }
  /// Until the program has ended, and any trace is open.
  void waitForEnd() {
    const QPushButton* button = window.findChild<QPushButton*>("record-start");
    if (!QTest::qWaitFor([&] { return button->isEnabled(); }, 60'000)) {
      throw std::runtime_error("the program does not end: " + log().toStdString());
    }
    waitUntilIdle();
  }
  void record(const QString& command) {
    start(command);
    waitForEnd();
  }

  [[nodiscard]] QString log() const {
    return window.findChild<QPlainTextEdit*>("record-log")->toPlainText();
  }
  [[nodiscard]] QString status() const {
    return window.findChild<QLabel*>("record-status")->text();
  }
  [[nodiscard]] bool showsDialog() const {
    return window.findChild<QLabel*>("record-status")->isVisible();
  }

  Folder folder;
};

}  // namespace streamscope::test
