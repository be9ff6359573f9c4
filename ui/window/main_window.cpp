#include "ui/window/main_window.h"

#include <QCloseEvent>
#include <QDockWidget>
#include <QMenuBar>
#include <QMessageBox>
#include <QScreen>
#include <QSplitter>
#include <QToolButton>
#include <QVBoxLayout>

#include "core/base/installation.h"
#include "ui/icons.h"
#include "ui/qt_text.h"
#include "ui/timeline/describe.h"
#include "ui/window/run_bar.h"
#include "ui/window/status_bar.h"

namespace streamscope {
namespace {

void addMenuButton(QToolBar& bar, QMenu& menu, const QString& iconName) {
  menu.setIcon(icon(iconName));
  auto* button = new QToolButton;
  button->setDefaultAction(menu.menuAction());
  button->setPopupMode(QToolButton::InstantPopup);
  button->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
  bar.addWidget(button);
}

}  // namespace

MainWindow::MainWindow()
    : composer_(new Composer(workspace_.document())),
      timeline_(new TimelineView),
      banner_(new Banner),
      about_(new AboutPanel),
      details_(new TextPanel),
      files_(new FileCommands(workspace_, *timeline_, *this)),
      analysis_(new AnalysisPanels(workspace_, *timeline_, *this)) {
  setWindowIcon(icon("streamscope"));
  constexpr QSize kWindowFrame(8, 48);
  resize(QSize(1500, 880).boundedTo(screen()->availableSize() - kWindowFrame));
  arrangePanels();
  addCommands();
  setStatusBar(new StatusBar(workspace_));

  connect(&workspace_, &Workspace::noticed, this,
          [this](const QString& text) { banner_->say(Banner::Tone::Notice, asSentence(text)); });
  connect(&workspace_, &Workspace::failed, this,
          [this](const QString& text) { banner_->say(Banner::Tone::Problem, asSentence(text)); });
  connect(&workspace_, &Workspace::offered, banner_, &Banner::offer);
  connect(&workspace_.document(), &Document::changed, this, &MainWindow::followDocument);
  connect(&workspace_, &Workspace::timelineChanged, this, [this] {
    timeline_->setModel(workspace_.timeline());
    followStepSelection(composer_->steps().current());
    followDocument();
  });
  connect(timeline_, &TimelineView::itemChosen, this, &MainWindow::followTimelineSelection);
  connect(&composer_->steps(), &StepsPage::stepChosen, this, &MainWindow::followStepSelection);
  for (TimelineView* timeline : {timeline_, analysis_->otherTimeline}) {
    connect(timeline, &TimelineView::itemChosen, this,
            [this, timeline] { showDetails(*timeline); });
    connect(timeline, &TimelineView::measured, this, [this, timeline] { showDetails(*timeline); });
  }
  connect(analysis_->compare, &CompareCommands::changed, this, [this] { showDetails(*timeline_); });
  connect(analysis_->why, &WhyPanel::followed, this,
          [this](const std::optional<Item>& item) { detailed_->goTo(item); });
  connect(analysis_, &AnalysisPanels::stepChosen, this, [this](StepId step) {
    composer_->showStep(step);
    followStepSelection(step);
  });
  workspace_.startNew();
}

/// The widgets use the workspace, so they must go before it does.
MainWindow::~MainWindow() {
  workspace_.disconnect();
  workspace_.document().disconnect();
  delete composer_;
  delete analysis_;
}

void MainWindow::arrangePanels() {
  banner_->setObjectName("banner");
  details_->setObjectName("details");
  auto* centre = new QWidget;
  auto* layout = new QVBoxLayout(centre);
  layout->setContentsMargins({});
  layout->setSpacing(0);
  layout->addWidget(banner_);
  auto* timelines = new QSplitter(Qt::Vertical);
  timelines->setChildrenCollapsible(false);
  timelines->addWidget(analysis_->otherTimeline);
  timelines->addWidget(timeline_);
  layout->addWidget(timelines, 1);
  setCentralWidget(centre);

  const auto dock = [this](const QString& title, QWidget* widget, Qt::DockWidgetArea area) {
    auto* panel = new QDockWidget(title);
    panel->setObjectName(title);
    panel->setFeatures(QDockWidget::DockWidgetClosable | QDockWidget::DockWidgetMovable);
    panel->setWidget(widget);
    addDockWidget(area, panel);
    return panel;
  };
  setCorner(Qt::BottomLeftCorner, Qt::LeftDockWidgetArea);
  dock(tr("Composer"), composer_, Qt::LeftDockWidgetArea);
  QDockWidget* about = dock(tr("About"), about_, Qt::BottomDockWidgetArea);
  QDockWidget* findings = dock(tr("Findings"), analysis_->findings, Qt::BottomDockWidgetArea);
  QDockWidget* operations = dock(tr("Operations"), analysis_->operations, Qt::BottomDockWidgetArea);
  QDockWidget* comparison = dock(tr("Comparison"), analysis_->comparison, Qt::BottomDockWidgetArea);
  setTabPosition(Qt::BottomDockWidgetArea, QTabWidget::North);
  for (QDockWidget* panel : {about, findings, operations, comparison}) {
    panel->setTitleBarWidget(new QWidget);  // Its tab has the title.
    if (panel != about) {
      tabifyDockWidget(about, panel);
    }
  }
  about->raise();
  QDockWidget* why = dock(tr("Why did this wait?"), analysis_->why, Qt::RightDockWidgetArea);
  dock(tr("Details"), details_, Qt::RightDockWidgetArea);
  resizeDocks({why}, {290}, Qt::Horizontal);
  resizeDocks({about}, {210}, Qt::Vertical);

  connect(analysis_, &AnalysisPanels::findingsCounted, findings, [findings](std::size_t count) {
    findings->setWindowTitle(count == 0 ? tr("Findings") : tr("Findings (%1)").arg(count));
  });
  connect(analysis_, &AnalysisPanels::comparisonShown, comparison, [comparison] {
    comparison->show();
    comparison->raise();
  });
}

void MainWindow::addCommands() {
  auto* runBar = new RunBar(workspace_);
  auto* showAll = new QAction(icon("fit"), tr("Show &All"), this);
  showAll->setShortcut(Qt::CTRL | Qt::Key_0);
  connect(showAll, &QAction::triggered, timeline_, &TimelineView::showAll);

  QToolBar* fileBar = addToolBar(tr("File"));
  fileBar->addActions({files_->create, files_->open, files_->save});
  addMenuButton(*fileBar, *files_->lessons, "lessons");
  fileBar->addSeparator();
  addToolBar(runBar);
  QToolBar* viewBar = addToolBar(tr("View"));
  viewBar->addSeparator();
  const QList<QAction*> viewCommands{showAll, analysis_->waits, analysis_->criticalPath,
                                     analysis_->engines};
  viewBar->addActions(viewCommands);
  addMenuButton(*viewBar, *analysis_->compare->menu, "compare");
  addMenuButton(*viewBar, *files_->exports, "export");
  for (QToolBar* bar : std::initializer_list<QToolBar*>{fileBar, runBar, viewBar}) {
    bar->setMovable(false);
    bar->setIconSize({16, 16});
    bar->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
  }

  for (QAction* action :
       viewCommands) {  // With their names, the bars would outgrow a small screen.
    qobject_cast<QToolButton*>(viewBar->widgetForAction(action))
        ->setToolButtonStyle(Qt::ToolButtonIconOnly);
  }

  QMenu* file = menuBar()->addMenu(tr("&File"));
  file->addActions({files_->create, files_->open, files_->lessons->menuAction(), files_->save,
                    files_->saveAs, files_->exports->menuAction()});
  file->addSeparator();
  file->addAction(tr("&Quit"), Qt::CTRL | Qt::Key_Q, this, &QWidget::close);

  QMenu* edit = menuBar()->addMenu(tr("&Edit"));
  const QUndoStack& history = workspace_.document().history();
  edit->addActions({history.createUndoAction(this), history.createRedoAction(this)});
  edit->actions().at(0)->setShortcut(QKeySequence::Undo);
  edit->actions().at(1)->setShortcuts({Qt::CTRL | Qt::SHIFT | Qt::Key_Z, Qt::CTRL | Qt::Key_Y});

  menuBar()->addMenu(tr("&Run"))->addActions(runBar->commands());

  QMenu* view = menuBar()->addMenu(tr("&View"));
  view->addActions(viewCommands);
  view->addMenu(analysis_->compare->menu);
  view->addSeparator();
  for (const QDockWidget* panel : findChildren<QDockWidget*>()) {
    view->addAction(panel->toggleViewAction());
  }

  QMenu* help = menuBar()->addMenu(tr("&Help"));
  QAction* keys = help->addAction(tr("Timeline &Keys"), Qt::Key_F1, this, [this] {
    QMessageBox::about(this, tr("Timeline keys"), TimelineView::help());
  });
  connect(timeline_, &TimelineView::helpRequested, keys, &QAction::trigger);
  help->addAction(tr("&About Streamscope"), this, [this] {
    QMessageBox::about(this, tr("About Streamscope"),
                       tr("<b>Streamscope %1</b><p>Shows what your CUDA streams really did.</p>"
                          "<p>Free software under the GNU GPL, version 3 or later, with no "
                          "warranty. Built with Qt and QCustomPlot.</p>")
                           .arg(toQt(installation::version())));
  });
}

void MainWindow::followDocument() {
  const Document& document = workspace_.document();
  setWindowTitle(toQt(document.name()) + "[*] – Streamscope");
  setWindowModified(document.isUnsaved());

  const bool stale = workspace_.isStale();
  QStringList remarks;
  if (workspace_.showsRecording()) {
    remarks << tr("a recording");
  }
  if (stale) {
    remarks << tr("before your changes");
  }
  timeline_->setRemark(remarks.join(", "));
  about_->present(document, workspace_.showsRun() && !stale);
}

void MainWindow::followTimelineSelection() {
  const Scene& scene = timeline_->scene();
  const StepId traced =
      scene.selected ? scene.model->trace().stepOf(scene.model->callOf(*scene.selected)) : StepId();
  const StepId step = workspace_.documentStep(traced);
  composer_->showStep(step);
  timeline_->highlight(workspace_.traceSteps(step));
}

void MainWindow::followStepSelection(StepId step) {
  timeline_->highlight(workspace_.traceSteps(step));
  timeline_->selectFirstHighlighted();
  showDetails(*timeline_);
}

void MainWindow::showDetails(TimelineView& timeline) {
  detailed_ = &timeline;
  const Scene& scene = timeline.scene();
  analysis_->why->present(scene.model, scene.selected);
  QStringList sheets;
  if (scene.measured) {
    sheets << describeRange(*scene.model, *scene.measured);
  }
  if (scene.selected) {
    sheets << describeItem(*scene.model, *scene.selected);
  }
  details_->setHtml(scene.model && sheets.empty() ? describeRun(*scene.model)
                                                  : sheets.join("<hr>"));
}

void MainWindow::closeEvent(QCloseEvent* event) {
  event->setAccepted(files_->mayDiscard());
}

}  // namespace streamscope
