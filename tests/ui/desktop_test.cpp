#include <QAbstractButton>
#include <QAccessible>
#include <QClipboard>
#include <QDir>
#include <QLabel>
#include <QMimeData>
#include <QSplitter>
#include <QStandardPaths>
#include <QTabBar>

#include "tests/support/support.h"
#include "tests/ui/window_tests.h"
#include "tests/window_driver/window_driver.h"
#include "ui/code/code_view.h"
#include "ui/common/appearance.h"
#include "ui/common/qt_text.h"

namespace streamscope::test {
namespace {

using Start = WindowDriver::Start;

/// Visits the window with each page of the composer and each panel in front.
void forEachPage(WindowDriver& ui, const std::function<void(const QString&)>& visit) {
  for (const char* page : {"Lesson", "Composer", "Steps", "Streams", "Buffers", "Parameters",
                           "Variants", "More", "Findings", "Operations", "Playback", "Side by Side",
                           "History", "Comparison", "Sweep", "YAML", "CUDA Code"}) {
    ui.openPage(page);
    ui.waitUntilIdle();
    visit(page);
  }
}

/// What takes the keyboard, but which a screen reader would have no name for.
QString namelessIn(const QWidget& window) {
  QStringList nameless;
  for (QWidget* widget : window.findChildren<QWidget*>()) {
    if (widget->isVisible() && (widget->focusPolicy() & Qt::TabFocus) != 0 &&
        widget->focusProxy() == nullptr && widget->accessibleName().isEmpty() &&
        QAccessible::queryAccessibleInterface(widget)->text(QAccessible::Name).isEmpty()) {
      nameless << widget->metaObject()->className() + (' ' + widget->objectName());
    }
  }
  return nameless.join(", ");
}

}  // namespace

class DesktopTest : public QObject {
  Q_OBJECT

 private slots:
  static void savingKeepsCommentsAndSurvivesAFullDisk() {
    const Folder folder;
    const std::string file =
        folder.with("s.yaml", "steps:\n  # Why.\n  - kernel: {name: k}  # So.\n");
    WindowDriver ui;
    WindowDriver::answerFileDialog(file, [&] { ui.press("open"); });
    ui.clickRow("kernel");
    ui.type("blocks", "8");
    QVERIFY(ui.window.isWindowModified());

    QVERIFY(!ui.window.workspace().save(folder.onFullDisk("full.yaml")));
    QVERIFY(ui.message().contains("the disk is full"));
    QVERIFY(ui.window.isWindowModified());

    ui.press("save");
    QCOMPARE(toQt(contentsOf(file)),
             "version: 1\nsteps:\n  # Why.\n  - kernel: {name: k, blocks: 8}  # So.\n");
    QVERIFY(!ui.window.isWindowModified());
  }

  static void aNameBeingTypedIsSavedAndTabGoesOnFromIt() {
    const Folder folder;
    WindowDriver ui;
    ui.open(folder.with("s.yaml", "steps: []"));
    ui.openPage("Parameters");
    ui.press("add");
    QTest::keyClicks(ui.window.focusWidget(), "chunks");
    QTest::keyClick(ui.window.focusWidget(), Qt::Key_Tab);
    QTest::keyClicks(ui.window.focusWidget(), "4");
    ui.press("add");
    QTest::keyClicks(ui.window.focusWidget(), "lanes");
    ui.press("save");
    QVERIFY(toQt(contentsOf(folder / "s.yaml")).contains("params: {chunks: 4, lanes: 1}"));
  }

  static void savingDoesNotReplaceOutsideEditsUnasked() {
    const Folder folder;
    WindowDriver ui;
    ui.open(folder.with("s.yaml", "steps: []"));
    ui.addStep("kernel");
    const std::string file = folder.with("s.yaml", "steps: []  # From an editor.");
    WindowDriver::answerQuestion("Cancel", [&] { ui.press("save"); });
    QCOMPARE(toQt(contentsOf(file)), "steps: []  # From an editor.");
    QVERIFY(ui.window.isWindowModified());
    WindowDriver::answerQuestion("Replace", [&] { ui.press("save"); });
    QVERIFY(toQt(contentsOf(file)).contains("kernel"));
  }

  static void unsavedWorkIsNotDroppedUnasked() {
    WindowDriver ui;
    ui.addStep("kernel");
    WindowDriver::answerQuestion("Cancel", [&] { ui.window.close(); });
    QVERIFY(ui.window.isVisible());
    QVERIFY(ui.scenarioText().contains("kernel"));
  }

  static void aBadFileLeavesTheOpenOneAlone() {
    const Folder folder;
    WindowDriver ui;
    ui.open("chunked-pipeline");
    const QString before = ui.scenarioText();
    ui.open(folder.with("bad.yaml", "steps: [kernal]"));
    QVERIFY(ui.message().startsWith("bad.yaml:1:9:"));
    QCOMPARE(ui.scenarioText(), before);
    ui.clickButton("offer");
    QCOMPARE(ui.find<CodeView>("yaml").text(), "steps: [kernal]");
  }

