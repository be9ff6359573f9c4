#include <QLabel>

#include "tests/support/support.h"
#include "tests/ui/window_tests.h"
#include "tests/window_driver/window_driver.h"
#include "ui/common/qt_text.h"
#include "ui/composer/timeline_drops.h"

namespace streamscope::test {
namespace {

/// 'one' and 'two' in A, and the shorter 'other' in B.
struct WithThreeKernels : WindowDriver {
  WithThreeKernels() {
    open(folder.with("s.yaml", R"(streams: {A: {}, B: {}, spare: {}}
steps:
  - kernel: {name: one, stream: A, duration: 1ms}
  - kernel: {name: two, stream: A, duration: 1ms}
  - kernel: {name: other, stream: B, duration: 800us}
)"));
  }

  [[nodiscard]] QString streamOf(std::string_view label) const {
    return toQt(trace().strings[trace().streams[op(trace(), label).stream].name]);
  }
  [[nodiscard]] bool follows(std::string_view later, std::string_view earlier) const {
    return op(trace(), later).start >= op(trace(), earlier).end;
  }
  /// In the lane of one bar, below the middle of another.
  [[nodiscard]] QPoint placeInLane(std::string_view ofLane, std::string_view below) const {
    return {placeOfBar(below).x(), placeOfBar(ofLane).y()};
  }

  Folder folder;
};

}  // namespace

class DragTest : public QObject {
  Q_OBJECT

 private slots:
  static void stepsFromThePaletteMakeStreamsFromNothing() {
    WindowDriver ui;
    QVERIFY(ui.find<QLabel>("placeholder").text().contains("Drag a kernel"));
    const QWidget& view = *ui.timeline().viewport();
    QCOMPARE(ui.drag(ui.placeInPalette("copy"), ui.placeOf(view)), "Add copy to a new stream");
    const QPoint foot = ui.placeOf(view, QPoint(view.width() / 2, view.height() - 60));
    QCOMPARE(ui.drag(ui.placeInPalette("kernel"), foot), "Add kernel to a new stream");
    QCOMPARE(ui.drag(ui.placeInPalette("host"), foot), "Add host to the end");
    QCOMPARE(ui.trace().streams.size(), 2);
    QVERIFY(ui.timeline().scene().model->summary().overlap > 0);
    QVERIFY(ui.scenarioText().endsWith("- host: {duration: 200us}\n"));
  }

  static void aNewStepGoesWhereItIsDroppedInALane() {
    WithThreeKernels ui;
    const QPoint between = (ui.placeOfBar("one") + ui.placeOfBar("two")) / 2;
    QCOMPARE(ui.drag(ui.placeInPalette("kernel"), between), "Add kernel to A, before two");
    QVERIFY(ui.follows("work", "one") && ui.follows("two", "work"));
    QCOMPARE(ui.selectedLabel(), "work");
  }

  static void anOperationChangesItsPlaceOrItsStream() {
    WithThreeKernels ui;
    ui.drag(ui.placeOfBar("one"), ui.placeOfBar("two") + QPoint(60, 0));
    QVERIFY(ui.follows("one", "two"));
    QCOMPARE(ui.drag(ui.placeOfBar("one"), ui.placeInLane("other", "one")), "Move one to B");
    QCOMPARE(ui.streamOf("one"), "B");
    QVERIFY(ui.follows("one", "other"));

    QVERIFY(!ui.carry(ui.placeOfBar("two"), ui.placeOfBar("one")).isEmpty());
    const auto& drops = ui.find<TimelineDrops>({});
    const QPoint chip = ui.placeOf(drops, drops.chipOf("spare").center());
    QTest::mouseMove(ui.window.windowHandle(), chip);
    ui.drop(chip);
    QCOMPARE(ui.streamOf("two"), "spare");
  }

  static void anOperationDroppedOnAnotherMakesItWait() {
    WithThreeKernels ui;
    const QString before = ui.scenarioText();
    QCOMPARE(ui.drag(ui.placeOfBar("one"), ui.placeOfBar("other")), "Make other wait for one");
    QVERIFY(ui.follows("other", "one") && !ui.follows("other", "two"));
    QCOMPARE(ui.timeline().scene().drawList.arrows.size(), 1);
    ui.key(Qt::CTRL | Qt::Key_Z);
    QCOMPARE(ui.scenarioText(), before);

    ui.drag(ui.placeOfBar("other"), ui.placeOfBar("one"));
    QVERIFY(ui.message().contains("which is issued after it"));
    QCOMPARE(ui.scenarioText(), before);
  }

  static void selectedRowsMoveTogetherIntoALoop() {
    WithThreeKernels ui;
    ui.drag(ui.placeInPalette("repeat"), ui.placeOfRow("other"));
    ui.clickRow("one");
    ui.clickRow("two", Qt::ShiftModifier);
    QCOMPARE(ui.drag(ui.placeOfRow("one"), ui.placeOfRow("repeat")),
             "Move 2 steps here, in the repeat");
    QCOMPARE(opsLabelled(ui.trace(), "two").size(), 3);

    const QString before = ui.scenarioText();
    ui.drag(ui.placeOfRow("repeat"), ui.placeOfRow("two", false));
    QCOMPARE(ui.scenarioText(), before);
  }

  static void escapeGivesUpADrag() {
    WithThreeKernels ui;
    const QString before = ui.scenarioText();
    const QPoint target = ui.placeOfBar("other");
    QVERIFY(!ui.carry(ui.placeOfBar("one"), target).isEmpty());
    ui.key(Qt::Key_Escape);
    ui.drop(target);
    QCOMPARE(ui.scenarioText(), before);
  }
};

const Registered<DragTest> kDragTest;

}  // namespace streamscope::test

#include "drag_test.moc"
