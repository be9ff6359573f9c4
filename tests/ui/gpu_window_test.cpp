// Set $STREAMSCOPE_PICTURES to a folder to keep the exports and a screenshot.

#include <QStatusBar>
#include <fmt/core.h>

#include "core/1_base/environment.h"
#include "core/3_trace/names.h"
#include "core/4_ingest/open_trace.h"
#include "tests/ui/window_tests.h"
#include "tests/window_driver/record_driver.h"
#include "ui/common/qt_text.h"
#include "ui/window/compare_commands.h"

namespace streamscope::test {

class GpuWindowTest : public QObject {
  Q_OBJECT

 private slots:
  static void initTestCase() {
    if (const std::string reason = whyNoGpu(); !reason.empty()) {
      QSKIP(("needs a GPU: " + reason).c_str());
    }
  }

  static void composesRunsAndExports() {
    WindowDriver ui;
    ui.composeTwoStreams();
    ui.type("runs", "5");
    ui.run();

    QCOMPARE(ui.message(), "");
    QCOMPARE(ui.timeline().scene().remark, "");
    const Trace& trace = ui.trace();
    QCOMPARE(trace.info.source, SourceKind::Measured);
    QCOMPARE(trace.info.runWallTimes.size(), 5);
    QCOMPARE(trace.streams.size(), 2);
    for (int i = 0; i < 4; ++i) {
      const Op upload = op(trace, fmt::format("upload {}", i));
      QVERIFY(op(trace, fmt::format("process {}", i)).start >= upload.end - 5 * kMicrosecond);
    }
    QVERIFY(ui.timeline().scene().model->summary().overlap > kMillisecond);
    QCOMPARE(ui.timeline().scene().drawList.arrows.size(), 4);
    QTest::mouseClick(ui.timeline().viewport(), Qt::LeftButton, {}, ui.rectOf("upload 1").center());
    QVERIFY(ui.list().currentItem()->text(0).contains("upload $i"));

    const Folder scratch;
    const std::filesystem::path kept = environmentVariable("STREAMSCOPE_PICTURES");
    const std::string base =
        kept.empty() ? scratch / "two-streams" : (kept / "two-streams").native();
    for (const char* extension : {".png", ".svg", ".pdf", ".csv", ".json"}) {
      ui.exportAs(base + extension);
    }
    QCOMPARE(QImage(toQt(base + ".png")).width(), 2800);
    QVERIFY(toQt(contentsOf(base + ".svg")).contains(toQt(provenance(trace))));
    QCOMPARE(dump(openTrace(base + ".json")), dump(trace));
    QVERIFY(ui.window.grab().save(toQt(base + "-window.png")));
  }

  static void aFixIsAppliedRunAndCompared() {
    WindowDriver ui;
    ui.open("chunked-pipeline");
    ui.window.workspace().document.choose({"pageable"});
    ui.run();
    QCOMPARE(ui.trace().info.source, SourceKind::Measured);
    ui.chooseFinding("Pageable memory");
    ui.clickButton("apply");
    ui.run();
    ui.choose("compare-previous");
    const Comparison& changes = ui.window.findChild<CompareCommands*>()->runs()->changes;
    QVERIFY(changes.slowerByPercent() < -40);
    QCOMPARE(changes.findings.at(0).kind, FindingKind::PageableCopy);
    QCOMPARE(changes.findings.at(0).verdict(), "gone");
  }

  static void recordsAProgramThroughTheDialog() {
    RecordDriver ui;
    ui.record('"' + QCoreApplication::applicationDirPath() + "/cuda-program\" pipeline");
    QVERIFY2(!ui.showsDialog(), qPrintable(ui.status() + '\n' + ui.log()));
    const Trace& trace = ui.trace();
    QCOMPARE(trace.info.source, SourceKind::Measured);
    QCOMPARE(trace.info.title, "cuda-program");
    int spins = 0;
    for (const OpId id : trace.ops.ids()) {
      const bool isShown = ui.timeline().scene().model->find(id).has_value();
      spins += isShown && shortLabelOf(trace, id) == "spin" ? 1 : 0;
    }
    QCOMPARE(spins, 82);  // Two to warm up, and two in each of 40 turns.
    QVERIFY(!ui.timeline().scene().drawList.bars.empty());
  }

  static void cancelsARealRun() {
    WindowDriver ui;
    ui.addStep("kernel", {{"duration", "3000s"}});
    ui.type("timeout", "3000");
    ui.press("run");
    QTRY_COMPARE_WITH_TIMEOUT(ui.window.statusBar()->currentMessage(), "Run 1 of 1…", 60'000);
    ui.press("cancel");
    ui.waitUntilIdle();
    QCOMPARE(ui.message(), "The run was cancelled");
  }
};

const Registered<GpuWindowTest> kGpuWindowTest;

}  // namespace streamscope::test

#include "gpu_window_test.moc"
