#include <QComboBox>
#include <QProgressBar>
#include <QPushButton>
#include <QScrollBar>
#include <QToolTip>
#include <QXmlStreamReader>

#include "core/3_trace/files/sstrace.h"
#include "core/4_ingest/open_trace.h"
#include "tests/support/support.h"
#include "tests/support/trace_builder.h"
#include "tests/ui/window_tests.h"
#include "tests/window_driver/window_driver.h"
#include "ui/common/qt_text.h"

namespace streamscope::test {
namespace {

/// The window with a real run of every kind of step in it.
struct WithRecording : WindowDriver {
  WithRecording() { open(dataFile("every-step.sstrace")); }

  [[nodiscard]] QWidget* canvas() const { return timeline().viewport(); }
  [[nodiscard]] const Scene& scene() const { return timeline().scene(); }

  void keyOnTimeline(Qt::Key key) const { QTest::keyClick(&timeline(), key); }
  void dragOnTimeline(QPoint from, QPoint to, Qt::KeyboardModifiers modifiers = {}) const {
    QTest::mousePress(canvas(), Qt::LeftButton, modifiers, from);
    QTest::mouseMove(canvas(), to);
    QTest::mouseRelease(canvas(), Qt::LeftButton, modifiers, to);
  }
};

}  // namespace

class WindowTest : public QObject {
  Q_OBJECT

 private slots:
  static void drawsEachOperationInItsLaneAndColour() {
    const WithRecording ui;
    const QImage picture = ui.canvas()->grab().toImage().scaled(ui.canvas()->size());
    for (const auto& [label, category] :
         {std::pair("work", Category::Kernel), std::pair("pinned up", Category::Upload),
          std::pair("pageable down", Category::Download),
          std::pair("notify", Category::Callback)}) {
      const QRect bar = ui.rectOf(label);
      QCOMPARE(picture.pixelColor(bar.center().x(), bar.top() + 2),
               ui.scene().theme->fill(category));
    }
    QCOMPARE(ui.rectOf("pinned up").top(), ui.rectOf("managed up").top());
    QVERIFY(ui.rectOf("work").top() > ui.rectOf("pinned up").bottom());
    QCOMPARE(ui.scene().drawList.arrows.size(), 2);
  }

  static void anOperationAndItsStepSelectEachOther() {
    const WithRecording ui;
    ui.click("managed up");
    QVERIFY(ui.list().currentItem()->text(0).contains("managed up"));
    QVERIFY(ui.textOf("details").contains("8 MiB, at 6.0 GB/s"));
    ui.clickRow("on default");
    QCOMPARE(ui.selectedLabel(), "on default");
    ui.clickRow("uploaded");
    QCOMPARE(ui.scene().selected->kind, ItemKind::Mark);
  }

  static void theyStillDoAfterTheStepsAreEdited() {
    WithRecording ui;
    ui.choose("live");
    ui.clickRow("never");
    ui.press("remove");
    ui.clickRow("on default");
    ui.press("up");
    QCOMPARE(ui.scene().remark, "before your changes");
    ui.click("work");
    QVERIFY(ui.list().currentItem()->text(0).contains("work"));
    ui.clickRow("on default");
    QCOMPARE(ui.selectedLabel(), "on default");
  }

  static void hoveringDescribes() {
    const WithRecording ui;
    QTest::mouseMove(ui.window.windowHandle(),
                     ui.canvas()->mapTo(&ui.window, ui.rectOf("work").center()));
    QTRY_VERIFY(QToolTip::text().contains("8 blocks of 128 threads"));
  }

  static void zoomsAroundThePointerAndPans() {
    const WithRecording ui;
    const Viewport whole = ui.scene().viewport;
    const QPoint pointer = ui.rectOf("work").center();
    QWheelEvent wheel(pointer, {}, {}, {0, 600}, {}, {}, Qt::NoScrollPhase, false);
    QApplication::sendEvent(ui.canvas(), &wheel);
    QVERIFY(ui.scene().viewport.length < whole.length / 3);
    QVERIFY(std::abs(ui.scene().viewport.timeAt(pointer.x()) - whole.timeAt(pointer.x())) <= 1);
    QVERIFY(ui.timeline().horizontalScrollBar()->value() > 0);

    const int left = ui.rectOf("work").left();
    const QPoint background(pointer.x(), ui.rectOf("work").top() - 6);
    ui.dragOnTimeline(background, background + QPoint(50, 0));
    QCOMPARE(ui.rectOf("work").left(), left + 50);
    QCOMPARE(ui.selectedLabel(), "");
    ui.keyOnTimeline(Qt::Key_D);
    QVERIFY(ui.rectOf("work").left() < left);
    ui.keyOnTimeline(Qt::Key_Home);
    ui.keyOnTimeline(Qt::Key_S);
    QCOMPARE(ui.scene().viewport.range(), whole.range());
  }

