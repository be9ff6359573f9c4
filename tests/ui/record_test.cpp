#include <QCheckBox>
#include <QComboBox>
#include <QDoubleSpinBox>
#include <QScrollBar>
#include <QTableView>
#include <fmt/core.h>

#include "core/1_base/files.h"
#include "core/1_base/installation.h"
#include "core/3_trace/records/spool.h"
#include "tests/ui/window_tests.h"
#include "tests/window_driver/record_driver.h"
#include "ui/record/program_log.h"

namespace streamscope::test {
namespace {

/// A line of a script that leaves what the recorder would, of two kernels with one short name.
std::string pretendToUseGpu(const Folder& folder) {
  spool::Batch batch{.facts = {.pid = 1, .stoppedAt = 9 * kMillisecond}, .processName = "train"};
  Nanos time = kMillisecond;
  for (const char* name : {"void gemm<64>(float*)", "void gemm<128>(float*)"}) {
    const Op op{.start = time, .end = 2 * time, .label = batch.records.names.intern(name)};
    batch.records.work.push_back({op, {1, 7}});
    time = op.end;
  }
  return fmt::format("cp '{}' \"${}\"\n", folder.with("made.spool", spool::encode(batch)),
                     spool::kFolderVariable);
}

struct Recorder : RecordDriver {
  void startScript(const std::string& script) {
    std::ignore = folder.with("train.sh", script);
    start("bash train.sh");
  }
  void recordScript(const std::string& script) {
    startScript(script);
    waitForEnd();
  }
};

}  // namespace

class RecordTest : public QObject {
  Q_OBJECT

 private slots:
  static void initTestCase() {
    if (!isPresent(installation::recorder())) {
      QSKIP("needs a build with CUDA");
    }
  }

  static void aRecordingIsSavedAndOpened() {
    Recorder app;
    QVERIFY(!app.find<QPushButton>("record-start").isEnabled());
    app.fill("record-output", "mine.sstrace");
    app.recordScript(pretendToUseGpu(app.folder));
    QVERIFY2(!app.showsDialog(), qPrintable(app.log()));
    QVERIFY(isPresent(app.folder / "mine.sstrace"));
    QCOMPARE(app.trace().info.title, "bash train.sh");
    QCOMPARE(app.trace().ops.size(), 2);

    app.openPage("Kernels");
    const QAbstractItemModel& rows = *app.find<QTableView>({}).model();
    QCOMPARE(rows.index(0, 0).data().toString(), "gemm<128>");
    QCOMPARE(rows.index(1, 0).data().toString(), "gemm<64>");
  }

  static void theChoiceOfStacksReachesTheRecorder() {
    Recorder app;
    app.find<QComboBox>("record-stacks").setCurrentText("None");
    app.recordScript(fmt::format("echo \"stacks: $(cat \"${}\"/{})\"", spool::kFolderVariable,
                                 spool::kStacksFile));
    QVERIFY2(app.log().contains("stacks: none"), qPrintable(app.log()));
  }

  static void aFailedProgramsTraceOpensBehindItsOutput() {
    Recorder app;
    app.recordScript(pretendToUseGpu(app.folder) + "echo out; echo complaint >&2; exit 3");
    QVERIFY(app.showsDialog());
    QVERIFY(app.status().startsWith("The program failed"));
    QVERIFY2(app.log().startsWith("out\ncomplaint\n"), qPrintable(app.log()));
    QVERIFY(app.log().contains("exit code 3"));
    QCOMPARE(app.trace().ops.size(), 2);
  }

  static void aMissingProgramIsNamedAndCanBeCorrected() {
    Recorder app;
    app.record("./missing");
    QVERIFY(app.status().startsWith("Nothing was recorded"));
    QVERIFY(app.log().contains("cannot start ./missing: No such file"));
    QVERIFY(app.folder.list().empty());
    auto& command = app.find<QLineEdit>("record-command");
    QCOMPARE(command.window()->focusWidget(), &command);
    app.record("true");
    QVERIFY(!app.showsDialog() && !app.log().contains("missing"));
  }

