#include "ui/window/run_bar.h"

#include <QLabel>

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
      variant_(new QComboBox),
      runs_(new QSpinBox),
      timeout_(new QSpinBox) {
  run_->setObjectName("run");
  run_->setShortcuts({Qt::Key_F5, Qt::CTRL | Qt::Key_R});
  run_->setToolTip(tr("Run the scenario on the GPU (F5)"));
  cancel_->setObjectName("cancel");
  cancel_->setShortcut(Qt::SHIFT | Qt::Key_F5);
  cancel_->setEnabled(false);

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
    workspace_.run(runs_->value(), timeout_->value() * kSecond);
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
