// The window with a program's main loop in it: a PyTorch loop whose data loader is slow.

#include <QLabel>
#include <QTabBar>
#include <QTableView>
#include <QTextBlock>

#include "core/3_trace/files/sstrace.h"
#include "tests/support/support.h"
#include "tests/support/trace_builder.h"
#include "tests/ui/window_tests.h"
#include "tests/window_driver/loader_recording.h"
#include "tests/window_driver/window_driver.h"
#include "ui/code/code_view.h"
#include "ui/common/qt_text.h"
#include "ui/timeline/iteration_strip.h"
#include "ui/window/compare_commands.h"

namespace streamscope::test {
namespace {

constexpr const char* kHostWork = "Slow host code";

Trace loaderTrace() {
  return loaderRecording("/on/another/machine");
}

std::string numberedLines(const std::string& word) {
  std::string text;
  for (int line = 1; line <= 500; ++line) {
    text += word + ' ' + std::to_string(line) + '\n';
  }
  return text;
}

struct LoopWindow : WindowDriver {
  explicit LoopWindow(const Trace& trace = loaderTrace(), Start start = Start::Welcome)
      : WindowDriver(start) {
    saveTrace(trace, folder / "loader.sstrace");
    open(folder / "loader.sstrace");
  }

  [[nodiscard]] const Scene& scene() const { return timeline().scene(); }
  [[nodiscard]] const Loop& loop() const { return scene().model->analysis().loop.value(); }
  [[nodiscard]] IterationStrip& strip() const { return find<IterationStrip>("iterations"); }
  [[nodiscard]] bool shows(std::size_t iteration) const {
    return strip().inView() == Iterations{iteration, iteration + 1};
  }
  void clickBar(std::size_t bar, Qt::KeyboardModifiers modifiers = {}) const {
    QTest::mouseClick(&strip(), Qt::LeftButton, modifiers, strip().slotOf(bar).center().toPoint());
  }
  [[nodiscard]] QString markedLine() const {
    const auto& code = find<CodeView>("source");
    return code.document()->findBlockByNumber(code.markedLines().at(0).first).text();
  }
  [[nodiscard]] QStringList pages() const {
    QStringList titles;
    for (const QTabBar* tabs : window.findChildren<QTabBar*>()) {
      for (int tab = 0; tabs->isVisible() && tab < tabs->count(); ++tab) {
        titles << (tabs->isTabVisible(tab) ? tabs->tabText(tab) : "");
      }
    }
    return titles;
  }
  [[nodiscard]] const QAbstractItemModel& table(const QString& page) const {
    openPage(page);
    return *find<QTableView>(page.toLower()).model();
  }

  Folder folder;
};

/// How much of the first stream's row is covered, with a half-transparent pixel counting as half.
double inkOfFirstStream(const Scene& scene, const QImage& picture) {
  const QRect row = scene.layout.rowRect(scene.model->find(OpId(0))->lane, 0).toRect();
  const double blank = scene.theme->background.redF();
  double ink = 0;
  for (int x = row.left(); x <= row.right(); ++x) {
    for (int y = row.top(); y <= row.bottom(); ++y) {
      ink += (picture.pixelColor(x, y).redF() - blank) /
             (scene.theme->fill(Category::Kernel).redF() - blank);
    }
  }
  return ink / row.width() / row.height();
}

}  // namespace

class LoopWindowTest : public QObject {
  Q_OBJECT

 private slots:
  static void aRecordingOpensOnATypicalIterationUnderItsVerdict() {
    LoopWindow app;
    QVERIFY(app.shows(app.loop().typical()));
    QCOMPARE(app.strip().bars().size(), app.loop().size());
    const QString verdict = app.find<QLabel>("verdict").text();
    QVERIFY2(verdict.contains("slow host code” at pytorch_loops.py:5"), qPrintable(verdict));
    QVERIFY(app.textOf("why").contains("idle: host code"));

    app.key(Qt::CTRL | Qt::Key_0);
    QVERIFY(app.scene().viewport.range().timeWithin(app.scene().model->extent()) ==
            app.scene().model->extent().duration());
    QVERIFY(app.strip().inView().count() > 1);
  }

  static void clicksAndKeysGoFromOneIterationToAnother() {
    LoopWindow app;
    app.clickBar(20);
    QVERIFY(app.shows(20));
    QTest::keyClick(&app.strip(), Qt::Key_Right);
    QVERIFY(app.shows(21));
    app.timeline().setFocus();
    app.key(Qt::CTRL | Qt::Key_Left);
    QVERIFY(app.shows(20));
    app.choose("slowest-iteration");
    QVERIFY(app.shows(app.loop().slowest()));
    app.key(Qt::CTRL | Qt::Key_T);
    QVERIFY(app.shows(app.loop().typical()));
  }

