#include "ui/window/run_bar.h"

#include <QLabel>
#include <QSpinBox>

#include "ui/common/icons.h"
#include "ui/common/preferences.h"
#include "ui/common/qt_text.h"
#include "ui/common/theme.h"
#include "ui/common/widgets.h"
#include "ui/remote/target_menu.h"

namespace streamscope {

RunBar::RunBar(Workspace& workspace, Runner& runner)
    : QToolBar(tr("Run")),
      workspace_(workspace),
      run_(addAction(icon("run", Theme::matching(palette()).accent), tr("&Run"))),
      cancel_(addAction(icon("cancel"), tr("&Cancel"))),
      live_(new QAction(tr("&Simulate Each Edit"), this)),
      release_(new QAction(tr("Release the &GPU"), this)),
      variant_(new QComboBox) {
  run_->setObjectName("run");
  run_->setShortcuts({Qt::Key_F5, Qt::CTRL | Qt::Key_R});
  run_->setToolTip(tr("Check the scenario, and run it (F5)"));
  cancel_->setObjectName("cancel");
  cancel_->setShortcut(Qt::SHIFT | Qt::Key_F5);
  cancel_->setEnabled(false);
  live_->setObjectName("live");
  live_->setCheckable(true);
  live_->setChecked(preferences::kLive.get(true));
  workspace.preview.setLive(live_->isChecked());
  release_->setObjectName("release");
  release_->setEnabled(false);

  addLabelled(tr("On"), new TargetMenu(workspace), "target");
  variant_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
  variant_->setMaximumWidth(170);
  variantControls_ = addLabelled(tr("Variant"), variant_, "variant");
  auto* runs = new QSpinBox;
  runs->setRange(1, kMostRuns);
  runs->setToolTip(tr("The timeline shows the median run"));
  addLabelled(tr("Runs"), runs, "runs");
  auto* timeout = new QSpinBox;
  timeout->setRange(1, 3600);
  timeout->setValue(kDefaultTimeout / kSecond);
  timeout->setSuffix(tr(" s"));
  timeout->setToolTip(tr("A run that takes longer is stopped"));
  addLabelled(tr("Time-out"), timeout, "timeout");

  connect(run_, &QAction::triggered, this, [&runner] {
    finishPendingInput();
    runner.run();
  });
  connect(runs, &QSpinBox::valueChanged, &runner, &Runner::setRuns);
  connect(timeout, &QSpinBox::valueChanged, this,
          [&runner](int seconds) { runner.setTimeout(seconds * kSecond); });
  connect(live_, &QAction::toggled, this, [this](bool live) {
    preferences::kLive.set(live);
    workspace_.preview.setLive(live);
  });
  connect(release_, &QAction::triggered, &runner, &Runner::releaseGpu);
  connect(&runner, &Runner::holdsGpuChanged, release_, &QAction::setEnabled);
  connect(cancel_, &QAction::triggered, &workspace.job, &BackgroundJob::cancel);
  connect(variant_, &QComboBox::textActivated, this,
          [this](const QString& name) { workspace_.document.choose({name.toStdString()}); });
  connect(&workspace.document, &Document::changed, this, &RunBar::listVariants);
  connect(&workspace.job, &BackgroundJob::busyChanged, this, [this](bool busy) {
    run_->setEnabled(!busy);
    cancel_->setEnabled(busy);
  });
}

QList<QAction*> RunBar::addLabelled(const QString& label, QWidget* input, const QString& name) {
  auto* caption = new QLabel(label);
  caption->setContentsMargins(12, 0, 5, 0);
  caption->setBuddy(input);
  input->setObjectName(name);
  input->setAccessibleName(label);
  return {addWidget(caption), addWidget(input)};
}

void RunBar::listVariants() {
  const Document& document = workspace_.document;
  QStringList names;
  for (const Node& variant : document.variants().children) {
    names << toQt(variant.key);
  }
  if (std::exchange(variants_, names) != names) {
    variant_->clear();
    variant_->addItems(names);
  }
  variant_->setCurrentText(toQt(document.choices().variant));
  for (QAction* control : variantControls_) {
    control->setVisible(variant_->count() > 0);
  }
}

}  // namespace streamscope
