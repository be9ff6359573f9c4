// The window with the trace of a checked program in it.

#include <QLabel>
#include <QPushButton>

#include "tests/support/support.h"
#include "tests/ui/window_tests.h"
#include "tests/window_driver/window_driver.h"

namespace streamscope::test {

class RaceWindowTest : public QObject {
  Q_OBJECT

 private slots:
  static void marksThePairAndMakesAScenarioOfIt() {
    WindowDriver driver(WindowDriver::Start::Welcome);
    driver.open(dataFile("recorded/checked.sstrace"));
    const Scene& scene = driver.timeline().scene();
    QTRY_COMPARE(scene.flaws.size(), 1U);
    QCOMPARE(scene.flaws[0].items.size(), 2U);

    driver.openPage("Findings");
    QTRY_VERIFY(driver.find<QLabel>("advice").text().contains("cudaStreamWaitEvent"));
    QVERIFY(driver.find<QLabel>("sites").text().contains("cuda_races.cu:146"));
    driver.find<QPushButton>("race-scenario").click();
    QTRY_VERIFY(scene.model && !scene.model->trace().isOfProgram() && scene.flaws.size() == 1);
    QCOMPARE(scene.model->trace().ops.size(), 2U);
  }
};

const Registered<RaceWindowTest> kRaceWindowTest;

}  // namespace streamscope::test

#include "race_window_test.moc"
