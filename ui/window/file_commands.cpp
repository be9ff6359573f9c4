#include "ui/window/file_commands.h"

#include <QFileDialog>
#include <QMessageBox>
#include <QPushButton>

#include "core/4_ingest/trace_formats.h"
#include "ui/common/icons.h"
#include "ui/common/preferences.h"
#include "ui/common/qt_text.h"
#include "ui/common/widgets.h"
#include "ui/record/record_dialog.h"

namespace streamscope {
namespace {

QAction* makeAction(QObject* parent, const QString& name, const QString& text,
                    const QKeySequence& key = {}) {
  auto* action = new QAction(text, parent);
  action->setObjectName(name);
  action->setShortcut(key);
  return action;
}

enum class Answer : std::uint8_t { Safe, Destructive, Cancel };

/// Asks before something is lost. The safe way is the default.
Answer askBeforeLoss(QWidget& window, QMessageBox::Icon icon, const QString& title,
                     const QString& text, const QString& safeLabel,
                     const QString& destructiveLabel) {
  QMessageBox box(icon, title, text, QMessageBox::Cancel, &window);
  box.setTextFormat(Qt::PlainText);
  QPushButton* safe = box.addButton(safeLabel, QMessageBox::AcceptRole);
  const QPushButton* destructive = box.addButton(destructiveLabel, QMessageBox::DestructiveRole);
  box.setDefaultButton(safe);
  box.exec();
  if (box.clickedButton() == safe) {
    return Answer::Safe;
  }
  return box.clickedButton() == destructive ? Answer::Destructive : Answer::Cancel;
}

}  // namespace

FileCommands::FileCommands(Workspace& workspace, QWidget& window)
    : QObject(&window),
      create(makeAction(this, "new", tr("&New"), QKeySequence::New)),
      open(makeAction(this, "open", tr("&Open…"), QKeySequence::Open)),
      openFolder(makeAction(this, "open-folder", tr("Open a &Folder…"))),
      record(
          makeAction(this, "record", tr("Record a &Program…"), Qt::CTRL | Qt::SHIFT | Qt::Key_R)),
      save(makeAction(this, "save", tr("&Save"), QKeySequence::Save)),
      saveAs(makeAction(this, "saveAs", tr("Save &As…"), Qt::CTRL | Qt::SHIFT | Qt::Key_S)),
      recent(new QMenu(tr("Open &Recent"), &window)),
      workspace_(workspace),
      window_(window) {
  create->setIcon(icon("add"));
  create->setToolTip(tr("Compose a new scenario"));
  open->setIcon(icon("open"));
  open->setIconText(tr("Open"));
  open->setToolTip(tr("Open a scenario or a trace…"));
  openFolder->setIcon(icon("lessons"));
  openFolder->setToolTip(tr("Open a folder of lessons, or of the traces of a job…"));
  record->setIcon(icon("capture"));
  record->setIconText(tr("Record"));
  record->setToolTip(tr("Record a CUDA program of your own…"));
  save->setIcon(icon("save"));
  connect(create, &QAction::triggered, this, [this] {
    if (mayDiscard()) {
      workspace_.opener.startNew();
    }
  });
  connect(open, &QAction::triggered, this, &FileCommands::askAndOpen);
  connect(openFolder, &QAction::triggered, this, &FileCommands::askAndOpenFolder);
  connect(record, &QAction::triggered, this, &FileCommands::askAndRecord);
  connect(save, &QAction::triggered, this, [this] { saveTo(workspace_.document.file()); });
  connect(saveAs, &QAction::triggered, this, [this] { saveTo({}); });
  connect(recent, &QMenu::aboutToShow, this, &FileCommands::listRecent);

  connect(&workspace.opener, &Opener::opened, this,
          [](const QString& file) { preferences::kRecentFiles.remember(file); });
  connect(&workspace.opener, &Opener::courseOpened, this,
          [](const Course& /*course*/, const QString& folder) {
            preferences::kRecentFiles.remember(folder);
          });
  connect(&workspace.opener, &Opener::unreadable, this,
          [this](const ScenarioSource& source, const std::filesystem::path& file) {
            emit workspace_.notices.offered(tr("Fix It Here"), [this, source, file] {
              if (mayDiscard()) {
                workspace_.opener.openText(source, file);
              }
            });
          });
  for (QAction* action : {create, open, record, recent->menuAction()}) {
    connect(&workspace.job, &BackgroundJob::busyChanged, action, &QAction::setDisabled);
  }
}

void FileCommands::listRecent() {
  recent->clear();
  for (const QString& file : preferences::kRecentFiles.get()) {
    recent->addAction(withoutMnemonic(file), this, [this, file] { openFile(file); });
  }
  recent->addSeparator();
  recent->addAction(tr("&Clear the List"), this, [] { preferences::kRecentFiles.set({}); });
}

void FileCommands::openFiles(const QStringList& files) {
  std::vector<std::string> names(files.size());
  std::ranges::transform(files, names.begin(), &QString::toStdString);
  // A course replaces no scenario.
  if (!names.empty() && ((names.size() == 1 && isFolderOfLessons(names.front())) || mayDiscard())) {
    workspace_.opener.openAll(names);
  }
}

bool FileCommands::openLesson(const Lesson& lesson) {
  const bool may = mayDiscard();
  if (may) {
    workspace_.opener.openLesson(lesson);
  }
  return may;
}

void FileCommands::openReplica(const ReplicaRequest& request) {
  if (workspace_.runs.timeline() && mayDiscard()) {
    workspace_.opener.openReplica(request);
  }
}

void FileCommands::askAndRecord() {
  if (recordDialog_ == nullptr) {
    recordDialog_ = new RecordDialog(&window_);
    connect(recordDialog_, &RecordDialog::recorded, this, &FileCommands::openFile);
  }
  recordDialog_->open();
}

bool FileCommands::mayDiscard() {
  finishPendingInput();
  if (!workspace_.document.isUnsaved()) {
    return true;
  }
  const auto answer = QMessageBox::warning(
      &window_, tr("Unsaved changes"), tr("Save the changes to this scenario?"),
      QMessageBox::Save | QMessageBox::Discard | QMessageBox::Cancel, QMessageBox::Save);
  return answer == QMessageBox::Save ? saveTo(workspace_.document.file())
                                     : answer == QMessageBox::Discard;
}

std::filesystem::path askWhereToWrite(QWidget& window, const Document& document,
                                      const QString& title, const QString& filter,
                                      const QString& suffix) {
  QFileDialog dialog(&window, title, toQt(document.file().parent_path().native()), filter);
  dialog.setAcceptMode(QFileDialog::AcceptSave);
  dialog.setDefaultSuffix(suffix);
  dialog.selectFile(toQt(std::filesystem::path(document.name()).stem().native()) + '.' + suffix);
  return dialog.exec() == QDialog::Accepted ? dialog.selectedFiles().value(0).toStdString() : "";
}

/// With no file, asks for one.
bool FileCommands::saveTo(std::filesystem::path file) {
  finishPendingInput();
  if (!workspace_.requireScenario(tr("This trace is already in its file, and has no scenario to "
                                     "save. Export writes it in other formats."))) {
    return false;
  }
  if (!file.empty() && workspace_.document.fileHasChanged()) {
    const Answer answer =
        askBeforeLoss(window_, QMessageBox::Warning, tr("The file has changed"),
                      tr("Another program has changed the file since it was opened here."),
                      tr("Save &As…"), tr("&Replace It"));
    if (answer == Answer::Cancel) {
      return false;
    }
    if (answer == Answer::Safe) {
      file.clear();
    }
  }
  if (file.empty()) {
    file = askWhereToWrite(window_, workspace_.document, tr("Save the scenario"),
                           tr("Scenarios (*.yaml *.yml)"), "yaml");
  }
  if (file.empty() || !settleDroppedComments() || !workspace_.save(file)) {
    return false;
  }
  preferences::kRecentFiles.remember(toQt(file.native()));
  return true;
}

bool FileCommands::settleDroppedComments() {
  constexpr qsizetype kMostQuoted = 8;
  Document& document = workspace_.document;
  QStringList comments;
  for (const std::string& comment : document.droppedComments()) {
    comments << '#' + oneLine(comment);
  }
  if (comments.empty()) {
    return true;
  }
  const QString quoted =
      comments.mid(0, kMostQuoted).join('\n') + (comments.size() > kMostQuoted ? "\n…" : "");
  const Answer answer = askBeforeLoss(
      window_, QMessageBox::Question, tr("Comments would be lost"),
      tr("These comments belonged to things that you have changed or deleted:\n\n%1").arg(quoted),
      tr("&Keep Them, at the End"), tr("&Drop Them"));
  if (answer == Answer::Safe) {
    document.keepDroppedComments();
  }
  return answer != Answer::Cancel;
}

void FileCommands::askAndOpen() {
  openFiles(QFileDialog::getOpenFileNames(
      &window_, tr("Open"), toQt(workspace_.document.file().parent_path().native()),
      tr("Scenarios and traces (*.yaml *.yml %1 *.nsys-rep);;All files (*)")
          .arg(toQt(traceFilePatterns()))));
}

void FileCommands::askAndOpenFolder() {
  if (const QString folder =
          QFileDialog::getExistingDirectory(&window_, tr("Open a folder of lessons or traces"));
      !folder.isEmpty()) {
    openFile(folder);
  }
}

}  // namespace streamscope
