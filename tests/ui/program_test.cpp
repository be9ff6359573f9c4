// The window with a program's trace in it.

#include <QLabel>
#include <QLineEdit>
#include <QTableView>

#include "core/3_trace/files/sstrace.h"
#include "core/5_timeline/captions.h"
#include "core/5_timeline/details.h"
#include "tests/support/support.h"
#include "tests/support/trace_builder.h"
#include "tests/ui/window_tests.h"
#include "tests/window_driver/window_driver.h"
#include "ui/common/qt_text.h"

namespace streamscope::test {
namespace {

/// Five uploads from pageable memory, after a long start.
constexpr const char* kUploads = R"(streams: {A: {}}
buffers:
  input: {memory: pageable, size: 32MiB}
  there: {memory: device, size: 32MiB}
steps:
  - kernel: {stream: A, duration: 10us}
  - host: {duration: 200ms}
  - repeat:
      times: 5
      steps:
        - copy: {from: input, to: there, stream: A}
        - kernel: {stream: A, duration: 1ms}
        - host: {duration: 10ms}
)";

/// Each has a stream 7 and a stream 13, with one of two kernels that share their short name.
Trace twoRanks() {
  TraceBuilder b;
  Nanos time = 0;
  for (const std::uint32_t rank : {0U, 1U}) {
    b.trace.processes.add(
        {b.trace.strings.intern("train, rank " + std::to_string(rank)), rank, Rank(rank)});
    for (const auto& [stream, kernel] : {std::pair("stream 7", "void gemm<1>(int)"),
                                         std::pair("stream 13", "void gemm<16>(int)")}) {
      const StreamId id = b.trace.streams.add(
          {.name = b.trace.strings.intern(stream), .device = DeviceId(0), .process = rank});
      b.op(id, kernel, {time, time + kMillisecond});
      time += kMillisecond;
    }
  }
  return b.trace;
}

struct Program : WindowDriver {
  Program() : WindowDriver(Start::Welcome) {}

  void show(const Trace& trace) {
    saveTrace(trace, folder / "train.sstrace");
    open(folder / "train.sstrace");
  }
  /// As if a program had done what the scenario does.
  void showUploads() {
    open(folder.with("uploads.yaml", kUploads));
    Trace made = trace();
    made.info.scenario = {};
    made.processes.add({.name = made.strings.intern("train")});
    show(made);
  }
  [[nodiscard]] const Scene& scene() const { return timeline().scene(); }
  [[nodiscard]] QString count() const { return window.findChild<QLabel*>("match-count")->text(); }

  Folder folder;
};

}  // namespace

class ProgramTest : public QObject {
  Q_OBJECT

 private slots:
  static void runAndSaveLeaveTheTraceAndOfferAScenario() {
    Program app;
    app.showUploads();
    const QString title = app.window.windowTitle();
    app.key(Qt::CTRL | Qt::Key_S);
    QVERIFY(app.message().contains("no scenario to save"));
    app.key(Qt::Key_F5);
    QVERIFY(app.message().contains("no scenario to run"));
    QVERIFY(app.trace().isOfProgram());
    QCOMPARE(app.window.windowTitle(), title);
    app.clickButton("offer");
    QVERIFY2(app.message().contains("repeats the whole trace"), qPrintable(app.message()));
    app.run();
    QVERIFY(!app.trace().isOfProgram() && !app.trace().ops.empty());
  }

  static void theReplicaOfAFindingHasAllItsCases() {
    Program app;
    app.showUploads();
    app.clickFinding("Pageable memory");
    app.clickButton("try-fix");
    QVERIFY2(app.message().contains("repeats the trace from") &&
                 app.message().contains("every case") && !app.message().contains("does not show"),
             qPrintable(app.message()));
    QVERIFY(app.trace().ops.size() >= 9);

    app.openPage("History");
    QTest::mouseClick(&app.find<QWidget>("run-1"), Qt::LeftButton);
    QVERIFY(app.trace().isOfProgram());
    QCOMPARE(app.scene().remark, "");
  }

  static void theReplicaKeepsToARangeChosenByHand() {
    Program app;
    app.showUploads();
    app.clickFinding("Pageable memory");
    app.timeline().setFocus();
    app.key(Qt::Key_W);
    app.clickButton("try-fix");
    QVERIFY2(app.message().contains("1 of the finding's 5 cases"), qPrintable(app.message()));
  }

  static void aReplicaSaysThatItLacksTheFinding() {
    Program app;
    app.showUploads();
    app.clickFinding("Pageable memory");
    app.timeline().focusOn({0, kMillisecond});
    app.clickButton("try-fix");
    QVERIFY2(app.message().contains("does not show the finding"), qPrintable(app.message()));
  }

  static void theGpuComesFirstAndItsStreamsNameTheirRanks() {
    Program app;
    app.show(twoRanks());
    const TimelineModel& model = *app.scene().model;
    QCOMPARE(model.groups().front().title, "rank 0, GPU 0");
    const Lane& last = model.lanes()[model.find(OpId(3))->lane];
    QCOMPARE(toQt(tagOf(model, last, false)), "rank 1");
    app.find<QLineEdit>("search").setText("Rank 1");
    QTRY_COMPARE(app.count(), "2 matches");
    app.find<QLineEdit>("search").setText("rank 1 gemm<16>");
    QTRY_COMPARE(app.count(), "1 match");
  }

  static void aRowOfTheKernelsMatchesJustItsOwn() {
    Program app;
    app.show(twoRanks());
    app.openPage("Kernels");
    const auto& table = app.find<QTableView>({});
    QTest::mouseClick(table.viewport(), Qt::LeftButton, {},
                      table.visualRect(table.model()->index(0, 0)).center());
    QTRY_COMPARE(app.count(), "2 matches");
    app.find<QLineEdit>("search").setText("gemm");
    QTRY_COMPARE(app.count(), "4 matches");
  }

  static void whatAnImportLacksIsOnlyANote() {
    Program app;
    app.open(
        app.folder.with("torch.json", R"({"traceEvents": [{"ph": "X", "cat": "kernel", "name": "k",
      "pid": 0, "tid": 7, "ts": 1, "dur": 5, "args": {"device": 0, "stream": 7}}]})"));
    QCOMPARE(app.trace().info.warnings.size(), 1);
    QCOMPARE(app.trace().info.warnings.front().kind, WarningKind::FormatGaps);
  }

  static void crowdedMarksKeepOffTheBars() {
    TraceBuilder b;
    const StreamId stream = b.stream("A");
    for (Nanos time = 0; time < kSecond; time += kMillisecond) {
      b.op(stream, "k", {time, time + kMillisecond});
      b.record(stream);
    }
    Program app;
    app.show(b.trace);
    QVERIFY(!app.scene().drawList.symbols.empty());
    for (const DrawList::Symbol& symbol : app.scene().drawList.symbols) {
      QVERIFY(symbol.centre.y() < app.scene().layout.rowRect(symbol.item.lane, 0).top());
    }
    app.timeline().focusOn({10 * kMillisecond, 13 * kMillisecond});
    QTRY_VERIFY(!app.scene().drawList.symbols.front().crowded);
  }
};

const Registered<ProgramTest> kProgramTest;

}  // namespace streamscope::test

#include "program_test.moc"
