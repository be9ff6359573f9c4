#include <QTimer>
#include <QToolButton>

#include "tests/support/support.h"
#include "tests/support/window_driver.h"
#include "ui/qt_text.h"

namespace streamscope::test {

class ComposerTest : public QObject {
  Q_OBJECT

 private slots:
  static void composesAScenarioThroughFormsAlone() {
    WindowDriver ui;
    ui.composeTwoStreams();
    QCOMPARE(ui.problem(), "");
    QCOMPARE(ui.scenarioText(), R"(version: 1
title: Upload on one stream, compute on another
streams:
  transfer: {}
  compute: {}
buffers:
  frame: {memory: pinned, size: 64MiB}
  slot: {memory: device, size: 64MiB, count: 4}
steps:
  - repeat:
      times: 4
      as: i
      steps:
        - copy: {from: frame, to: slot$i, stream: transfer, label: upload $i}
        - record: {event: ready, stream: transfer}
        - wait: {event: ready, stream: compute}
        - kernel: {name: process $i, stream: compute, duration: 900us}
)");
  }

  static void everyKindOfStepIsValidAsItIsAdded() {
    const WindowDriver ui;
    for (const std::string_view kind : kEnumNames<StepKind>) {
      ui.addStep(toQt(kind));
      QCOMPARE(ui.problem(), "");
      ui.list().clearSelection();  // Or the next would go inside this one.
    }
    QCOMPARE(ui.list().topLevelItemCount(), static_cast<int>(kEnumNames<StepKind>.size()));
  }

  static void editsRegionsAndLists() {
    WindowDriver ui;
    ui.addStep("copy");
    const auto& from = ui.find<FieldEditor>("from");
    QTest::mouseClick(&ui.find<QToolButton>("part", &from), Qt::LeftButton);
    ui.type("width", "16", &from);
    ui.type("rows", "4", &from);
    QVERIFY(ui.scenarioText().contains("from: {buffer: host, width: 16, rows: 4}, to: gpu"));

    ui.addStep("kernel");
    QTest::mouseClick(&ui.find<QToolButton>("add", &ui.find<FieldEditor>("reads")), Qt::LeftButton);
    QTest::keyClicks(ui.window.focusWidget(), "gpu");
    QVERIFY(ui.scenarioText().contains("reads: [gpu]"));

    ui.addStep("repeat");
    QTest::mouseClick(&ui.find<QToolButton>("add", &ui.find<FieldEditor>("let")), Qt::LeftButton);
    QTest::keyClicks(ui.window.focusWidget(), "half");
    QTest::keyClick(ui.window.focusWidget(), Qt::Key_Tab);
    QTest::keyClicks(ui.window.focusWidget(), "$(max(1, 2))");
    QVERIFY(ui.scenarioText().contains(R"x(let: {half: "$(max(1, 2))"})x"));
    QCOMPARE(ui.problem(), "");
  }

  static void reordersDeletesAndUndoes() {
    WindowDriver ui;
    ui.addStep("kernel", {{"name", "one"}});
    ui.addStep("kernel", {{"name", "two"}});
    const QString before = ui.scenarioText();
    ui.press("up");
    QVERIFY(ui.scenarioText().indexOf("two") < ui.scenarioText().indexOf("one"));
    ui.clickRow("one");
    QTest::keyClick(&ui.list(), Qt::Key_Delete);
    QVERIFY(!ui.scenarioText().contains("one"));

    QTest::keyClick(&ui.list(), Qt::Key_Z, Qt::ControlModifier);
    QTest::keyClick(&ui.list(), Qt::Key_Z, Qt::ControlModifier);
    QCOMPARE(ui.scenarioText(), before);
    QTest::keyClick(&ui.list(), Qt::Key_Z, Qt::ControlModifier);  // All the keys of "two" at once.
    QVERIFY(ui.scenarioText().contains("name: work"));
  }

  static void renamesReordersAndDeletesStreams() {
    WindowDriver ui;
    ui.composeTwoStreams();
    ui.openPage("Streams");
    ui.clickRow("compute");
    ui.type("name", "transfer");
    QVERIFY(ui.problem().contains("is taken"));
    ui.type("name", "maths");
    ui.press("up");
    QCOMPARE(ui.problem(), "");
    QVERIFY(ui.scenarioText().contains("streams:\n  maths: {}\n  transfer: {}"));
    QVERIFY(ui.scenarioText().contains("wait: {event: ready, stream: maths}"));
    ui.press("remove");
    QVERIFY(ui.problem().contains("no stream is called 'maths'"));
  }