  static void nothingStartsInAMissingFolderOrOverAFile() {
    Recorder app;
    app.fill("record-output", toQt(app.folder.with("old.sstrace", "kept")));
    app.record("echo started");
    QVERIFY(app.status().contains("is there already"));
    app.fill("record-folder", toQt(app.folder / "missing"));
    app.record("echo started");
    QVERIFY(app.status().startsWith("There is no folder"));
    QCOMPARE(app.log(), "");
    QCOMPARE(contentsOf(app.folder / "old.sstrace"), "kept");
  }

  static void theOptionsReachTheRecorder() {
    Recorder app;
    app.find<QDoubleSpinBox>("record-delay").setValue(1.5);
    app.find<QDoubleSpinBox>("record-duration").setValue(20);
    app.find<QCheckBox>("record-gpu-only").click();
    app.recordScript(fmt::format("echo $(({} - {})) ${}", spool::kUntilVariable,
                                 spool::kFromVariable, spool::kGpuOnlyVariable));
    QCOMPARE(app.log().section('\n', 0, 0), "20000000000 1");
  }

  static void variablesAndTheHomeFolderAreUnderstood() {
    Recorder app;
    const ScopedVariable home("HOME", app.folder / ".");
    qunsetenv("PYTHONUNBUFFERED");
    std::ignore = app.folder.with("show.sh", "echo \"$A|$1|$PYTHONUNBUFFERED\"");
    app.fill("record-folder", "~");
    app.record("A=\"x y\" sh ~/show.sh B=2");
    QCOMPARE(app.log().section('\n', 0, 0), "x y|B=2|1");
  }

  // A shell waits for its child, and passes no signal on.
  static void stopInterruptsEveryProcessAndOpensTheTrace() {
    Recorder app;
    app.startScript(pretendToUseGpu(app.folder) + "sh -c 'echo ready; exec sleep 100'; echo late");
    QTRY_COMPARE(app.log(), "ready\n");
    QCOMPARE(app.status(), "Recording…");
    QVERIFY(!app.find<QLineEdit>("record-command").isEnabled());
    app.clickButton("record-stop");
    app.waitForEnd();
    QVERIFY(!app.showsDialog() && !app.log().contains("late"));
    QCOMPARE(app.trace().ops.size(), 2);
  }

  static void stopInterruptsOnceAndThenKills() {
    Recorder app;
    app.startScript(pretendToUseGpu(app.folder) +
                    "trap 'echo caught' INT; echo ready; for i in {1..999}; do sleep 0.1; done");
    QTRY_COMPARE(app.log(), "ready\n");
    app.clickButton("record-stop");
    QTRY_VERIFY(app.log().contains("caught") && app.log().contains("Interrupted"));
    QTest::qWait(400);  // Two in a moment count as one.
    QCOMPARE(app.log().count("caught"), 1);
    QCOMPARE(app.find<QPushButton>("record-stop").text(), "&Kill");
    app.clickButton("record-stop");
    app.waitForEnd();
    QCOMPARE(app.trace().ops.size(), 2);
  }

  static void theLogKeepsAProgressBarOnOneLineAndDropsColours() {
    const std::string_view output = "\x1B[32mµs\x1B[0m\r\n\r 10%\r 20%\r100%\na\tb\n\r1/2";
    for (const std::size_t piece : {std::size_t{1}, output.size()}) {
      ProgramLog log;
      for (std::size_t at = 0; at < output.size(); at += piece) {
        log.add(output.substr(at, piece));
      }
      QCOMPARE(log.toPlainText(), "µs\n100%\na       b\n1/2");
    }
  }

  static void theLogFollowsItsEndUnlessScrolledBack() {
    ProgramLog log;
    log.show();
    QScrollBar& bar = *log.verticalScrollBar();
    for (int i = 0; i < 100; ++i) {
      log.add(std::string(300, 'x') + '\n');
      QCoreApplication::processEvents();
    }
    QTRY_VERIFY(bar.value() > 50 && bar.value() == bar.maximum());
    bar.triggerAction(QScrollBar::SliderToMinimum);
    log.add("more\n");
    QCoreApplication::processEvents();
    QCOMPARE(bar.value(), 0);
  }
};

const Registered<RecordTest> kRecordTest;

}  // namespace streamscope::test

#include "record_test.moc"
