#include <QLabel>
#include <QLineEdit>
#include <QPushButton>
#include <QScreen>
#include <QTableView>

#include "core/1_base/files.h"
#include "core/1_base/installation.h"
#include "core/3_trace/files/sstrace.h"
#include "tests/support/simulation.h"
#include "tests/support/support.h"
#include "tests/support/trace_builder.h"
#include "tests/ui/window_tests.h"
#include "tests/window_driver/window_driver.h"
#include "ui/common/qt_text.h"
#include "ui/workspace/fix_search.h"

namespace streamscope::test {
namespace {

/// 'second' waits for the copy engine, which 'first' has; 'aside' is off the critical path.
constexpr std::string_view kTwoUploads = R"(version: 1
streams: {a: {}, b: {}, c: {}}
buffers:
  source: {size: 64MiB, memory: pinned}
  x: {size: 64MiB, memory: device}
  y: {size: 64MiB, memory: device}
steps:
  - copy: {from: source, to: x, stream: a, label: first}
  - copy: {from: source, to: y, stream: b, label: second}
  - kernel: {name: aside, duration: 500us, stream: c}
  - kernel: {name: closing, duration: 1ms, stream: b}
)";

constexpr std::string_view kPageable = R"(version: 1
streams: {a: {}}
buffers:
  source: {size: 64MiB, memory: pageable}
  x: {size: 64MiB, memory: device}
steps:
  - copy: {from: source, to: x, stream: a, label: upload}
  - kernel: {name: long, duration: 20ms, stream: a}
)";

constexpr std::string_view kRace = R"(version: 1
streams: {a: {}, b: {}}
buffers:
  x: {size: 1MiB, memory: device}
steps:
  - kernel: {name: producer, duration: 1ms, stream: a, writes: [x]}
  - kernel: {name: consumer, duration: 1ms, stream: b, reads: [x]}
)";

struct Simulated : WindowDriver {
  explicit Simulated(std::string_view scenario) {
    writeAtomically(folder / "s.yaml", scenario);
    window.workspace().opener.open(folder / "s.yaml");
    run();
  }

  [[nodiscard]] const Scene& scene() const { return timeline().scene(); }
  [[nodiscard]] QColor colourOf(std::string_view label) const {
    const QImage picture =
        timeline().viewport()->grab().toImage().scaled(timeline().viewport()->size());
    return picture.pixelColor(rectOf(label).center().x(), rectOf(label).top() + 4);
  }
  static void clickFirstRow(const QAbstractItemView& view) {
    QTest::mouseClick(view.viewport(), Qt::LeftButton, {},
                      view.visualRect(view.model()->index(0, 0)).center());
  }

  Folder folder;
};

QStringList namesIn(const QTableView& table) {
  QStringList names;
  for (int row = 0; row < table.model()->rowCount(); ++row) {
    names << table.model()->index(row, 0).data().toString();
  }
  return names;
}

}  // namespace

class AnalysisWindowTest : public QObject {
  Q_OBJECT

 private slots:
  static void aWaitIsASpanWithAnArrowFromItsBlocker() {
    const Simulated ui(kTwoUploads);
    const DrawList& list = ui.scene().drawList;
    const auto span = std::ranges::find(list.spans, Cause::CopyEngine, &DrawList::Span::cause);
    QVERIFY(span != list.spans.end());
    QCOMPARE(span->rect.right(), ui.rectOf("second").left());
    QCOMPARE(list.ties.size(), 1);
    QVERIFY(ui.rectOf("first").adjusted(0, 0, 2, 2).contains(list.ties[0].p1().toPoint()));
    QTest::mouseClick(ui.timeline().viewport(), Qt::LeftButton, {}, span->rect.center().toPoint());
    QCOMPARE(ui.selectedLabel(), "second");
    ui.press("waits");
    QVERIFY(list.spans.empty() && list.ties.empty());
  }

  static void theWhyPanelAndTheKeyWalkUpstream() {
    Simulated ui(kTwoUploads);
    QVERIFY(ui.textOf("why").contains("critical path"));
    ui.clickText("why", "closing");
    QCOMPARE(ui.selectedLabel(), "closing");
    QVERIFY(ui.textOf("why").contains("A CUDA rule."));
    ui.clickText("why", "second");
    QCOMPARE(ui.selectedLabel(), "second");
    QVERIFY(ui.textOf("why").contains("copy engine"));
    QVERIFY(ui.textOf("why").contains("Inferred."));
    QTest::keyClick(&ui.timeline(), Qt::Key_B);
    QCOMPARE(ui.selectedLabel(), "first");
  }