  static void aMistakeIsNamedAtOnceAndStopsTheRun() {
    WindowDriver ui;
    ui.addStep("kernel", {{"duration", "5"}});
    QVERIFY(ui.problem().contains("has no unit"));
    ui.run();
    QVERIFY(ui.message().contains("cannot run yet"));
    ui.type("duration", "5us");
    QCOMPARE(ui.problem(), "");
  }

  static void savingKeepsCommentsAndSurvivesAFullDisk() {
    const Folder folder;
    const std::string file =
        folder.with("s.yaml", "steps:\n  # Why.\n  - kernel: {name: k}  # So.\n");
    WindowDriver ui;
    WindowDriver::answerFileDialog(file, [&] { ui.press("open"); });
    ui.clickRow("kernel");
    ui.type("blocks", "8");
    QVERIFY(ui.window.isWindowModified());

    QVERIFY(!ui.window.workspace().save(folder.onFullDisk("full.yaml")));
    QVERIFY(ui.message().contains("the disk is full"));
    QVERIFY(ui.window.isWindowModified());

    ui.press("save");
    QCOMPARE(toQt(contentsOf(file)),
             "version: 1\nsteps:\n  # Why.\n  - kernel: {name: k, blocks: 8}  # So.\n");
    QVERIFY(!ui.window.isWindowModified());
  }

  static void aNameBeingTypedIsSavedAndTabGoesOnFromIt() {
    const Folder folder;
    WindowDriver ui;
    ui.window.workspace().open(folder.with("s.yaml", "steps: []"));
    ui.openPage("Parameters");
    ui.press("add");
    QTest::keyClicks(ui.window.focusWidget(), "chunks");
    QTest::keyClick(ui.window.focusWidget(), Qt::Key_Tab);
    QTest::keyClicks(ui.window.focusWidget(), "4");
    ui.press("add");
    QTest::keyClicks(ui.window.focusWidget(), "lanes");
    ui.press("save");
    QVERIFY(toQt(contentsOf(folder / "s.yaml")).contains("params: {chunks: 4, lanes: 1}"));
  }

  static void undoInAFieldUndoesTheDocument() {
    WindowDriver ui;
    ui.addStep("kernel", {{"blocks", "8"}});
    ui.find<FieldEditor>("threads").setFocus();
    QTest::keyClick(ui.window.focusWidget(), Qt::Key_Z, Qt::ControlModifier);
    QVERIFY(ui.scenarioText().contains("{name: work, duration: 1ms}"));
  }

  static void savingDoesNotReplaceOutsideEditsUnasked() {
    const Folder folder;
    WindowDriver ui;
    ui.window.workspace().open(folder.with("s.yaml", "steps: []"));
    ui.addStep("kernel");
    const std::string file = folder.with("s.yaml", "steps: []  # From an editor.");
    QTimer answer;
    connect(&answer, &QTimer::timeout, [] {
      if (QWidget* question = QApplication::activeModalWidget()) {
        QTest::keyClick(question, Qt::Key_Escape);
      }
    });
    answer.start(5);
    ui.press("save");
    QCOMPARE(toQt(contentsOf(file)), "steps: []  # From an editor.");
    QVERIFY(ui.window.isWindowModified());
  }

  static void unsavedWorkIsNotDroppedUnasked() {
    WindowDriver ui;
    ui.addStep("kernel");
    QTimer::singleShot(0, &ui.window,
                       [] { QTest::keyClick(QApplication::activeModalWidget(), Qt::Key_Escape); });
    QVERIFY(!ui.window.close());
    QVERIFY(ui.scenarioText().contains("kernel"));
  }

  static void aBadFileLeavesTheOpenOneAlone() {
    const Folder folder;
    WindowDriver ui;
    ui.window.workspace().open("chunked-pipeline");
    const QString before = ui.scenarioText();
    ui.window.workspace().open(folder.with("bad.yaml", "steps: [kernal]"));
    QVERIFY(ui.message().startsWith("bad.yaml:1:9:"));
    QCOMPARE(ui.scenarioText(), before);
  }
};

}  // namespace streamscope::test

int main(int argc, char** argv) {
  return streamscope::test::runWindowTest<streamscope::test::ComposerTest>(argc, argv);
}

#include "composer_test.moc"