  static void measuringSnapsToEdges() {
    const WithRecording ui;
    const QRect first = ui.rectOf("managed up");
    const QRect last = ui.rectOf("pageable down");
    ui.dragOnTimeline({first.left() + 2, first.center().y()}, {last.right() - 2, last.center().y()},
                      Qt::ShiftModifier);
    QCOMPARE(ui.scene().measured,
             (TimeRange{op(ui.trace(), "managed up").start, op(ui.trace(), "pageable down").end}));
    ui.click("work");
    ui.keyOnTimeline(Qt::Key_M);
    QCOMPARE(ui.scene().measured->duration(), 400'641);
  }

  static void keysWalkTheTimeline() {
    const WithRecording ui;
    ui.click("on default");
    ui.keyOnTimeline(Qt::Key_Period);
    QCOMPARE(ui.selectedLabel(), "pageable down");
    ui.keyOnTimeline(Qt::Key_BracketLeft);
    QCOMPARE(ui.selectedLabel(), "cudaMemcpy");
    ui.keyOnTimeline(Qt::Key_BracketRight);
    ui.keyOnTimeline(Qt::Key_F);
    QVERIFY(ui.rectOf("pageable down").width() > ui.scene().viewport.width / 2);
  }

  static void exportsEveryFormatFromTheMenu() {
    const Folder folder;
    WithRecording ui;
    for (const char* name : {"t.png", "t.svg", "t.pdf", "t.json", "t.csv", "t.sstrace"}) {
      ui.exportAs(folder / name);
    }
    QCOMPARE(QImage(toQt(folder / "t.png")).width(), 2800);
    QVERIFY(toQt(contentsOf(folder / "t.svg")).contains(">pageable down"));
    QVERIFY(contentsOf(folder / "t.pdf").starts_with("%PDF"));
    QCOMPARE(toQt(contentsOf(folder / "t.csv")).count('\n'), 11);
    QCOMPARE(dump(openTrace(folder / "t.json")), dump(everyStep()));
    QCOMPARE(dump(openTrace(folder / "t.sstrace")), dump(everyStep()));
  }

  static void namesStayTextInPicturesAndDetails() {
    const Folder folder;
    TraceBuilder b;
    b.trace.info.title = "<b>&";
    b.op(b.stream("<i>"), "<img>\x1B&", {0, 1000});
    saveTrace(b.trace, folder / "t.sstrace");
    WindowDriver ui;
    ui.open(folder / "t.sstrace");
    QTest::keyClick(&ui.timeline(), Qt::Key_Period);
    QVERIFY(ui.textOf("details").contains("kernel on <i>"));

    ui.exportAs(folder / "t.svg");
    QXmlStreamReader svg(toQt(contentsOf(folder / "t.svg")));
    svg.readNextStartElement();
    const QString text = svg.readElementText(QXmlStreamReader::IncludeChildElements);
    QCOMPARE(svg.errorString(), "");
    QVERIFY(text.contains("<b>&, simulated on a made-up GPU"));
    QVERIFY(text.contains("<img>?&"));
  }

  static void aDeadlockIsSaidAndGoesToTheGpuOnlyWhenTheUserInsists() {
    WindowDriver ui;
    const FakeWorker worker(dataFile("every-step.sstrace"));
    ui.addStep("await");
    ui.find<QComboBox>("target").setCurrentText("This GPU");
    ui.run();
    QVERIFY(ui.message().contains("but nothing signals it"));
    QVERIFY(ui.window.workspace().runs.history().entries().empty());
    QTest::mouseClick(&ui.find<QPushButton>("offer"), Qt::LeftButton);
    ui.waitUntilIdle();
    QCOMPARE(ui.trace().info.source, SourceKind::Measured);
  }

  static void tooFewGpusOffersTheSimulatorAndAProfileCanBeChosen() {
    WindowDriver ui;
    const FakeWorker worker("have-one-gpu");
    ui.addStep("kernel");
    ui.run();
    QTest::mouseClick(&ui.find<QPushButton>("offer"), Qt::LeftButton);
    ui.waitUntilIdle();
    QCOMPARE(provenance(ui.trace()), "simulated on NVIDIA H200");
    ui.find<QComboBox>("target").setCurrentText("Simulated two-gpus");
    ui.run();
    QVERIFY(provenance(ui.trace()).ends_with("(not measured)"));
  }

  static void anImportCanBeCancelledAndLeavesWhatWasShown() {
    std::string events = "[";
    for (int i = 0; i < 500'000; ++i) {  // Enough to outlast a click by far.
      events += R"({"ph":"X","cat":"kernel","name":"k","pid":0,"tid":7,"dur":1,"ts":)" +
                std::to_string(2 * i) + "},";
    }
    events.back() = ']';
    const Folder folder;
    const std::string file = folder.with("long.json", events);
    WindowDriver ui;
    ui.open(dataFile("every-step.sstrace"));
    const std::string before = dump(ui.trace());

    const auto* cancel = ui.window.findChild<QAbstractButton*>("cancel-job");
    QVERIFY(!cancel->isVisible());
    ui.window.workspace().opener.open(file);
    ui.clickButton("cancel-job");
    QCOMPARE(ui.message(), "It was cancelled");
    QVERIFY(!cancel->isVisible());
    QVERIFY(dump(ui.trace()) == before);
  }

  static void aRunShowsProgressAndCanBeCancelledWhileTheWindowGoesOn() {
    WithRecording ui;
    const FakeWorker worker("hang");
    ui.press("run");
    QTRY_COMPARE(ui.find<QProgressBar>("progress").maximum(), 3);
    ui.click("work");
    QCOMPARE(ui.selectedLabel(), "work");
    ui.press("cancel");
    ui.waitUntilIdle();
    QCOMPARE(ui.message(), "The run was cancelled");
    QCOMPARE(ui.trace().ops.size(), 10);
  }

  static void aFailedRunIsOneMessageAndLosesNothing() {
    WithRecording ui;
    ui.choose("live");
    ui.addStep("kernel");
    const QString composed = ui.scenarioText();
    for (const auto& [behaviour, message] :
         {std::pair("be-killed", "was killed"), std::pair("run-out-of-memory", "Out of memory")}) {
      const FakeWorker worker(behaviour);
      ui.run();
      QVERIFY(ui.message().contains(message));
    }
    QCOMPARE(ui.scenarioText(), composed);
    QCOMPARE(ui.trace().ops.size(), 10);
  }
};

const Registered<WindowTest> kWindowTest;

}  // namespace streamscope::test

#include "window_test.moc"
