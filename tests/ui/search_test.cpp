#include <QLabel>
#include <QLineEdit>

#include "core/3_trace/files/sstrace.h"
#include "tests/support/support.h"
#include "tests/support/trace_builder.h"
#include "tests/ui/window_tests.h"
#include "tests/window_driver/window_driver.h"
#include "ui/common/qt_text.h"

namespace streamscope::test {
namespace {

/// Shows a program's trace, in which 'gemm' is on two streams out of three.
struct Opened : WindowDriver {
  Opened() : WindowDriver(Start::Welcome) {
    TraceBuilder builder;
    builder.trace.processes.add({.name = builder.trace.strings.intern("train")});
    const StreamId forward = builder.stream("forward");
    const StreamId backward = builder.stream("backward");
    builder.op(forward, "gemm_a", {0, kMillisecond});
    builder.op(backward, "gemm_b", {kMillisecond, 2 * kMillisecond});
    builder.op(forward, "relu", {2 * kMillisecond, 3 * kMillisecond});
    builder.op(forward, "gemm_c", {3 * kMillisecond, 4 * kMillisecond});
    builder.op(builder.stream("side"), "reduce", {4 * kMillisecond, 5 * kMillisecond});
    saveTrace(builder.trace, folder / "train.sstrace");
    open(folder / "train.sstrace");
  }

  [[nodiscard]] const Scene& scene() const { return timeline().scene(); }
  /// Empty while it is hidden.
  [[nodiscard]] QString count() const {
    for (const QLabel* label : window.findChildren<QLabel*>("match-count")) {
      if (label->isVisible()) {
        return label->text();
      }
    }
    return {};
  }
  void search(const QString& words) const {
    auto& field = find<QLineEdit>("search");
    field.setFocus();
    field.setText(words);
  }
  /// The labels of the operations that are drawn, sorted.
  [[nodiscard]] QString drawn() const {
    QStringList labels;
    for (const DrawList::Bar& bar : scene().drawList.bars) {
      if (bar.item.kind == ItemKind::Op) {
        labels << toQt(scene().model->labelOf(bar.item));
      }
    }
    labels.sort();
    return labels.join(' ');
  }
  [[nodiscard]] bool hides(std::string_view lane) const {
    const std::vector<Lane>& lanes = scene().model->lanes();
    return scene().layout.isHidden(positionOf(lanes, lane, &Lane::name));
  }
  void clickHeading(std::string_view title) const {
    const std::size_t group = positionOf(scene().model->groups(), title, &LaneGroup::title);
    QTest::mouseClick(timeline().viewport(), Qt::LeftButton, {},
                      scene().layout.headingRect(group).center().toPoint());
  }

  template <class T>
  static std::size_t positionOf(const std::vector<T>& all, std::string_view name,
                                std::string T::*member) {
    const auto found = std::ranges::find(all, name, member);
    if (found == all.end()) {
      throw std::runtime_error("nothing is called " + std::string(name));
    }
    return static_cast<std::size_t>(found - all.begin());
  }

  Folder folder;
};

constexpr const char* kEverything = "gemm_a gemm_b gemm_c reduce relu";

}  // namespace

class SearchTest : public QObject {
  Q_OBJECT

 private slots:
  static void countsWhatHasEveryWordInItsNameOrItsLanes() {
    const Opened app;
    QCOMPARE(app.count(), "");
    app.search("GEMM");
    QTRY_COMPARE(app.count(), "3 matches");
    QCOMPARE(app.drawn(), kEverything);
    app.search("backward gemm");
    QTRY_COMPARE(app.count(), "1 match");
    app.search("side gemm");
    QTRY_COMPARE(app.count(), "0 matches");
  }

  static void returnGoesRoundTheMatchesInOrderOfTime() {
    Opened app;
    app.timeline().setFocus();
    app.key(Qt::Key_Slash);
    QVERIFY(app.find<QLineEdit>("search").hasFocus());
    app.type("search", "gemm");
    QTRY_COMPARE(app.selectedLabel(), "gemm_a");
    for (const char* next : {"gemm_b", "gemm_c", "gemm_a"}) {
      app.key(Qt::Key_Return);
      QCOMPARE(app.selectedLabel(), next);
    }
    app.key(Qt::ShiftModifier | Qt::Key_Return);
    QCOMPARE(app.selectedLabel(), "gemm_c");
  }

  static void onlyMatchesHidesTheRestUntilEscape() {
    Opened app;
    app.search("gemm");
    QTRY_COMPARE(app.count(), "3 matches");
    app.clickButton("only-matches");
    QCOMPARE(app.drawn(), "gemm_a gemm_b gemm_c");
    QVERIFY(app.hides("side") && !app.hides("forward"));
    app.click("gemm_c");
    QCOMPARE(app.selectedLabel(), "gemm_c");

    app.find<QLineEdit>("search").setFocus();
    app.key(Qt::Key_Escape);
    QCOMPARE(app.count(), "");
    QCOMPARE(app.drawn(), kEverything);
    QVERIFY(app.timeline().hasFocus());
  }

  static void aClickOnAHeadingFoldsItsLanesAndAnotherUnfoldsThem() {
    const Opened app;
    app.clickHeading("GPU 0");
    QCOMPARE(app.drawn(), "");
    QVERIFY(app.hides("forward") && !app.hides("main thread"));
    app.clickHeading("GPU 0");
    QCOMPARE(app.drawn(), kEverything);
  }
};

const Registered<SearchTest> kSearchTest;

}  // namespace streamscope::test

#include "search_test.moc"
