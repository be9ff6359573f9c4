#include "tests/support/window_driver.h"

#include <QFileDialog>
#include <QLineEdit>
#include <QTabBar>
#include <QTimer>
#include <QToolButton>
#include <QWindow>

#include "ui/qt_text.h"

namespace streamscope::test {
namespace {

void require(bool condition, const QString& what) {
  if (!condition) {
    throw std::runtime_error("expected " + what.toStdString());
  }
}

void clickEntry(QMenu& menu, const std::function<bool(const QAction*)>& isWanted) {
  const QList<QAction*> entries = menu.actions();
  const auto entry = std::ranges::find_if(entries, isWanted);
  require(entry != entries.end(), "a menu entry");
  QTest::mouseClick(&menu, Qt::LeftButton, {}, menu.actionGeometry(*entry).center());
}

}  // namespace

WindowDriver::WindowDriver() {
  window.resize(1360, 760);  // The offscreen platform's screen is smaller.
  window.show();
  require(QTest::qWaitForWindowActive(&window), "the window to appear");
}

void WindowDriver::press(const QString& action) const {
  QCoreApplication::processEvents();
  for (QToolButton* button : window.findChildren<QToolButton*>()) {
    const QAction* own = button->defaultAction();
    if (button->isVisible() && own != nullptr && own->objectName() == action) {
      require(button->isEnabled(), action + " to be enabled");
      QTest::mouseClick(button, Qt::LeftButton);
      return;
    }
  }
  require(false, "a button for " + action);
}

void WindowDriver::openPage(const QString& title) const {
  QCoreApplication::processEvents();
  for (QTabBar* tabs : window.findChildren<QTabBar*>()) {
    for (int i = 0; i < tabs->count(); ++i) {
      if (tabs->isVisible() && tabs->tabText(i) == title) {
        QTest::mouseClick(tabs, Qt::LeftButton, {}, tabs->tabRect(i).center());
        require(tabs->currentIndex() == i, title + " to open");
        return;
      }
    }
  }
  require(false, "the page " + title);
}

void WindowDriver::choose(const QString& entry) {
  auto* action = window.findChild<QAction*>(entry);
  require(action != nullptr && action->isEnabled(), entry + " to be enabled");
  QMenu& menu = *qobject_cast<QMenu*>(action->parent());
  menu.popup({});
  clickEntry(menu, [&](const QAction* other) { return other == action; });
  waitUntilIdle();
}

void WindowDriver::type(const QString& field, const QString& text, const QWidget* within) const {
  find<QWidget>(field, within).setFocus();
  QWidget* input = window.focusWidget();
  QTest::keyClick(input, Qt::Key_A, Qt::ControlModifier);
  QTest::keyClick(input, Qt::Key_Backspace);
  QTest::keyClicks(input, text);
  QTest::keyClick(input, Qt::Key_Return);
}

void WindowDriver::addStep(const QString& kind,
                           const QList<std::pair<QString, QString>>& fields) const {
  press("add");
  auto* menu = qobject_cast<QMenu*>(QApplication::activePopupWidget());
  require(menu != nullptr, "the menu of steps");
  clickEntry(*menu, [&](const QAction* entry) { return entry->text() == kind; });
  // With no window manager, nothing else gives the keyboard back after a menu.
  window.windowHandle()->requestActivate();
  require(QTest::qWaitFor([this] { return window.isActiveWindow(); }), "the window to be active");
  for (const auto& [field, text] : fields) {
    type(field, text);
  }
}

QTreeWidget& WindowDriver::list() const {
  return find<QTreeWidget>({}, window.findChild<Composer*>());
}

void WindowDriver::clickRow(const QString& containing) const {
  const auto rows = list().findItems(containing, Qt::MatchContains | Qt::MatchRecursive);
  require(!rows.empty(), "a row with " + containing);
  list().scrollToItem(rows.front());
  QTest::mouseClick(list().viewport(), Qt::LeftButton, {},
                    list().visualItemRect(rows.front()).center());
}

void WindowDriver::run() {
  press("run");
  waitUntilIdle();
}

void WindowDriver::waitUntilIdle() {
  constexpr int kPatienceMs = 120'000;
  require(QTest::qWaitFor([this] { return !window.workspace().job().isBusy(); }, kPatienceMs),
          "the work to end");
}

void WindowDriver::answerFileDialog(const std::string& path, const std::function<void()>& open) {
  bool answered = false;
  QTimer watch;
  QObject::connect(&watch, &QTimer::timeout, [&] {
    QWidget* dialog = QApplication::activeModalWidget();
    if (qobject_cast<QFileDialog*>(dialog) != nullptr && !std::exchange(answered, true)) {
      auto* name = dialog->findChild<QLineEdit*>("fileNameEdit");
      name->setText(toQt(path));
      QTest::keyClick(name, Qt::Key_Return);
    } else if (dialog != nullptr) {  // "Replace it?"
      QTest::keyClick(dialog, Qt::Key_Y, Qt::AltModifier);
    }
  });
  watch.start(5);
  open();
  require(answered, "a file dialog");
}

void WindowDriver::exportAs(const std::string& path) {
  const QString name = "export-" + toQt(path).section('.', -1);
  require(window.findChild<FileCommands*>()->exports->menuAction()->isEnabled(),
          "Export to be enabled");
  answerFileDialog(path, [&] { choose(name); });
}

void WindowDriver::composeTwoStreams() const {
  openPage("More");
  type("title", "Upload on one stream, compute on another");
  openPage("Streams");
  for (const char* name : {"transfer", "compute"}) {
    press("add");
    type("name", name);
  }
  openPage("Buffers");
  for (const auto& [name, memory] : {std::pair("frame", "pinned"), std::pair("slot", "device")}) {
    press("add");
    type("name", name);
    type("memory", memory);
    type("size", "64MiB");
  }
  type("count", "4");

  openPage("Steps");
  addStep("repeat", {{"times", "4"}, {"as", "i"}});
  addStep("copy",
          {{"from", "frame"}, {"to", "slot$i"}, {"stream", "transfer"}, {"label", "upload $i"}});
  addStep("record", {{"event", "ready"}});
  addStep("wait", {{"stream", "compute"}});
  addStep("kernel", {{"name", "process $i"}, {"duration", "900us"}});
}

const Trace& WindowDriver::trace() const {
  require(timeline().scene().model != nullptr, "a timeline, but the window says: " + message());
  return timeline().scene().model->trace();
}

QRect WindowDriver::rectOf(std::string_view label) const {
  const Scene& scene = timeline().scene();
  for (const DrawList::Bar& bar : scene.drawList.bars) {
    if (scene.model->labelOf(bar.item) == label) {
      return bar.rect.toRect();
    }
  }
  throw std::runtime_error("nothing in view is labelled " + std::string(label));
}

QString WindowDriver::selectedLabel() const {
  const Scene& scene = timeline().scene();
  return scene.selected ? toQt(scene.model->labelOf(*scene.selected)) : QString();
}

void WindowDriver::click(std::string_view label) const {
  QTest::mouseClick(timeline().viewport(), Qt::LeftButton, {}, rectOf(label).center());
}

QString WindowDriver::scenarioText() {
  return toQt(window.workspace().document().source().text);
}

}  // namespace streamscope::test
