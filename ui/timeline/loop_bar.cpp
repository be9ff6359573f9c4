#include "ui/timeline/loop_bar.h"

#include "ui/common/qt_text.h"
#include "ui/common/widgets.h"

namespace streamscope {

LoopBar::LoopBar(TimelineView& timeline)
    : timeline_(timeline), verdict_(plainLabel({})), strip_(new IterationStrip) {
  verdict_->setObjectName("verdict");
  verdict_->setFont(timelineFont(14, QFont::DemiBold));
  verdict_->setContentsMargins(Layout::kMargin, 10, Layout::kMargin, 6);
  verdict_->setTextInteractionFlags(Qt::TextSelectableByMouse);
  setBackgroundRole(QPalette::Base);
  setAutoFillBackground(true);
  fillColumn(this, {verdict_, strip_}, nullptr);

  addCommand("typical-iteration", tr("&Typical"), Qt::CTRL | Qt::Key_T,
             [this] { timeline_.showTypical(); });
  addCommand("slowest-iteration", tr("&Slowest"), Qt::CTRL | Qt::SHIFT | Qt::Key_T,
             [this] { timeline_.showIteration(loop().slowest()); });
  addCommand("previous-iteration", tr("&Previous"), Qt::CTRL | Qt::Key_Left, [this] { step(-1); });
  addCommand("next-iteration", tr("&Next"), Qt::CTRL | Qt::Key_Right, [this] { step(1); });

  connect(strip_, &IterationStrip::chosen, &timeline, &TimelineView::showIteration);
  connect(strip_, &IterationStrip::measured, &timeline, &TimelineView::measure);
  connect(strip_, &IterationStrip::stepped, this, &LoopBar::step);
  connect(&timeline, &TimelineView::viewChanged, this, &LoopBar::follow);
  follow();
}

void LoopBar::addCommand(const QString& name, const QString& title, QKeyCombination keys,
                         const std::function<void()>& act) {
  auto* command = new QAction(title, this);
  command->setObjectName(name);
  command->setShortcut(keys);
  connect(command, &QAction::triggered, this, act);
  commands_ << command;
}

void LoopBar::follow() {
  const Scene& scene = timeline_.scene();
  const bool hasLoop = scene.model && scene.model->loop();
  verdict_->setText(hasLoop ? oneLine(scene.model->loop()->verdict) : QString());
  strip_->present(hasLoop ? scene.model->run() : nullptr, scene.viewport.range(),
                  scene.layout.plotArea().left());
  for (QAction* command : commands_) {
    command->setEnabled(hasLoop);
  }
  setVisible(hasLoop);
}

void LoopBar::step(int direction) {
  if (const auto next = iterationBeside(loop(), timeline_.scene().viewport.range(), direction)) {
    timeline_.showIteration(*next);
  }
}

}  // namespace streamscope
