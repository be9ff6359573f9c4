#include "ui/composer/steps_page.h"

#include <QHeaderView>
#include <QMenu>

#include "ui/composer/step_defaults.h"
#include "ui/icons.h"
#include "ui/qt_text.h"
#include "ui/theme.h"

namespace streamscope {
namespace {

/// In the colour that its work has on the timeline, where it has only one.
const QIcon& iconOf(StepKind kind) {
  const auto bar = [](Category category) { return icon("bar", Theme::light().fill(category)); };
  static const std::array<QIcon, kEnumNames<StepKind>.size()> kIcons{bar(Category::Kernel),
                                                                     icon("copy"),
                                                                     bar(Category::Memset),
                                                                     bar(Category::Callback),
                                                                     icon("record"),
                                                                     icon("wait"),
                                                                     bar(Category::Alone),
                                                                     icon("query"),
                                                                     bar(Category::HostWork),
                                                                     icon("memory"),
                                                                     icon("memory"),
                                                                     icon("memory"),
                                                                     icon("memory"),
                                                                     icon("memory"),
                                                                     icon("memory"),
                                                                     icon("flag"),
                                                                     icon("flag"),
                                                                     icon("repeat"),
                                                                     icon("timer"),
                                                                     icon("graph"),
                                                                     icon("threads"),
                                                                     icon("thread")};
  return kIcons.at(static_cast<std::size_t>(kind));
}

/// "copy  h → d", "kernel  work, 1ms".
QString summaryOf(const Step& step) {
  const auto field = [&](std::string_view name) {
    const Node& node = step.fields[name];
    return toQt(node.isScalar() ? node.text : node["buffer"].text + "[…]");
  };
  QStringList parts{field("label").isEmpty() ? field("name") : field("label"),
                    field("event"),
                    field("flag"),
                    field("buffer"),
                    field("region"),
                    field("from").isEmpty() ? field("to") : field("from") + " → " + field("to"),
                    field("duration"),
                    field("total_duration")};
  for (const std::string_view count : {"times", "launches", "rounds"}) {
    parts << (field(count).isEmpty() ? "" : "× " + field(count));
  }
  if (!field("when").isEmpty()) {
    parts << "when " + field("when");
  }
  parts.removeAll(QString());
  return toQt(nameOf(step.kind)) + "  " + parts.join(", ");
}

StepId stepOf(const QTreeWidgetItem* row) {
  return row == nullptr ? StepId() : StepId(row->data(0, Qt::UserRole).toUInt());
}

}  // namespace

StepsPage::StepsPage(Document& document)
    : ListPage({tr("Step"), tr("Stream")}), document_(document) {
  setObjectName("steps");
  list().header()->setStretchLastSection(false);
  list().header()->setSectionResizeMode(0, QHeaderView::Stretch);
  list().header()->resizeSection(1, 70);

  auto* kinds = new QMenu(this);
  kinds->setToolTipsVisible(true);
  for (std::size_t i = 0; i < kEnumNames<StepKind>.size(); ++i) {
    const auto kind = static_cast<StepKind>(i);
    kinds->addAction(iconOf(kind), toQt(nameOf(kind)), this, [this, kind] { add(kind); })
        ->setToolTip(toQt(stepForm(kind).help));
  }
  QAction* addStep = addButton("add", tr("Add step"), Qt::Key_Insert,
                               [this, kinds] { kinds->popup(list().mapToGlobal(QPoint())); });
  showText(addStep);
  needingStep_ = {
      addButton("duplicate", tr("Duplicate"), Qt::CTRL | Qt::Key_D, [this] { duplicate(); }),
      addButton("up", tr("Move up, or into or out of a group"), Qt::CTRL | Qt::Key_Up,
                [this] { move(Direction::Earlier); }),
      addButton("down", tr("Move down, or into or out of a group"), Qt::CTRL | Qt::Key_Down,
                [this] { move(Direction::Later); }),
      addButton("remove", tr("Delete"), Qt::Key_Delete, [this] { remove(); })};

  connect(&list(), &QTreeWidget::itemSelectionChanged, this, [this] {
    current_ = stepOf(list().selectedItems().value(0));
    showForm();
    emit stepChosen(current_);
  });
  connect(&document, &Document::replaced, this, [this] { current_ = {}; });
  connect(&document, &Document::changed, this, &StepsPage::refresh);
  refresh();
}

void StepsPage::setCurrent(StepId step) {
  if (std::exchange(current_, step) != step) {
    refresh();
  }
}

void StepsPage::choose(StepId step) {
  setCurrent(step);
  emit stepChosen(step);
}

void StepsPage::refresh() {
  refillList([this] { addRows(document_.scenario().steps, *list().invisibleRootItem()); });
  showForm();
}

void StepsPage::addRows(const std::vector<Step>& steps, QTreeWidgetItem& parent) {
  const std::optional<ScenarioError>& problem = document_.problem();
  for (const Step& step : steps) {
    const FieldSpec* stream = stepForm(step.kind).find("stream");
    const std::string& given = step.fields["stream"].text;
    auto* row = new QTreeWidgetItem(
        &parent,
        {summaryOf(step), toQt(given.empty() && stream != nullptr ? stream->fallback : given)});
    row->setData(0, Qt::UserRole, step.id.value());
    row->setIcon(0, iconOf(step.kind));
    if (problem && problem->place().step == step.id) {
      row->setIcon(0, icon("problem", Theme::light().fill(Category::Overhead)));
    }
    if (step.id == current_) {
      list().setCurrentItem(row);
    }
    addRows(step.body, *row);
  }
}

void StepsPage::showForm() {
  const Step* step = findStep(document_.scenario(), current_);
  for (QAction* action : needingStep_) {
    action->setEnabled(step != nullptr);
  }
  if (step == nullptr) {
    inForm_ = {};
    setForm(tr("Steps are issued by the host from top to bottom. Choose one to edit it, and to see "
               "its work on the timeline."),
            {});
    return;
  }
  if (std::exchange(inForm_, current_) != current_) {
    form_ = new FieldForm(stepForm(step->kind));
    setForm(toQt(stepForm(step->kind).help), {form_});
    connect(form_, &FieldForm::fieldEdited, this,
            [this, id = current_](std::string_view name, const Node& value) {
              document_.edit(
                  tr("Change %1").arg(toQt(name)),
                  [&](Scenario& scenario) {
                    Step& edited = *findStep(scenario, id);
                    setField(edited.fields, stepForm(edited.kind), name, value);
                  },
                  QString::number(id.value()) + toQt(name));
            });
  }
  form_->present(step->fields, document_.vocabulary());
}

void StepsPage::add(StepKind kind) {
  StepId added;
  document_.edit(tr("Add %1").arg(toQt(nameOf(kind))), [&](Scenario& scenario) {
    Step step = newStep(kind, findStep(scenario, current_), document_.vocabulary(), scenario);
    added = insertStep(scenario, std::move(step), current_, true);
  });
  choose(added);
}

void StepsPage::duplicate() {
  StepId added;
  document_.edit(tr("Duplicate step"), [&](Scenario& scenario) {
    added = insertStep(scenario, *findStep(scenario, current_), current_, false);
  });
  choose(added);
}

void StepsPage::move(Direction direction) {
  if (Scenario moved = document_.scenario(); moveStep(moved, current_, direction)) {
    document_.edit(tr("Move step"), [&](Scenario& scenario) { scenario = std::move(moved); });
  }
}

void StepsPage::remove() {
  StepId next;
  document_.edit(tr("Delete step"),
                 [&](Scenario& scenario) { next = removeStep(scenario, current_); });
  choose(next);
}

}  // namespace streamscope
