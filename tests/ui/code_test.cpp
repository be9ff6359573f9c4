#include <QScrollBar>
#include <QTextBlock>

#include "tests/support/support.h"
#include "tests/ui/window_tests.h"
#include "tests/window_driver/window_driver.h"
#include "ui/code/typed_text.h"
#include "ui/common/qt_text.h"

namespace streamscope::test {
namespace {

constexpr std::string_view kTwoKernels = R"(streams: {A: {}}   # Odd   spacing.
steps:
  - kernel: {name: first, stream: A, duration: 1ms}
  - kernel:
      name: second
      duration: 2ms
)";

std::string longText() {
  std::string text(kTwoKernels);
  while (text.size() <= kLongText) {
    text += "  - kernel: {name: one_of_many_with_a_long_name, stream: A, duration: 10us}\n";
  }
  return text;
}

struct WithCode : WindowDriver {
  explicit WithCode(const QString& page, std::string_view text = kTwoKernels)
      : file(folder.with("s.yaml", text)) {
    open(file);
    openPage(page);
  }

  static QString markedIn(const CodeView& view) {
    QStringList lines;
    for (const CodeView::Lines& marked : view.markedLines()) {
      lines << view.text().split('\n').mid(marked.first, marked.last - marked.first + 1);
    }
    return lines.join('\n');
  }
  /// Leaves the cursor just after it.
  void clickAfter(CodeView& view, const QString& text) {
    QTextCursor cursor = view.document()->find(text);
    cursor.clearSelection();
    view.verticalScrollBar()->setValue(cursor.blockNumber());
    QTest::mouseClick(view.viewport(), Qt::LeftButton, {}, view.cursorRect(cursor).center());
    waitUntilIdle();
  }

  Folder folder;
  std::string file;
};

}  // namespace

class CodeTest : public QObject {
  Q_OBJECT

 private slots:
  static void theYamlAndTheSelectionFollowEachOther() {
    WithCode ui("YAML");
    auto& yaml = ui.find<CodeView>("yaml");
    ui.click("second");
    QCOMPARE(WithCode::markedIn(yaml), "  - kernel:\n      name: second\n      duration: 2ms");
    ui.clickAfter(yaml, "first");
    QCOMPARE(ui.selectedLabel(), "first");
    QVERIFY(!yaml.textCursor().block().layout()->formats().empty());
  }

  static void typedYamlIsSimulatedAndSavedToTheLetter() {
    WithCode ui("YAML");
    auto& yaml = ui.find<CodeView>("yaml");
    ui.clickAfter(yaml, "duration: 2");
    QTest::keyClicks(&yaml, "5");
    ui.waitUntilIdle();
    QVERIFY(op(ui.trace(), "second").end > 25 * kMillisecond);
    ui.press("save");
    QCOMPARE(toQt(contentsOf(ui.file)), toQt(kTwoKernels).replace("2ms", "25ms"));
  }

  static void aLongTextIsReadBehindTheKeys() {
    WithCode ui("YAML", longText());
    auto& yaml = ui.find<CodeView>("yaml");
    const Document& document = ui.window.workspace().document;
    ui.clickAfter(yaml, "duration: 2");
    QTRY_COMPARE(ui.selectedLabel(), "second");
    QTest::keyClick(&yaml, '5');
    QCOMPARE(document.text(), longText());
    QTest::keyClicks(&yaml, "67");
    QTRY_COMPARE(toQt(document.text()), toQt(longText()).replace("2ms", "2567ms"));
    QCOMPARE(yaml.text(), toQt(document.text()));
    QTRY_VERIFY(op(ui.trace(), "second").end > 2567 * kMillisecond);
    QTRY_VERIFY(WithCode::markedIn(yaml).endsWith("duration: 2567ms"));
    ui.key(Qt::CTRL | Qt::Key_Z);
    QCOMPARE(yaml.text(), toQt(longText()));
  }

  static void theLastKeyInALongTextIsNeverLost() {
    WithCode ui("YAML", longText());
    auto& yaml = ui.find<CodeView>("yaml");
    ui.clickAfter(yaml, "duration: 2");
    QTest::keyClick(&yaml, '5');
    QTest::keyClick(&yaml, Qt::Key_S, Qt::ControlModifier);
    QCOMPARE(toQt(contentsOf(ui.file)), toQt(longText()).replace("2ms", "25ms"));

    QTest::keyClick(&yaml, '6');
    QVERIFY(!WindowDriver::answerQuestion("Cancel", [&] { ui.window.close(); }).isEmpty());

    ui.clickAfter(yaml, "duration: 256");
    QTest::keyClick(&yaml, '7');
    QTest::mouseClick(ui.list().viewport(), Qt::LeftButton);
    QCOMPARE(toQt(ui.window.workspace().document.text()),
             toQt(longText()).replace("2ms", "2567ms"));
  }

  static void aMistakeInTheYamlLosesNothing() {
    WithCode ui("YAML");
    auto& yaml = ui.find<CodeView>("yaml");
    ui.clickAfter(yaml, "name: first");
    QTest::keyClicks(&yaml, ", colour: red");
    ui.waitUntilIdle();
    QVERIFY(ui.find<Banner>("yaml-error").text().startsWith("Line 3: "));
    QVERIFY(yaml.text().contains("colour: red"));
    QCOMPARE(ui.trace().ops.size(), 2);
    QVERIFY(!ui.list().isEnabled());  // A form's edit would write over the text.

    ui.key(Qt::CTRL | Qt::Key_Z);
    QCOMPARE(yaml.text(), toQt(kTwoKernels));
    QVERIFY(ui.list().isEnabled());
    ui.key(Qt::CTRL | Qt::Key_Y);
    QVERIFY(yaml.text().contains("colour: red"));
  }

  static void theCudaCodeFollowsTheEditsAndTheSelection() {
    WithCode ui("CUDA Code");
    auto& cuda = ui.find<CodeView>("cuda");
    ui.click("second");
    QTRY_VERIFY(WithCode::markedIn(cuda).contains("second<<<"));
    ui.type("blocks", "77");
    QTRY_VERIFY(WithCode::markedIn(cuda).contains("second<<<77"));
    ui.waitUntilIdle();
    ui.clickAfter(cuda, "first<<<");
    QCOMPARE(ui.selectedLabel(), "first");
  }
};

const Registered<CodeTest> kCodeTest;

}  // namespace streamscope::test

#include "code_test.moc"