  static void aLateAnalysisMovesOnlyAViewThatIsUntouched() {
    const auto run = std::make_shared<const AnalysedTrace>(loaderTrace());
    const auto first = std::make_shared<const TimelineModel>(run->shared, Grouping::Streams);
    for (const bool zooms : {false, true}) {
      TimelineView view;
      view.resize(900, 400);
      view.setModel(first);
      if (zooms) {
        QTest::keyClick(&view, Qt::Key_W);
      }
      const TimeRange before = view.scene().viewport.range();
      view.setModel(std::make_shared<const TimelineModel>(*first, run));
      const TimeRange after = view.scene().viewport.range();
      const Loop& loop = run->analysis.loop.value();
      QVERIFY(zooms
                  ? after == before
                  : iterationsIn(loop, after) == Iterations({loop.typical(), loop.typical() + 1}));
    }
  }

  static void aFindingShowsItsLineFromAFileBesideTheTrace() {
    LoopWindow app;
    std::ignore = app.folder.with("pytorch_loops.py", numberedLines("beside"));
    QVERIFY(!app.window.findChild<QWidget*>("source-panel")->isVisible());
    app.clickFinding(kHostWork);
    QVERIFY(app.shows(app.loop().typical()));
    QCOMPARE(app.selectedLabel(), "__getitem__");
    QCOMPARE(app.markedLine(), "beside 54");
    QVERIFY(app.find<QLabel>("sites").text().contains("pytorch_loops.py:55 in __getitem__"));

    emit app.find<QLabel>("sites").linkActivated("1");
    QCOMPARE(app.markedLine(), "beside 55");

    const auto& stack = app.find<QTreeWidget>("stack");
    const QTreeWidgetItem* caller = stack.findItems(":60 in loader", Qt::MatchEndsWith).at(0);
    const QTreeWidgetItem* library = stack.findItems("dataloader.py", Qt::MatchStartsWith).at(0);
    QVERIFY(library->foreground(0) != caller->foreground(0));
    QTest::mouseClick(stack.viewport(), Qt::LeftButton, {}, stack.visualItemRect(caller).center());
    QCOMPARE(app.markedLine(), "beside 60");
  }

  static void aFileThatTheUserLocatesIsFoundNextTime() {
    const Folder elsewhere;
    {
      LoopWindow app;
      app.clickFinding(kHostWork);
      QVERIFY(app.find<QLabel>("source-note").text().contains("is not on this machine"));
      WindowDriver::answerFileDialog(elsewhere.with("pytorch_loops.py", numberedLines("located")),
                                     [&] { app.clickButton("locate-source"); });
      QCOMPARE(app.markedLine(), "located 54");
    }
    const LoopWindow again(loaderTrace(), WindowDriver::Start::Again);
    again.clickFinding(kHostWork);
    QCOMPARE(again.markedLine(), "located 54");
  }

  static void anOperationNamesItsSiteAndNamesStayText() {
    Trace trace = loaderTrace();
    const FrameId frame = trace.frames.add({.function = trace.strings.intern("<b>step</b>"),
                                            .file = trace.strings.intern("<i>train.py"),
                                            .line = 7,
                                            .language = FrameLanguage::Python,
                                            .author = Author::User});
    const OpId last(trace.ops.size() - 1);
    trace.calls.set<&Call::stack>(trace.ops[last].call, frame);
    const LoopWindow app(trace);
    std::ignore = app.folder.with("<i>train.py", numberedLines("<u>"));
    app.timeline().goTo(app.scene().model->find(last));
    QVERIFY(app.textOf("details").contains("<i>train.py:7 in <b>step</b>"));
    QCOMPARE(app.markedLine(), "<u> 7");
    QCOMPARE(app.find<QLabel>("source-file").textFormat(), Qt::PlainText);
  }

  static void findingsOfStartUpComeLastUnderAHeading() {
    const LoopWindow app;
    const auto& list = app.find<QTreeWidget>("findings");
    const int heading = list.indexOfTopLevelItem(list.findItems("At start-up and exit", {}).at(0));
    QVERIFY(heading > 0 && heading + 1 < list.topLevelItemCount());
    QVERIFY(list.topLevelItem(0)->text(1).contains("an iteration"));
    QVERIFY(list.topLevelItem(heading + 1)->text(1).contains("outside the loop"));
  }

  static void aMeasuredRangeFiltersEveryTable() {
    LoopWindow app;
    const Loop& loop = app.loop();
    const auto operations = static_cast<int>(loop.cuts[21].ops - loop.cuts[20].ops);
    app.clickBar(20, Qt::ShiftModifier);
    QVERIFY(app.find<QTreeWidget>("findings").findItems("At start-up and exit", {}).empty());
    QVERIFY(!app.find<QTreeWidget>("findings").findItems(kHostWork, {}).empty());
    const QAbstractItemModel& kernels = app.table("Kernels");
    int counted = 0;
    for (int row = 0; row < kernels.rowCount(); ++row) {
      counted += kernels.index(row, 2).data().toInt();
    }
    QCOMPARE(counted, operations);
    QCOMPARE(app.table("Operations").rowCount(), operations);

    app.clickButton("range-note");
    QVERIFY(!app.scene().measured);
    QCOMPARE(app.table("Operations").rowCount(), app.trace().ops.size());
  }

