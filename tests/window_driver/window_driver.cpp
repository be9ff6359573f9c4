#include "tests/window_driver/window_driver.h"

#include <QFileDialog>
#include <QLabel>
#include <QLineEdit>
#include <QMenu>
#include <QMessageBox>
#include <QPushButton>
#include <QSettings>
#include <QTabBar>
#include <QTextBrowser>
#include <QTimer>
#include <QToolButton>
#include <QWindow>

#include "ui/common/appearance.h"
#include "ui/common/qt_text.h"
#include "ui/composer/composer.h"
#include "ui/window/export_commands.h"
#include "ui/workspace/fix_search.h"

namespace streamscope::test {
namespace {

constexpr int kPatienceMs = 120'000;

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

std::unique_ptr<MainWindow> makeWindow(WindowDriver::Start start) {
  if (start != WindowDriver::Start::Again) {
    QSettings().clear();
    applyLook(Look::Light);
  }
  return std::make_unique<MainWindow>();
}

}  // namespace

TestApplication::TestApplication(int& argc, char** argv) {
  if (qEnvironmentVariableIsEmpty("QT_QPA_PLATFORM")) {
    qputenv("QT_QPA_PLATFORM", "offscreen");
  }
  qputenv("XDG_CONFIG_HOME", home_.path().toUtf8());
  qputenv("XDG_DATA_HOME", home_.path().toUtf8());
  useBundledFonts();
  QApplication::setAttribute(Qt::AA_DontUseNativeDialogs);
  application_.emplace(argc, argv);
  applyAppearance();
}

WindowDriver::WindowDriver(Start start) : owner(makeWindow(start)) {
  window.resize(1360, 760);  // The offscreen platform's screen is smaller.
  window.show();
  require(QTest::qWaitForWindowActive(&window), "the window to appear");
  if (start != Start::Again) {
    window.findChild<QAction*>("reset-layout")->trigger();
  }
  if (start == Start::Composing) {
    clickButton("start-new");
  }
}

void WindowDriver::activate() const {
  window.windowHandle()->requestActivate();
  require(QTest::qWaitFor([this] { return QApplication::activeWindow() == &window; }),
          "the window to be active");
}

void WindowDriver::open(const std::string& name) {
  window.workspace().opener.open(name);
  waitUntilIdle();
}

void WindowDriver::clickButton(const QString& name) {
  auto& button = find<QAbstractButton>(name);
  require(button.isEnabled(), name + " to be enabled");
  QTest::mouseClick(&button, Qt::LeftButton);
  waitUntilIdle();
}

void WindowDriver::key(QKeyCombination keys) {
  activate();
  QTest::keyClick(window.windowHandle(), keys.key(), keys.keyboardModifiers());
  waitUntilIdle();
}

void WindowDriver::showLesson(const std::string& name) {
  open(name);
  clickButton("give-up");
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
      if (tabs->isVisible() && tabs->tabText(i).section(" (", 0, 0) == title) {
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
  const QList<QObject*> holders = action->associatedObjects();
  QMenu& menu = *qobject_cast<QMenu*>(
      *std::ranges::find_if(holders, [](const QObject* each) { return each->inherits("QMenu"); }));
  menu.popup({});
  clickEntry(menu, [&](const QAction* other) { return other == action; });
  activate();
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
  activate();
  for (const auto& [field, text] : fields) {
    type(field, text);
  }
}

QTreeWidget& WindowDriver::list() const {
  return find<QTreeWidget>({}, window.findChild<Composer*>());
}

QRect WindowDriver::rectOfRow(const QString& containing) const {
  const auto rows = list().findItems(containing, Qt::MatchContains | Qt::MatchRecursive);
  require(!rows.empty(), "a row with " + containing);
  list().scrollToItem(rows.front());
  return list().visualItemRect(rows.front());
}

void WindowDriver::clickRow(const QString& containing, Qt::KeyboardModifiers modifiers) const {
  QTest::mouseClick(list().viewport(), Qt::LeftButton, modifiers, rectOfRow(containing).center());
}

void WindowDriver::clickText(const QString& panel, const QString& text) {
  const auto& browser = find<QTextBrowser>(panel);
  QTextCursor cursor = browser.document()->find(text);
  require(!cursor.isNull(), text + " in " + browser.toPlainText());
  cursor.setPosition(cursor.selectionStart() + 2);
  QTest::mouseClick(browser.viewport(), Qt::LeftButton, {}, browser.cursorRect(cursor).center());
  waitUntilIdle();
}

QString WindowDriver::textOf(const QString& panel) const {
  return find<QTextBrowser>(panel).toPlainText();
}

void WindowDriver::chooseFinding(const QString& title) const {
  require(QTest::qWaitFor([this] { return window.findChild<FixSearch*>()->fixes() != nullptr; },
                          kPatienceMs),
          "the search for fixes to end");
  clickFinding(title);
}

void WindowDriver::clickFinding(const QString& title) const {
  openPage("Findings");
  const auto& findings = find<QTreeWidget>("findings");
  const QTreeWidgetItem* row = findings.findItems(title, Qt::MatchExactly).value(0);
  require(row != nullptr, "the finding " + title);
  QTest::mouseClick(findings.viewport(), Qt::LeftButton, {}, findings.visualItemRect(row).center());
}

QString WindowDriver::carry(QPoint from, QPoint to) const {
  QWindow* handle = window.windowHandle();
  QTest::mousePress(handle, Qt::LeftButton, {}, from);
  QTest::mouseMove(handle, from + QPoint(0, 2 * QApplication::startDragDistance()));
  QTest::mouseMove(handle, to);
  return find<QLabel>("drag").text();
}

void WindowDriver::drop(QPoint at) {
  QTest::mouseRelease(window.windowHandle(), Qt::LeftButton, {}, at);
  waitUntilIdle();
}

QString WindowDriver::drag(QPoint from, QPoint to) {
  QString effect = carry(from, to);
  drop(to);
  return effect;
}

QPoint WindowDriver::placeOf(const QWidget& widget, std::optional<QPoint> point) const {
  return widget.mapTo(&window, point.value_or(widget.rect().center()));
}

QPoint WindowDriver::placeOfBar(std::string_view label) const {
  return placeOf(*timeline().viewport(), rectOf(label).center());
}

QPoint WindowDriver::placeOfRow(const QString& containing, bool lower) const {
  const QRect row = rectOfRow(containing);
  return placeOf(*list().viewport(),
                 QPoint(row.center().x(), lower ? row.bottom() - 2 : row.top() + 2));
}

QPoint WindowDriver::placeInPalette(const QString& kind) const {
  return placeOf(find<QWidget>("new-" + kind));
}

void WindowDriver::run() {
  press("run");
  waitUntilIdle();
}

void WindowDriver::waitUntilIdle() {
  Workspace& workspace = window.workspace();
  require(
      QTest::qWaitFor([&] { return !workspace.job.isBusy() && !workspace.preview.isCatchingUp(); },
                      kPatienceMs),
      "the work to end");
  QCoreApplication::processEvents();
}

QString WindowDriver::answerQuestion(const QString& button, const std::function<void()>& open) {
  QString question;
  QTimer watch;
  QObject::connect(&watch, &QTimer::timeout, [&] {
    if (auto* box = qobject_cast<QMessageBox*>(QApplication::activeModalWidget())) {
      const QList<QAbstractButton*> all = box->buttons();
      const auto wanted = std::ranges::find_if(all, [&](const QAbstractButton* each) {
        return each->text().remove('&').contains(button);
      });
      question = wanted == all.end() ? "" : box->text();
      wanted == all.end() ? box->reject() : QTest::mouseClick(*wanted, Qt::LeftButton);
    }
  });
  watch.start(5);
  open();
  require(!question.isEmpty(), "a question with the answer " + button);
  return question;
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
  require(window.findChild<ExportCommands*>()->menu->menuAction()->isEnabled(),
          "Export to be enabled");
  answerFileDialog(path, [&] { choose(name); });
}

void WindowDriver::composeTwoStreams() {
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
  waitUntilIdle();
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
  return toQt(window.workspace().document.source().text);
}

}  // namespace streamscope::test
