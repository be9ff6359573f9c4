#include <csignal>

#include <QComboBox>
#include <QInputDialog>
#include <QTimer>

#include "core/1_base/files.h"
#include "core/1_base/installation.h"
#include "tests/support/spooled.h"
#include "tests/support/ssh_server.h"
#include "tests/ui/window_tests.h"
#include "tests/window_driver/record_driver.h"

namespace streamscope::test {
namespace {

/// Picks the target menu's last entry, and types into the dialog. With no host, it gives up.
void chooseMachine(const WindowDriver& app, const QString& host) {
  bool answered = false;
  QTimer watch;
  QObject::connect(&watch, &QTimer::timeout, [&] {
    if (auto* dialog = qobject_cast<QInputDialog*>(QApplication::activeModalWidget())) {
      dialog->findChild<QLineEdit*>()->selectAll();
      dialog->setTextValue(host);
      answered = true;
      dialog->done(host.isEmpty() ? QDialog::Rejected : QDialog::Accepted);
    }
  });
  watch.start(5);
  app.find<QComboBox>("target").setCurrentText("Another Machine…");
  QVERIFY(QTest::qWaitFor([&] { return answered; }));
}

void takeOffer(WindowDriver& app) {
  QTest::mouseClick(app.window.findChild<Banner*>("banner")->findChild<QPushButton*>(),
                    Qt::LeftButton);
  app.waitUntilIdle();
}

}  // namespace

class RemoteTest : public QObject {
  Q_OBJECT

 private slots:
  static void aMachineIsChosenOfferedTheBundleRunOnAndRemembered() {
    const SshServer server;
    const ScopedVariable reply("FAKE_WORKER", dataFile("every-step.sstrace"));
    const ScopedVariable bundle("STREAMSCOPE_BUNDLE", server.bundle());
    {
      WindowDriver app;
      app.open(dataFile("every-step.yaml"));
      chooseMachine(app, SshServer::kHost);
      QCOMPARE(app.find<QComboBox>("target").currentText(), "gpu-box");
      app.run();
      QVERIFY2(app.message().contains("box has no Streamscope"), qPrintable(app.message()));
      QCOMPARE(app.trace().info.source, SourceKind::Simulated);
      takeOffer(app);
      QCOMPARE(app.trace().info.source, SourceKind::Measured);
      QCOMPARE(dump(app.trace()), dump(everyStep()));
    }
    const WindowDriver again(WindowDriver::Start::Again);
    QVERIFY(again.window.findChild<QComboBox*>("target")->findText("gpu-box") >= 0);
    QCOMPARE(again.window.findChild<QComboBox*>("target")->currentText(), "Automatic");
  }

  static void givingUpOrABadNameKeepsTheTarget() {
    const WindowDriver app;
    app.find<QComboBox>("target").setCurrentText("Simulator");
    chooseMachine(app, {});
    QCOMPARE(app.find<QComboBox>("target").currentText(), "Simulator");
    chooseMachine(app, "box; reboot");
    QVERIFY2(app.message().contains("is not a host"), qPrintable(app.message()));
    QCOMPARE(app.find<QComboBox>("target").currentText(), "Simulator");
  }

  static void aProgramIsRecordedThere() {
    if (!isPresent(installation::recorder())) {
      QSKIP("needs a build with CUDA");
    }
    const SshServer server;
    const ScopedVariable bundle("STREAMSCOPE_BUNDLE", server.bundle());
    RecordDriver app;
    std::ignore = server.home.with("train.sh", pretendToRun(3, app.folder) + "echo rate $RATE");
    app.find<QComboBox>("record-machine").setCurrentText(SshServer::kHost);
    app.fill("record-output", "mine.sstrace");
    app.record("RATE=5 sh train.sh");
    QVERIFY2(app.log().contains("has no Streamscope"), qPrintable(app.log()));
    app.clickButton("record-deploy");
    app.waitForEnd();
    QCOMPARE(app.status(), "Streamscope is there now.");
    app.record("RATE=5 sh train.sh");
    QVERIFY2(app.log().contains("rate 5"), qPrintable(app.log()));
    QCOMPARE(app.trace().ops.size(), 3);
    QVERIFY(isPresent(app.folder / "mine.sstrace"));
  }
};

const Registered<RemoteTest> kRemoteTest;

}  // namespace streamscope::test

#include "remote_test.moc"