  static void theScenariosPanelsAndEmptyLanesStayAway() {
    Trace trace = loaderTrace();
    const ThreadId early =
        trace.threads.add({trace.strings.intern("early"), trace.threads[ThreadId(0)].process});
    trace.calls.set<&Call::thread>(CallId(0), early);
    LoopWindow app(trace);
    QVERIFY(app.scene().layout.isHidden(early.value()));
    app.timeline().showAll();
    QVERIFY(!app.scene().layout.isHidden(early.value()));

    QVERIFY(app.pages().contains("Kernels") && !app.pages().contains("YAML"));
    app.showLesson("two-kernels");
    QVERIFY(app.pages().contains("YAML"));
    QVERIFY(!app.window.findChild<IterationStrip*>()->isVisible());
  }

  static void loopsAreComparedByIterationAndSite() {
    Trace slower = loaderTrace();
    const auto stretch = [](auto& table) {
      for (const auto id : table.ids()) {
        auto row = table[id];
        row.start *= 2;
        row.end *= 2;
        table.set(id, row);
      }
    };
    stretch(slower.calls);
    stretch(slower.ops);
    stretch(slower.samples);
    stretch(slower.overheads);
    LoopWindow app;
    app.window.findChild<CompareCommands*>()->compareWith(
        runInMemory(std::make_shared<const AnalysedTrace>(std::move(slower))));
    app.waitUntilIdle();
    const QString text = app.textOf("comparison");
    QVERIFY2(text.startsWith("An iteration: ") && text.contains("50.0% less time") &&
                 text.contains("faster\npytorch_loops.py:54 in __getitem__"),
             qPrintable(text));
    const Scene& other = app.find<TimelineView>("other-timeline").scene();
    QCOMPARE(iterationsIn(*other.model->analysis().loop, other.viewport.range()).first,
             other.model->loop()->typical);
  }

  static void theFixIsTriedOnOneIteration() {
    LoopWindow app;
    const Nanos iteration = app.loop().mean();
    app.clickFinding(kHostWork);
    app.clickButton("try-fix");
    QVERIFY(!app.trace().isOfProgram());
    QVERIFY(std::abs(extentOf(app.trace()).duration() - iteration) < iteration / 4);
    app.openPage("Findings");
    QTRY_VERIFY(app.window.findChild<QLabel*>("fix") != nullptr);
    QVERIFY(app.find<QLabel>("fix").text().contains("Let other threads do"));
  }

  static void aLaneLooksAsBusyAsItIs() {
    for (const auto& [busy, least, most] :
         {std::tuple(8, 0.08, 0.25), std::tuple(50, 0.45, 0.65), std::tuple(100, 0.95, 1.0)}) {
      TraceBuilder b;
      const StreamId stream = b.stream("A");
      for (Nanos time = 0; time < kSecond; time += 100 * kMicrosecond) {
        b.op(stream, "k", {time, time + busy * kMicrosecond});
      }
      const LoopWindow app(b.trace);
      app.press("waits");
      const QWidget& view = *app.timeline().viewport();
      const double ink = inkOfFirstStream(
          app.scene(), app.timeline().viewport()->grab().toImage().scaled(view.size()));
      QVERIFY2(ink >= least && ink <= most, qPrintable(QString::number(ink)));
    }
  }

  static void aProgramsEventsHaveArrowsOnlyWhereTheyCost() {
    TraceBuilder b;
    b.trace.processes.add({.name = b.trace.strings.intern("train")});
    const StreamId first = b.stream("A");
    const StreamId second = b.stream("B");
    b.op(first, "long", {0, 10 * kMillisecond});
    b.wait(second, b.record(first));
    b.op(first, "short", {10 * kMillisecond, 15 * kMillisecond});
    b.op(second, "held", {10 * kMillisecond, 20 * kMillisecond});
    b.wait(second, b.record(first));
    b.op(second, "free", {20 * kMillisecond, 30 * kMillisecond});
    const LoopWindow app(b.trace);
    QCOMPARE(app.scene().drawList.arrows.size(), 1);
    QVERIFY(std::abs(app.scene().drawList.arrows[0].x2() - app.rectOf("held").left()) <= 1);
  }
};

const Registered<LoopWindowTest> kLoopWindowTest;

}  // namespace streamscope::test

#include "loop_window_test.moc"
