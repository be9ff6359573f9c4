#include "ui/window/run_bar.h"

#include <QAbstractItemView>
#include <QLabel>

#include "core/profile/profile_file.h"
#include "ui/icons.h"
#include "ui/qt_text.h"
#include "ui/theme.h"
#include "ui/window/pending_input.h"

namespace streamscope {

RunBar::RunBar(Workspace& workspace)
    : QToolBar(tr("Run")),
      workspace_(workspace),
      run_(addAction(icon("run", Theme::matching(palette()).accent), tr("&Run"))),
      cancel_(addAction(icon("cancel"), tr("&Cancel"))),
      target_(new QComboBox),
      variant_(new QComboBox),
      runs_(new QSpinBox),
      timeout_(new QSpinBox) {
  run_->setObjectName("run");
  run_->setShortcuts({Qt::Key_F5, Qt::CTRL | Qt::Key_R});
  run_->setToolTip(tr("Check the scenario, and run it (F5)"));
  cancel_->setObjectName("cancel");
  cancel_->setShortcut(Qt::SHIFT | Qt::Key_F5);
  cancel_->setEnabled(false);

  listTargets();
  addLabelled(tr("On"), target_, "target");
  variant_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
  variantControls_ = addLabelled(tr("Variant"), variant_, "variant");
  runs_->setRange(1, kMostRuns);
  runs_->setToolTip(tr("The timeline shows the median run"));
  addLabelled(tr("Runs"), runs_, "runs");
  timeout_->setRange(1, 3600);
  timeout_->setValue(kDefaultTimeout / kSecond);
  timeout_->setSuffix(tr(" s"));
  timeout_->setToolTip(tr("A run that takes longer is stopped"));
  addLabelled(tr("Time-out"), timeout_, "timeout");

  connect(run_, &QAction::triggered, this, [this] {
    finishPendingInput();
    workspace_.run(runs_->value(), timeout_->value() * kSecond, target());
  });
  connect(cancel_, &QAction::triggered, &workspace.job(), &BackgroundJob::cancel);
  connect(variant_, &QComboBox::textActivated, this,
          [this](const QString& name) { workspace_.chooseVariant(name.toStdString()); });
  connect(&workspace.document(), &Document::replaced, this, &RunBar::listVariants);
  connect(&workspace.job(), &BackgroundJob::busyChanged, this, [this](bool busy) {
    run_->setEnabled(!busy);
    variant_->setEnabled(!busy);
    cancel_->setEnabled(busy);
  });
}

QList<QAction*> RunBar::addLabelled(const QString& label, QWidget* input, const QString& name) {
  auto* caption = new QLabel(label);
  caption->setContentsMargins(12, 0, 5, 0);
  caption->setBuddy(input);
  input->setObjectName(name);
  return {addWidget(caption), addWidget(input)};
}

/// The first items are the backends, in their order; the rest are the simulator with a profile.
void RunBar::listTargets() {
  target_->addItems({tr("Automatic"), tr("This GPU"), tr("Simulator")});
  for (const std::string& name : listProfiles()) {
    target_->addItem(tr("Simulated %1").arg(toQt(name)), toQt(name));
  }
  target_->setToolTip(
      tr("Automatic uses the GPU, unless there is none or the scenario would deadlock"));
  target_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
  target_->setMinimumContentsLength(10);
  target_->view()->setMinimumWidth(target_->view()->sizeHintForColumn(0) + 24);
}

RunTarget RunBar::target() const {
  return {static_cast<Backend>(std::min(target_->currentIndex(), static_cast<int>(Backend::Sim))),
          target_->currentData().toString().toStdString()};
}

void RunBar::listVariants() {
  const Document& document = workspace_.document();
  variant_->clear();
  for (const Node& variant : document.scenario().fields["variants"].children) {
    variant_->addItem(toQt(variant.key));
  }
  variant_->setCurrentText(toQt(document.choices().variant));
  for (QAction* control : variantControls_) {
    control->setVisible(variant_->count() > 0);
  }
}

}  // namespace streamscope
