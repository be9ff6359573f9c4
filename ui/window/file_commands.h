#pragma once

#include <QAction>
#include <QMenu>
#include <QWidget>

#include "core/formats/export.h"
#include "ui/timeline/timeline_view.h"
#include "ui/window/workspace.h"

namespace streamscope {

/// New, open, save, the lessons and the exports, with their dialogs.
class FileCommands : public QObject {
  Q_OBJECT

 public:
  FileCommands(Workspace& workspace, const TimelineView& timeline, QWidget& window);

  /// Offers to save unsaved work. False if the user would rather keep it open.
  bool mayDiscard();

  QAction* const create;
  QAction* const open;
  QAction* const save;
  QAction* const saveAs;
  QMenu* const lessons;
  QMenu* const exports;

 private:
  bool saveTo(std::filesystem::path file);
  void askAndOpen();
  void askAndExport(ExportFormat format, const QString& description);
  std::filesystem::path askWhereToWrite(const QString& title, const QString& filter,
                                        const QString& suffix);
  void listLessonsInMenu();
  void refresh();

  Workspace& workspace_;
  const TimelineView& timeline_;
  QWidget& window_;
};

}  // namespace streamscope
