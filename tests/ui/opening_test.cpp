// Opening a file shows its text as text, and costs the user nothing of their own.

#include <QAction>
#include <QTextBlock>
#include <QTextDocument>

#include "tests/support/support.h"
#include "tests/ui/window_tests.h"
#include "tests/window_driver/window_driver.h"
#include "ui/common/qt_text.h"
#include "ui/common/text_panel.h"

namespace streamscope::test {

class OpeningTest : public QObject {
  Q_OBJECT

 private slots:
  static void markdownLoadsNoPicture() {
    const Folder folder;
    QImage picture(300, 300, QImage::Format_RGB32);
    picture.fill(Qt::red);
    QVERIFY(picture.save(toQt(folder / "secret.png")));
    TextPanel panel("text", "text");
    panel.setMarkdown(QString("![x](%1)").arg(toQt(folder / "secret.png")));
    panel.resize(200, 200);
    QVERIFY(panel.grab().toImage().pixelColor(60, 60) != QColor(Qt::red));
  }

  static void aNameInTheUndoHistoryStaysText() {
    WindowDriver app;
    app.window.workspace().document.editText("Type", "steps: [sync]");
    app.window.workspace().document.edit("<b>R&D</b>",
                                         [](Scenario& scenario) { scenario.steps.clear(); });
    const QAction* undo = app.window.findChild<QAction*>("undo");
    QVERIFY2(undo->text().contains("<b>R&&D</b>"), qPrintable(undo->text()));
    QCOMPARE(undo->toolTip(), "Undo");
  }

  static void editsMadeWhileATraceOpensAreNotGivenUp() {
    WindowDriver app;
    Workspace& workspace = app.window.workspace();
    workspace.opener.open(dataFile("every-step.sstrace"));
    workspace.document.editText("Type", "steps: [kernel: {name: mine, duration: 1ms}]");
    app.waitUntilIdle();
    QVERIFY(app.scenarioText().contains("mine"));
    QVERIFY2(app.message().contains("edited the scenario meanwhile"), qPrintable(app.message()));
  }
};

const Registered<OpeningTest> kOpeningTest;

}  // namespace streamscope::test

#include "opening_test.moc"