  static void theCriticalPathDimsAllElse() {
    const Simulated ui(kTwoUploads);
    const QColor kernel = ui.scene().theme->fill(Category::Kernel);
    QCOMPARE(ui.colourOf("aside"), kernel);
    ui.press("critical-path");
    QVERIFY(ui.colourOf("aside") != kernel);
    QCOMPARE(ui.colourOf("closing"), kernel);
    QCOMPARE(ui.colourOf("first"), ui.scene().theme->fill(Category::Upload));
  }

  static void theExportedReportIsThatOfTheCommandLine() {
    Simulated ui(kPageable);
    ui.exportAs(ui.folder / "run.sstrace");
    ui.waitUntilIdle();
    for (const bool isJson : {false, true}) {
      const std::string report = ui.folder / (isJson ? "report.json" : "report.txt");
      WindowDriver::answerFileDialog(report, [&] { ui.choose("export-report"); });
      ui.waitUntilIdle();
      std::vector<std::string> arguments{"explain", ui.folder / "run.sstrace", "--json"};
      arguments.resize(isJson ? 3 : 2);
      QVERIFY(contains(contentsOf(report), "pageable_copy"));
      QCOMPARE(contentsOf(report), runProgram(installation::commandLine(), arguments).out);
    }
  }

  static void lanesByEngineKeepTheZoomAndOutlastARun() {
    Simulated ui(kTwoUploads);
    const auto laneOf = [&](std::string_view label) {
      ui.click(label);
      return toQt(ui.scene().model->lanes()[ui.scene().selected->lane].name);
    };
    QTest::keyClick(&ui.timeline(), Qt::Key_W);
    const TimeRange range = ui.scene().viewport.range();
    ui.press("engines");
    ui.waitUntilIdle();
    QCOMPARE(ui.scene().viewport.range(), range);
    QCOMPARE(laneOf("second"), "host to device");
    ui.run();
    QCOMPARE(laneOf("closing"), "SMs");
  }

  static void theOperationsSortFilterAndSelect() {
    const Simulated ui(kTwoUploads);
    ui.openPage("Operations");
    auto& table = ui.find<QTableView>("operations");
    QCOMPARE(namesIn(table), QStringList({"first", "second", "aside", "closing"}));
    table.sortByColumn(5, Qt::DescendingOrder);
    QCOMPARE(namesIn(table).first(2), QStringList({"closing", "second"}));
    QTest::keyClicks(&ui.find<QLineEdit>("operations-filter"), "Engine first");
    QCOMPARE(namesIn(table), QStringList("second"));
    Simulated::clickFirstRow(table);
    QCOMPARE(ui.selectedLabel(), "second");
  }

  static void aMeasuredRangeHasStatistics() {
    const Simulated ui(kTwoUploads);
    ui.click("first");
    QTest::keyClick(&ui.timeline(), Qt::Key_M);
    QVERIFY(ui.textOf("details").contains("kernel\n1, for 50"));
    QVERIFY(ui.textOf("details").contains("copy engine"));
    QTest::keyClick(&ui.timeline(), Qt::Key_Escape);
    QVERIFY(ui.textOf("details").startsWith("This run"));
  }

  static void aFindingZoomsAndItsFixIsOneUndoableStep() {
    Simulated ui(kPageable);
    const double whole = ui.scene().viewport.length;
    ui.chooseFinding("Pageable memory");
    QCOMPARE(ui.selectedLabel(), "upload");
    QVERIFY(ui.scene().viewport.length < whole * 0.8);
    QVERIFY(ui.find<QLabel>("fix").text().contains("less time, simulated on NVIDIA H200"));

    ui.clickButton("apply");
    QVERIFY(ui.scenarioText().contains("pinned"));
    ui.press("undo");
    QCOMPARE(ui.scenarioText(), toQt(kPageable));

    ui.chooseFinding("Pageable memory");
    const Nanos predicted = ui.window.findChild<FixSearch*>()->fixes()->offered.at(0).predictedWall;
    ui.clickButton("apply");
    ui.run();
    QCOMPARE(extentOf(ui.trace()).duration(), predicted);
  }

  static void noFixIsOfferedForATimelineThatIsOutOfDate() {
    Simulated ui(kPageable);
    ui.choose("live");
    ui.chooseFinding("Pageable memory");
    ui.clickButton("apply");
    QVERIFY(ui.find<QLabel>("remark").text().contains("has changed"));
    QVERIFY_THROWS_EXCEPTION(std::runtime_error, ui.find<QPushButton>("apply"));
  }

  static void aRaceIsListedAndItsFixAddsTheEvent() {
    Simulated ui(kRace);
    ui.chooseFinding("Race");
    QCOMPARE(ui.selectedLabel(), "consumer");
    ui.clickButton("apply");
    ui.run();
    QVERIFY(op(ui.trace(), "consumer").start >= op(ui.trace(), "producer").end);
  }

