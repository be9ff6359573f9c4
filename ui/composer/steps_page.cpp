#include "ui/composer/steps_page.h"

#include <QApplication>
#include <QBoxLayout>
#include <QClipboard>
#include <QMenu>

#include "core/4_scenario/document/parse.h"
#include "core/4_scenario/document/print.h"
#include "core/4_scenario/expand/link.h"
#include "ui/common/qt_text.h"
#include "ui/common/when_shown.h"
#include "ui/common/widgets.h"
#include "ui/composer/step_defaults.h"
#include "ui/composer/step_look.h"
#include "ui/composer/step_palette.h"

namespace streamscope {

StepsPage::StepsPage(Workspace& workspace, StepDrag& drag)
    : ListPage(tr("Steps"), new StepList(workspace.document, drag), 45),
      workspace_(workspace),
      document_(workspace.document),
      steps_(dynamic_cast<StepList&>(list())) {
  setObjectName("steps");
  preferForFocus(steps_);
  auto* palette = new StepPalette(drag);
  qobject_cast<QBoxLayout*>(layout())->insertWidget(0, palette);
  connect(palette, &StepPalette::clicked, this, &StepsPage::add);
  addCommands();

  WhenShown& refresher = whenShown(*this, [this] { refresh(); });
  refresher.on(document_, &Document::changed);
  connect(&workspace.runs, &Runs::timelineChanged, this, &StepsPage::markProblems);
  connect(&steps_, &QTreeWidget::itemSelectionChanged, this, [this] { select(steps_.selected()); });
  connect(&document_, &Document::replaced, this, [this] {
    selected_.clear();
    inForm_.reset();
  });
  connect(&document_, &Document::currentChanged, this, [this, &refresher](const QObject* by) {
    if (by != this) {
      selected_.assign(1, document_.current());
      refresher.request();
    }
  });
}

void StepsPage::addCommands() {
  auto* kinds = new QMenu(this);
  kinds->setToolTipsVisible(true);
  for (std::size_t i = 0; i < kEnumNames<StepKind>.size(); ++i) {
    const auto kind = static_cast<StepKind>(i);
    kinds->addAction(iconOf(kind), toQt(nameOf(kind)), this, [this, kind] { add(kind); })
        ->setToolTip(toQt(stepForm(kind).help));
  }
  showText(addButton("add", tr("Add step"), Qt::Key_Insert,
                     [this, kinds] { kinds->popup(list().mapToGlobal(QPoint())); }));
  needingStep_ = {addButton("duplicate", tr("Duplicate"), Qt::CTRL | Qt::Key_D,
                            [this] { insertAfterSelection(tr("Duplicate"), selection()); }),
                  addButton("up", tr("Move up, or into or out of a group"), Qt::CTRL | Qt::Key_Up,
                            [this] { move(Direction::Earlier); }),
                  addButton("down", tr("Move down, or into or out of a group"),
                            Qt::CTRL | Qt::Key_Down, [this] { move(Direction::Later); }),
                  addButton("remove", tr("Delete"), Qt::Key_Delete, [this] { remove(); })};
  link_ = addButton("link", tr("Make the second of two steps wait for the first"),
                    Qt::CTRL | Qt::Key_L, [this] { link(); });
  needingStep_ << addCommand(tr("Cut"), QKeySequence::Cut, [this] {
    copy();
    remove();
  }) << addCommand(tr("Copy"), QKeySequence::Copy, [this] { copy(); });
  addCommand(tr("Paste"), QKeySequence::Paste, [this] { paste(); });
}

void StepsPage::select(std::vector<StepId> steps) {
  selected_ = std::move(steps);
  steps_.setSelected(selected_);
  showForm();
  document_.setCurrent(selected_.empty() ? StepId() : selected_.front(), this);
}

void StepsPage::markProblems() {
  std::map<StepId, QString> problems;
  if (const std::optional<ScenarioError>& mistake = document_.problem()) {
    problems[mistake->place().step] = toQt(mistake->cause());
  } else {
    for (const Problem& problem : workspace_.preview.problems()) {
      for (const Problem::Party& party : problem.parties) {
        problems.try_emplace(workspace_.runs.shown().documentStep(party.step),
                             toQt(problem.message));
      }
    }
  }
  steps_.mark(problems);
}

void StepsPage::refresh() {
  steps_.present();
  markProblems();
  steps_.setSelected(selected_);
  selected_ = steps_.selected();
  showForm();
}

void StepsPage::showForm() {
  for (QAction* action : needingStep_) {
    action->setEnabled(!selected_.empty());
  }
  link_->setEnabled(selected_.size() == 2);
  const Step* step = selected_.size() == 1 ? findStep(document_.scenario(), selected_[0]) : nullptr;
  const bool changed = std::exchange(inForm_, selected_) != selected_;
  if (step == nullptr) {
    if (changed) {
      setForm(selected_.empty()
                  ? tr("The host issues the steps from top to bottom. Drag a step from above to a "
                       "stream on the timeline, or click it. Choose one here to edit it.")
                  : tr("%1 steps are selected. Drag, copy, move or delete them together.")
                        .arg(selected_.size()),
              {});
    }
    return;
  }
  if (changed) {
    form_ = new FieldForm(stepForm(step->kind));
    setForm(toQt(stepForm(step->kind).help), {form_});
    connect(form_, &FieldForm::fieldEdited, this,
            [this, id = step->id](std::string_view name, const Node& value) {
              document_.edit(
                  tr("Change %1").arg(toQt(name)),
                  [&](Scenario& scenario) {
                    Step& edited = *findStep(scenario, id);
                    setField(edited.fields, stepForm(edited.kind), name, value);
                    if (edited.kind == StepKind::Copy && (name == "from" || name == "to")) {
                      relabelCopy(edited, scenario);
                    }
                  },
                  QString::number(id.value()) + toQt(name));
            });
  }
  Vocabulary vocabulary = document_.vocabulary();
  vocabulary.impliedStream = steps_.impliedStreamOf(step->id);
  form_->present(step->fields, vocabulary);
  const std::optional<ScenarioError>& mistake = document_.problem();
  form_->markMistake(mistake && mistake->place().step == step->id ? mistake->place().field : "");
}

void StepsPage::add(StepKind kind) {
  const StepId anchor = selected_.empty() ? StepId() : selected_.back();
  document_.editSteps(tr("Add %1").arg(toQt(nameOf(kind))), [&](Scenario& scenario) {
    Step step = newStep(kind, findStep(scenario, anchor), document_.vocabulary(), scenario);
    return insertStep(scenario, std::move(step), anchor, true);
  });
}

void StepsPage::insertAfterSelection(const QString& description, const std::vector<Step>& steps) {
  const std::vector<Step> selected = selection();
  Place place;
  if (!selected.empty()) {
    const Step& last = selected.back();
    const bool awaitsSteps =
        last.canHoldSteps() && last.body.empty() && !steps.front().canHoldSteps();
    place =
        awaitsSteps ? Place{last.id} : placeBeside(document_.scenario(), last.id, Direction::Later);
  }
  std::vector<StepId> added;
  document_.edit(description,
                 [&](Scenario& scenario) { added = insertSteps(scenario, steps, place); });
  select(added);
}

void StepsPage::move(Direction direction) {
  std::vector<Step> steps = selection();
  if (direction == Direction::Later) {
    std::ranges::reverse(steps);
  }
  Scenario moved = document_.scenario();
  if (std::ranges::all_of(steps,
                          [&](const Step& step) { return moveStep(moved, step.id, direction); })) {
    document_.edit(tr("Move"), [&](Scenario& scenario) { scenario = std::move(moved); });
  }
}

void StepsPage::link() {
  workspace_.notices.attempt([this] {
    document_.edit(tr("Add an event"), [this](Scenario& scenario) {
      linkSteps(scenario, document_.choices(), selected_[0], selected_[1]);
    });
  });
}

void StepsPage::copy() {
  QApplication::clipboard()->setText(toQt(printSteps(selection())));
}

void StepsPage::paste() {
  try {
    if (const std::vector<Step> steps = parseSteps(QApplication::clipboard()->text().toStdString());
        !steps.empty()) {
      insertAfterSelection(tr("Paste"), steps);
    }
  } catch (const ScenarioError& error) {
    emit workspace_.notices.failed(tr("The clipboard holds no steps: %1").arg(toQt(error.cause())));
  }
}

void StepsPage::remove() {
  const std::vector<Step> steps = selection();
  document_.editSteps(tr("Delete"), [&](Scenario& scenario) {
    StepId next;
    for (const Step& step : steps) {
      next = removeStep(scenario, step.id);
    }
    return next;
  });
}

}  // namespace streamscope
