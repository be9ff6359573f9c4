#include <QLabel>

#include "tests/support/support.h"
#include "tests/ui/window_tests.h"
#include "tests/window_driver/window_driver.h"
#include "ui/common/qt_text.h"

namespace streamscope::test {
namespace {

QString goalStatusOf(WindowDriver& ui) {
  ui.waitUntilIdle();
  const Assignment& assignment = ui.window.workspace().lesson.assignment;
  return QTest::qWaitFor([&] { return !assignment.isGrading(); })
             ? ui.find<QLabel>("goal-status").text()
             : "still grading";
}

QPoint belowTheLanes(const WindowDriver& ui) {
  return ui.placeOf(ui.timeline(),
                    QPoint(ui.timeline().width() * 3 / 4, ui.timeline().height() - 70));
}

}  // namespace

class ExerciseTest : public QObject {
  Q_OBJECT

 private slots:
  static void anExerciseIsSolvedByMouseAndRemembered() {
    {
      WindowDriver ui(WindowDriver::Start::Welcome);
      ui.clickButton("lesson-overlap-kernels");
      QVERIFY(ui.find<QLabel>("goal").text().contains("less than 3.5 ms"));
      QVERIFY(goalStatusOf(ui).contains("It takes 6.02 ms"));
      QVERIFY(!ui.scenarioText().contains("always run in order"));
      ui.clickButton("hint");
      QVERIFY(ui.textOf("hints").contains("always run in order"));
      QVERIFY(!ui.textOf("hints").contains("Hint 2"));
      ui.drag(ui.placeOfBar("sharpen"), belowTheLanes(ui));
      QVERIFY(goalStatusOf(ui).startsWith("The goal is met"));
      ui.window.workspace().document.history().setClean();
    }
    WindowDriver ui(WindowDriver::Start::Again);
    QVERIFY(ui.find<QWidget>("lesson-overlap-kernels").accessibleDescription().startsWith("Done"));
    ui.clickButton("lesson-overlap-kernels");
    QVERIFY(ui.textOf("hints").contains("Hint 1"));
    QVERIFY(goalStatusOf(ui).startsWith("The goal is not met"));
    ui.clickButton("resume");
    QVERIFY(goalStatusOf(ui).startsWith("The goal is met"));
    ui.window.workspace().document.history().setClean();
    ui.clickButton("onward");
    QVERIFY(ui.find<QLabel>("goal").text().contains("3.2 ms"));
  }

  static void theComposerSaysWhyTheGoalIsNotMet() {
    WindowDriver ui;
    ui.open("stop-the-race");
    ui.openPage("Composer");
    QVERIFY(goalStatusOf(ui).contains("Race"));
    ui.drag(ui.placeOfBar("produce"), ui.placeOfBar("download"));
    QVERIFY(goalStatusOf(ui).startsWith("The goal is met"));
    ui.clickRow("other");
    ui.type("duration", "1ms");
    QVERIFY(goalStatusOf(ui).contains("but the exercise has duration: 2ms"));
  }

  static void aSavedAttemptIsJudgedByTheTeachersFileAndNotByItself() {
    const Folder folder;
    const std::string text =
        "goal: {faster_than: 1.5ms}\nsteps: [kernel: {name: a, duration: 1ms}, kernel: {name: b, "
        "duration: 1ms}]\n";
    const std::string homework = folder.with("homework.yaml", text);
    WindowDriver ui;
    ui.open(homework);
    ui.openPage("Composer");
    ui.clickRow("b");
    ui.key(Qt::Key_Delete);
    WindowDriver::answerFileDialog(folder / "mine.yaml", [&] { ui.press("save"); });
    QCOMPARE(contentsOf(homework), text);
    ui.open(folder / "mine.yaml");
    QVERIFY(goalStatusOf(ui).contains("The kernel 'b' is missing"));

    ui.openPage("Exercise");
    WindowDriver::answerQuestion("Cancel", [&] { ui.clickButton("edit-exercise"); });
    QVERIFY(!ui.scenarioText().contains("goal"));
    WindowDriver::answerQuestion("Edit", [&] { ui.clickButton("edit-exercise"); });
    QCOMPARE(ui.scenarioText(), toQt(text));
    std::filesystem::remove(homework);
    ui.open(folder / "mine.yaml");
    QVERIFY(goalStatusOf(ui).contains("'homework.yaml', which was not found"));
  }

  static void droppedStepsAreNamedAndCanRace() {
    WindowDriver ui;
    ui.drag(ui.placeInPalette("copy"), belowTheLanes(ui));
    ui.drag(ui.placeInPalette("kernel"), belowTheLanes(ui));
    QVERIFY2(ui.problem().contains(QRegularExpression("'upload'.*writes.*'work'.*reads")),
             qPrintable(ui.problem()));
    ui.addStep("copy");
    ui.addStep("copy");
    ui.waitUntilIdle();
    QCOMPARE(op(ui.trace(), "download").direction, CopyDirection::DeviceToHost);
    QCOMPARE(op(ui.trace(), "upload2").direction, CopyDirection::HostToDevice);
  }

  static void aFieldStaysWhereItIsWhileAMistakeComesAndGoes() {
    WindowDriver ui;
    ui.addStep("kernel");
    const QPoint before = ui.placeOf(ui.find<QWidget>("duration"));
    ui.type("duration", "2 parsecs");
    QVERIFY(ui.problem().contains("parsecs"));
    QCOMPARE(ui.placeOf(ui.find<QWidget>("duration")), before);
    ui.type("duration", "2ms");
    QCOMPARE(ui.placeOf(ui.find<QWidget>("duration")), before);
  }
};

const Registered<ExerciseTest> kExerciseTest;

}  // namespace streamscope::test

#include "exercise_test.moc"