  static void twoRunsShareOneAxis() {
    Simulated ui(kPageable);
    ui.chooseFinding("Pageable memory");
    ui.clickButton("apply");
    ui.run();
    ui.choose("compare-previous");
    QVERIFY(ui.textOf("comparison").contains("less time"));
    QVERIFY(ui.textOf("comparison").contains("gone\nPageable memory"));

    const auto& other = ui.find<TimelineView>("other-timeline");
    QVERIFY(ui.scene().viewport.range().end >= other.scene().model->extent().end);
    QTest::keyClick(&ui.timeline(), Qt::Key_W);
    QCOMPARE(other.scene().viewport.xOf(10 * kMillisecond),
             ui.scene().viewport.xOf(10 * kMillisecond));

    auto& changes = ui.find<QTableView>("changes");
    changes.sortByColumn(5, Qt::AscendingOrder);
    Simulated::clickFirstRow(changes);
    QCOMPARE(ui.selectedLabel(), "upload");
    QCOMPARE(other.scene().model->labelOf(*other.scene().selected), "upload");

    ui.press("engines");
    ui.waitUntilIdle();
    QCOMPARE(other.scene().model->grouping(), Grouping::Engines);
    ui.run();
    QVERIFY(other.isHidden());
  }

  static void aMeasuredRunIsComparedWithASimulationOrAFile() {
    const Folder folder;
    WindowDriver ui;
    ui.showLesson("chunked-pipeline");
    ui.choose("compare-simulation");
    const auto& other = ui.find<TimelineView>("other-timeline");
    QVERIFY(provenance(other.scene().model->trace()).starts_with("simulated"));
    QCOMPARE(other.scene().model->trace().ops.size(), ui.trace().ops.size());

    writeAtomically(folder / "bad.sstrace", "not a trace");
    WindowDriver::answerFileDialog(folder / "bad.sstrace", [&] { ui.choose("compare-file"); });
    QVERIFY(ui.message().contains("bad.sstrace"));
    QVERIFY(other.isVisible());
    WindowDriver::answerFileDialog(dataFile("every-step.sstrace"),
                                   [&] { ui.choose("compare-file"); });
    QCOMPARE(other.scene().model->trace().ops.size(), 10);
    ui.choose("compare-stop");
    QVERIFY(other.isHidden());
  }

  static void aPictureHasTheMarksOfARaceAndBothRunsOfAComparison() {
    Simulated ui(kRace);
    WindowDriver::answerFileDialog(dataFile("every-step.sstrace"),
                                   [&] { ui.choose("compare-file"); });
    ui.waitUntilIdle();
    ui.exportAs(ui.folder / "both.svg");
    const QString picture = toQt(contentsOf(ui.folder / "both.svg"));
    QVERIFY(picture.contains(">!<"));
    QVERIFY(picture.contains("simulated on") && picture.contains("measured on"));
  }

  static void aSecondFileLeavesNothingOfTheFirstOnesFindings() {
    const Folder folder;
    const auto fileOf = [&](const char* name, std::string_view scenario) {
      saveTrace(simulated(std::string(scenario)), folder / name);
      return folder / name;
    };
    WindowDriver ui;
    ui.open(fileOf("first.sstrace", kPageable));
    auto& list = ui.find<QTreeWidget>("findings");
    QVERIFY(list.topLevelItemCount() > 0);
    QTest::qWait(100);
    ui.open(fileOf("second.sstrace", "steps: [kernel: {duration: 1ms}]"));
    QCOMPARE(list.topLevelItemCount(), 0);
    QTest::qWait(100);
    const QRect place(list.viewport()->mapTo(&ui.window, QPoint()), list.viewport()->size());
    const QImage screen = ui.window.screen()->grabWindow(ui.window.winId()).copy(place).toImage();
    QImage blank(screen.size(), screen.format());
    blank.fill(list.palette().base().color());
    QCOMPARE(screen, blank);
  }

  static void anExportCarriesWhatIsSwitchedOn() {
    Simulated ui(kTwoUploads);
    ui.exportAs(ui.folder / "waits.svg");
    ui.press("waits");
    ui.press("critical-path");
    ui.exportAs(ui.folder / "path.svg");
    const QString waits = toQt(contentsOf(ui.folder / "waits.svg"));
    const QString path = toQt(contentsOf(ui.folder / "path.svg"));
    const QString stripes = ui.scene().theme->colourOf(Cause::CopyEngine).name();
    QVERIFY(waits.contains(">wait: copy engine") && waits.contains(stripes) &&
            !waits.contains(">critical path"));
    QVERIFY(!path.contains(">wait: ") && !path.contains(stripes) &&
            path.contains(">critical path"));
  }
};

const Registered<AnalysisWindowTest> kAnalysisWindowTest;

}  // namespace streamscope::test

#include "analysis_window_test.moc"