  static void aCommentThatWouldGoWithItsStepIsAskedAbout() {
    const Folder folder;
    const std::string file = folder.with(
        "s.yaml",
        "steps:\n  - kernel: {name: a}\n  - kernel: {name: b}  # Took a week.\n  - sync\n");
    WindowDriver ui;
    ui.open(file);
    ui.clickRow("kernel  b");
    ui.key(Qt::Key_Delete);
    QVERIFY(
        WindowDriver::answerQuestion("Keep", [&] { ui.press("save"); }).contains("# Took a week."));
    QVERIFY(toQt(contentsOf(file)).endsWith("# Took a week.\n"));
    QVERIFY(!toQt(contentsOf(file)).contains("name: b"));
  }

  static void unsavedWorkOutlastsACrash() {
    const Folder folder;
    const QDir copies(QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation) +
                      "/streamscope/recovery");
    const std::string file = folder.with("s.yaml", "steps: []");
    QString composed;
    {
      WindowDriver ui;
      ui.open(file);
      ui.addStep("kernel");
      composed = ui.scenarioText();
      QTRY_COMPARE(copies.entryList({"*.json"}).size(), 1);
      QVERIFY(!Recovery::findOrphan());
      // What a crash leaves: a copy that no running window holds.
      QFile::copy(copies.filePath(copies.entryList({"*.json"}).front()),
                  copies.filePath("left.json"));
    }
    WindowDriver ui(Start::Again);
    WindowDriver::answerQuestion("Next Time", [&] { ui.window.offerRecovery(); });
    QVERIFY(WindowDriver::answerQuestion("Recover", [&] {
              ui.window.offerRecovery();
            }).contains("s.yaml"));
    QCOMPARE(ui.scenarioText(), composed);
    QCOMPARE(toQt(contentsOf(file)), "steps: []");
    ui.press("save");
    QCOMPARE(toQt(contentsOf(file)), composed);
    QCOMPARE(copies.entryList({"*.json"}), QStringList());
  }

  static void aFileThatIsDroppedOnTheWindowOpens() {
    WindowDriver ui(Start::Welcome);
    QMimeData data;
    data.setUrls({QUrl::fromLocalFile(toQt(dataFile("every-step.sstrace")))});
    QDragEnterEvent enter({600, 400}, Qt::CopyAction, &data, Qt::LeftButton, {});
    QDropEvent drop({600, 400}, Qt::CopyAction, &data, Qt::LeftButton, {});
    QApplication::sendEvent(ui.window.windowHandle(), &enter);
    QApplication::sendEvent(ui.window.windowHandle(), &drop);
    QTRY_VERIFY(ui.window.workspace().runs.timeline());
    QCOMPARE(ui.trace().ops.size(), 10);
  }

  static void theLayoutAndTheColoursAreRemembered() {
    {
      WindowDriver ui;
      ui.showLesson("two-kernels");
      ui.choose("look-dark");
      ui.openPage("Playback");
      ui.key(Qt::Key_F9);
      QVERIFY(ui.window.close());
    }
    applyLook(Look::Light);
    applyAppearance();
    WindowDriver ui(Start::Again);
    ui.showLesson("two-kernels");
    QCOMPARE(ui.timeline().scene().theme, &Theme::dark());
    QVERIFY(ui.textOf("board").contains("Engine"));
    QVERIFY(!ui.window.findChild<QWidget*>("why")->isVisible());
  }

  static void theViewIsCopiedAsAnImage() {
    WindowDriver ui;
    ui.showLesson("two-kernels");
    ui.key(Qt::CTRL | Qt::SHIFT | Qt::Key_C);
    QCOMPARE(QApplication::clipboard()->image().width(), 2800);
  }

  static void everyPageFitsASmallScreenAndNamesItsControls() {
    WindowDriver ui(Start::Welcome);
    QCOMPARE(namelessIn(ui.window), "");
    ui.clickButton("showcase");
    ui.choose("compare-simulation");
    ui.click("work1");
    QStringList faults;
    forEachPage(ui, [&](const QString& page) {
      constexpr QSize kInsideItsFrame(1358, 700);
      const QSize least = ui.window.minimumSizeHint();
      if (least.boundedTo(kInsideItsFrame) != least) {
        faults
            << QStringLiteral("%1 needs %2 × %3").arg(page).arg(least.width()).arg(least.height());
      }
      if (const QString nameless = namelessIn(ui.window); !nameless.isEmpty()) {
        faults << page + " has " + nameless;
      }
    });
    QCOMPARE(faults.join("; "), "");
  }

  static void theKeyboardAloneComposesAndLinksTwoSteps() {
    const Folder folder;
    WindowDriver ui;
    ui.open(folder.with("s.yaml",
                        "streams: {A: {}, B: {}}\nsteps: [kernel: {name: a, stream: A, duration: "
                        "1ms}, kernel: {name: b, stream: B}]"));
    ui.key(Qt::ALT | Qt::Key_C);
    for (int i = 0; i < 30 && !ui.list().hasFocus(); ++i) {
      ui.key(Qt::Key_Tab);
    }
    ui.key(Qt::Key_Home);
    ui.key(Qt::CTRL | Qt::Key_A);
    ui.key(Qt::CTRL | Qt::Key_L);
    QVERIFY(op(ui.trace(), "b").start >= op(ui.trace(), "a").end);
    ui.key(Qt::ALT | Qt::Key_T);
    ui.key(Qt::Key_Escape);
    ui.key(Qt::Key_Period);
    QCOMPARE(ui.selectedLabel(), "a");
  }
};

const Registered<DesktopTest> kDesktopTest;

}  // namespace streamscope::test

#include "desktop_test.moc"
