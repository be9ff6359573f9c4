#include "ui/window/file_commands.h"

#include <QFileDialog>
#include <QMessageBox>

#include "ui/icons.h"
#include "ui/qt_text.h"
#include "ui/timeline/picture.h"
#include "ui/window/pending_input.h"

namespace streamscope {
namespace {

namespace fs = std::filesystem;

QAction* makeAction(QObject* parent, const QString& name, const QString& text,
                    QKeySequence::StandardKey key) {
  auto* action = new QAction(text, parent);
  action->setObjectName(name);
  action->setShortcut(key);
  return action;
}

}  // namespace

FileCommands::FileCommands(Workspace& workspace, const TimelineView& timeline, QWidget& window)
    : QObject(&window),
      create(makeAction(this, "new", tr("&New"), QKeySequence::New)),
      open(makeAction(this, "open", tr("&Open…"), QKeySequence::Open)),
      save(makeAction(this, "save", tr("&Save"), QKeySequence::Save)),
      saveAs(makeAction(this, "saveAs", tr("Save &As…"), QKeySequence::SaveAs)),
      lessons(new QMenu(tr("&Lessons"), &window)),
      exports(new QMenu(tr("&Export"), &window)),
      workspace_(workspace),
      timeline_(timeline),
      window_(window) {
  create->setIcon(icon("add"));
  open->setIcon(icon("open"));
  open->setIconText(tr("Open"));
  save->setIcon(icon("save"));
  connect(create, &QAction::triggered, this, [this] {
    if (mayDiscard()) {
      workspace_.startNew();
    }
  });
  connect(open, &QAction::triggered, this, &FileCommands::askAndOpen);
  connect(save, &QAction::triggered, this, [this] { saveTo(workspace_.document().file()); });
  connect(saveAs, &QAction::triggered, this, [this] { saveTo({}); });

  const auto addExport = [this](ExportFormat format, const QString& description) {
    exports
        ->addAction(description + "…", this,
                    [this, format, description] { askAndExport(format, description); })
        ->setObjectName("export-" + toQt(nameOf(format)));
  };
  addExport(ExportFormat::Png, tr("This view as PNG"));
  addExport(ExportFormat::Svg, tr("This view as SVG"));
  addExport(ExportFormat::Pdf, tr("This view as PDF"));
  exports->addSeparator();
  addExport(ExportFormat::Json, tr("The trace as JSON, for Perfetto"));
  addExport(ExportFormat::Csv, tr("The operations as CSV"));
  addExport(ExportFormat::Sstrace, tr("The trace as a Streamscope file"));
  exports->addSeparator();
  exports
      ->addAction(
          tr("The scenario as a CUDA program…"), this,
          [this] {
            finishPendingInput();
            if (const fs::path file = askWhereToWrite(tr("Export"), tr("CUDA source (*.cu)"), "cu");
                !file.empty()) {
              workspace_.exportSource(file);
            }
          })
      ->setObjectName("export-cu");
  connect(lessons, &QMenu::aboutToShow, this, &FileCommands::listLessonsInMenu);

  connect(&workspace, &Workspace::timelineChanged, this, &FileCommands::refresh);
  connect(&workspace.job(), &BackgroundJob::busyChanged, this, &FileCommands::refresh);
}

void FileCommands::refresh() {
  const bool idle = !workspace_.job().isBusy();
  create->setEnabled(idle);
  open->setEnabled(idle);
  lessons->menuAction()->setEnabled(idle);
  exports->menuAction()->setEnabled(idle);
  for (QAction* action : exports->actions()) {
    action->setEnabled(workspace_.timeline() != nullptr || action->objectName() == "export-cu");
  }
}

void FileCommands::listLessonsInMenu() {
  lessons->clear();
  try {
    for (const Lesson& lesson : listLessons()) {
      lessons->addAction(toQt(lesson.title), this, [this, lesson] {
        if (mayDiscard()) {
          workspace_.openLesson(lesson);
        }
      });
    }
  } catch (const Error& error) {
    emit workspace_.failed(toQt(error.what()));
  }
}

bool FileCommands::mayDiscard() {
  finishPendingInput();
  if (!workspace_.document().isUnsaved()) {
    return true;
  }
  const auto answer = QMessageBox::warning(
      &window_, tr("Unsaved changes"), tr("Save the changes to this scenario?"),
      QMessageBox::Save | QMessageBox::Discard | QMessageBox::Cancel, QMessageBox::Save);
  return answer == QMessageBox::Save ? saveTo(workspace_.document().file())
                                     : answer == QMessageBox::Discard;
}

fs::path FileCommands::askWhereToWrite(const QString& title, const QString& filter,
                                       const QString& suffix) {
  const Document& document = workspace_.document();
  QFileDialog dialog(&window_, title, toQt(document.file().parent_path().native()), filter);
  dialog.setAcceptMode(QFileDialog::AcceptSave);
  dialog.setDefaultSuffix(suffix);
  dialog.selectFile(toQt(fs::path(document.name()).stem().native()) + '.' + suffix);
  return dialog.exec() == QDialog::Accepted ? dialog.selectedFiles().value(0).toStdString() : "";
}

/// With no file, asks for one.
bool FileCommands::saveTo(fs::path file) {
  finishPendingInput();
  if (!file.empty() && workspace_.document().fileHasChanged()) {
    const auto answer = QMessageBox::warning(
        &window_, tr("The file has changed"),
        tr("Another program has changed the file since it was opened here. Replace it? No saves "
           "under another name."),
        QMessageBox::Yes | QMessageBox::No | QMessageBox::Cancel, QMessageBox::No);
    if (answer == QMessageBox::Cancel) {
      return false;
    }
    file = answer == QMessageBox::Yes ? file : fs::path();
  }
  if (file.empty()) {
    file = askWhereToWrite(tr("Save the scenario"), tr("Scenarios (*.yaml *.yml)"), "yaml");
  }
  return !file.empty() && workspace_.save(file);
}

void FileCommands::askAndOpen() {
  if (!mayDiscard()) {
    return;
  }
  const QString file = QFileDialog::getOpenFileName(
      &window_, tr("Open"), toQt(workspace_.document().file().parent_path().native()),
      tr("Scenarios and traces (*.yaml *.yml *.sstrace *.json);;All files (*)"));
  if (!file.isEmpty()) {
    workspace_.open(file.toStdString());
  }
}

void FileCommands::askAndExport(ExportFormat format, const QString& description) {
  const QString suffix = toQt(nameOf(format));
  const fs::path path = askWhereToWrite(description, "*." + suffix, suffix);
  if (path.empty()) {
    return;
  }
  try {
    if (!isPicture(exportFormatOf(path))) {
      workspace_.exportData(path);
      return;
    }
    const Scene& scene = timeline_.scene();
    exportPicture(scene.model,
                  {.theme = scene.theme,
                   .range = scene.viewport.range(),
                   .measured = scene.measured,
                   .view = scene.options},
                  path);
    emit workspace_.wrote(toQt(path.native()));
  } catch (const Error& error) {
    emit workspace_.failed(toQt(error.what()));
  }
}

}  // namespace streamscope
