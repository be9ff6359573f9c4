#include <QClipboard>
#include <QComboBox>
#include <QLineEdit>
#include <QSlider>
#include <QToolButton>

#include "core/1_base/files.h"
#include "tests/support/support.h"
#include "tests/ui/window_tests.h"
#include "tests/window_driver/window_driver.h"
#include "ui/common/qt_text.h"
#include "ui/composer/field_editor.h"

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
  result: {memory: device, size: 32MiB}
steps:
  - repeat:
      times: 4
      as: i
      steps:
        - copy: {from: frame, to: slot$i, stream: transfer, label: upload $i}
        - record: {event: ready, stream: transfer}
        - wait: {event: ready, stream: compute}
        - kernel: {name: process $i, stream: compute, duration: 900us, writes: [result]}
)");
  }

  static void everyKindOfStepIsValidAsItIsAdded() {
    WindowDriver ui;
    for (const std::string_view kind : kEnumNames<StepKind>) {
      ui.addStep(toQt(kind));
      QVERIFY2(!ui.window.workspace().document.problem(), qPrintable(ui.problem()));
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
    QTest::keyClicks(ui.window.focusWidget(), "result");
    QVERIFY(ui.scenarioText().contains("reads: [gpu, result]"));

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
    QStringList marked;
    for (const QLabel* label : ui.window.findChildren<QLabel*>()) {
      if (label->buddy() != nullptr &&
          label->palette().windowText().color() == Theme::light().critical) {
        marked << label->text();
      }
    }
    QCOMPARE(marked, QStringList{"duration"});
    ui.run();
    QVERIFY(ui.message().contains("cannot run yet"));
    ui.type("duration", "5us");
    QCOMPARE(ui.problem(), "");
  }

  static void undoInAFieldUndoesTheDocument() {
    WindowDriver ui;
    ui.addStep("kernel", {{"blocks", "8"}});
    ui.find<FieldEditor>("threads").setFocus();
    QTest::keyClick(ui.window.focusWidget(), Qt::Key_Z, Qt::ControlModifier);
    QVERIFY(ui.scenarioText().contains("{name: work, duration: 1ms, writes: [result]}"));
  }

  static void severalStepsAreCopiedPastedAndCutTogether() {
    WindowDriver ui;
    for (const char* name : {"one", "two", "three"}) {
      ui.addStep("kernel", {{"name", name}});
    }
    ui.clickRow("one");
    ui.clickRow("three", Qt::ControlModifier);
    ui.key(Qt::CTRL | Qt::Key_X);
    QCOMPARE(QApplication::clipboard()->text().count("- kernel:"), 2);
    QCOMPARE(ui.trace().ops.size(), 1);
    ui.addStep("repeat");
    ui.key(Qt::CTRL | Qt::Key_V);
    QCOMPARE(opsLabelled(ui.trace(), "three").size(), 3);

    const QString before = ui.scenarioText();
    QApplication::clipboard()->setText("a shopping list");
    ui.key(Qt::CTRL | Qt::Key_V);
    QVERIFY(ui.message().startsWith("The clipboard holds no steps"));
    QCOMPARE(ui.scenarioText(), before);
  }

  static void theTimelineFollowsASliderAndAMenu() {
    WindowDriver ui;
    ui.showLesson("chunked-pipeline");
    const QString before = ui.scenarioText();
    ui.find<QSlider>("set-lanes").setFocus();
    ui.key(Qt::Key_Left);
    QCOMPARE(ui.trace().info.source, SourceKind::Simulated);
    QCOMPARE(ui.trace().streams.size(), 2);
    ui.key(Qt::Key_Left);
    QCOMPARE(ui.trace().streams.size(), 1);
    ui.find<QComboBox>("set-memory").setFocus();
    ui.key(Qt::Key_Home);
    QCOMPARE(op(ui.trace(), "upload0").from, Memory::Pageable);

    ui.key(Qt::CTRL | Qt::Key_Z);
    ui.key(Qt::CTRL | Qt::Key_Z);
    QCOMPARE(ui.scenarioText(), before);
    QCOMPARE(ui.trace().info.source, SourceKind::Measured);
  }

  static void aRaceShowsOnTheStepsAndTheTimelineAsItArises() {
    WindowDriver ui;
    ui.composeTwoStreams();
    ui.clickRow("kernel");
    QTest::mouseClick(&ui.find<QToolButton>("add", &ui.find<FieldEditor>("reads")), Qt::LeftButton);
    QTest::keyClicks(ui.window.focusWidget(), "slot$i");
    ui.waitUntilIdle();
    QVERIFY(ui.timeline().scene().flaws.empty());

    ui.clickRow("wait");
    ui.key(Qt::Key_Delete);
    QVERIFY(ui.problem().contains("slot0"));
    QCOMPARE(ui.timeline().scene().flaws.at(0).items.size(), 2);
    const QTreeWidgetItem& loop = *ui.list().topLevelItem(0);
    QVERIFY(loop.child(0)->toolTip(0).contains("slot0"));
    QCOMPARE(loop.child(1)->toolTip(0), "");
    ui.key(Qt::CTRL | Qt::Key_Z);
    QCOMPARE(ui.problem(), "");
    QVERIFY(ui.timeline().scene().flaws.empty());
  }

  static void aStepWithNoStreamShowsThatOfItsGraphOrBatch() {
    const Folder folder;
    writeAtomically(folder / "around.yaml", R"(version: 1
streams: {main: {}, side: {}}
buffers: {h: {memory: pinned, size: 1MiB}, d: {memory: device, size: 1MiB}}
steps:
  - graph: {stream: side, steps: [kernel: {duration: 1ms}]}
  - batch: {stream: main, steps: [repeat: {times: 1, steps: [copy: {from: h, to: d, label: page}]}]}
  - kernel: {duration: 1ms}
  - sync: {}
)");
    WindowDriver ui;
    ui.open(folder / "around.yaml");
    QStringList streams;
    for (QTreeWidgetItemIterator row(&ui.list()); *row != nullptr; ++row) {
      streams << (*row)->text(1);
    }
    QCOMPARE(streams, QStringList({"side", "side", "main", "", "main", "default", ""}));
    ui.clickRow("page");
    QCOMPARE(ui.find<QLineEdit>({}, &ui.find<FieldEditor>("stream")).placeholderText(), "main");
  }

  static void aVariantAndItsExpectationAreMadeInForms() {
    WindowDriver ui;
    ui.composeTwoStreams();
    ui.openPage("Variants");
    ui.press("add");
    ui.type("name", "overlapped");
    QTest::mouseClick(&ui.find<QToolButton>("add", &ui.find<FieldEditor>("expect")),
                      Qt::LeftButton);
    ui.type("first", "upload 1");
    ui.type("second", "process 0");
    QVERIFY(ui.scenarioText().contains("overlap: [upload 1, process 0]"));
    QCOMPARE(ui.find<QComboBox>("variant").currentText(), "overlapped");
  }
};

const Registered<ComposerTest> kComposerTest;

}  // namespace streamscope::test

#include "composer_test.moc"
