#include "tests/support/simulation.h"
#include "tests/support/support.h"
#include "tests/ui/window_tests.h"
#include "tests/window_driver/window_driver.h"
#include "ui/common/qt_text.h"

namespace streamscope::test {
namespace {

void declare(const WindowDriver& ui, const QString& page,
             const QList<std::pair<QString, QString>>& fields) {
  ui.openPage(page);
  ui.press("add");
  for (const auto& [field, text] : fields) {
    ui.type(field, text);
  }
}

/// Drags a step from the palette to below a row, and fills in its form.
void place(WindowDriver& ui, const QString& kind, const QString& below,
           const QList<std::pair<QString, QString>>& fields) {
  ui.drag(ui.placeInPalette(kind), below.isEmpty() ? ui.placeOf(ui.list()) : ui.placeOfRow(below));
  for (const auto& [field, text] : fields) {
    ui.type(field, text);
  }
  ui.waitUntilIdle();
}

void buildThePipeline(WindowDriver& ui) {
  declare(ui, "Parameters", {{"name", "chunks"}, {"value", "6"}});
  declare(ui, "Streams", {{"name", "s"}, {"count", "3"}});
  declare(ui, "Buffers", {{"name", "input"}, {"memory", "pinned"}});
  declare(ui, "Buffers", {{"name", "d"}, {"memory", "device"}, {"count", "$chunks"}});
  declare(ui, "Buffers", {{"name", "output"}, {"memory", "pinned"}, {"count", "$chunks"}});
  ui.openPage("Steps");
  place(ui, "repeat", {}, {{"times", "$chunks"}, {"as", "i"}});
  place(ui, "copy", "repeat",
        {{"from", "input"}, {"to", "d$i"}, {"stream", "s$(i % 3)"}, {"label", "upload$i"}});
  place(ui, "kernel", "upload", {{"name", "work$i"}, {"duration", "700us"}});
  place(ui, "copy", "work", {{"from", "d$i"}, {"to", "output$i"}, {"label", "download$i"}});
}

bool keepsThreeEnginesBusy(const Trace& trace) {
  return overlap(op(trace, "upload3"), op(trace, "work2")) &&
         overlap(op(trace, "work2"), op(trace, "download1"));
}

}  // namespace

class JourneyTest : public QObject {
  Q_OBJECT

 private slots:
  static void aPipelineIsBuiltBrokenMendedSavedReopenedAndExported() {
    const Folder folder;
    QString saved;
    {
      WindowDriver ui;
      buildThePipeline(ui);
      QCOMPARE(ui.problem(), "");
      QVERIFY(keepsThreeEnginesBusy(ui.trace()));

      ui.openPage("Buffers");
      ui.clickRow("output");
      ui.type("memory", "pageable");
      ui.key(Qt::Key_F5);
      QVERIFY(!keepsThreeEnginesBusy(ui.trace()));
      const QString broken = ui.scenarioText();

      ui.click("upload1");
      QVERIFY2(ui.textOf("why").contains("pageable"), qPrintable(ui.textOf("why")));
      ui.chooseFinding("Pageable memory");
      ui.clickButton("apply");
      QVERIFY(keepsThreeEnginesBusy(ui.trace()));

      ui.key(Qt::CTRL | Qt::Key_Z);
      QCOMPARE(ui.scenarioText(), broken);
      QVERIFY(!keepsThreeEnginesBusy(ui.trace()));
      ui.key(Qt::CTRL | Qt::Key_Y);
      WindowDriver::answerFileDialog(folder / "mine.yaml", [&] { ui.key(Qt::CTRL | Qt::Key_S); });
      saved = ui.scenarioText();
      QVERIFY(ui.window.close());
    }

    WindowDriver ui(WindowDriver::Start::Again);
    ui.clickButton("recent");
    QCOMPARE(ui.scenarioText(), saved);
    QVERIFY(keepsThreeEnginesBusy(ui.trace()));
    ui.exportAs(folder / "mine.svg");
    ui.exportAs(folder / "mine.cu");
    QVERIFY(toQt(contentsOf(folder / "mine.svg")).contains(">download5"));
    QVERIFY(toQt(contentsOf(folder / "mine.cu")).contains("cudaMemcpyAsync"));
  }
};

const Registered<JourneyTest> kJourneyTest;

}  // namespace streamscope::test

#include "journey_test.moc"
