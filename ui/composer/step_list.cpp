#include "ui/composer/step_list.h"

#include <set>

#include <QHeaderView>
#include <QScrollBar>

#include "ui/common/icons.h"
#include "ui/common/qt_text.h"
#include "ui/common/theme.h"
#include "ui/composer/list_page.h"
#include "ui/composer/step_defaults.h"
#include "ui/composer/step_look.h"

namespace streamscope {
namespace {

StepId stepOf(const QTreeWidgetItem* item) {
  return item == nullptr ? StepId() : StepId(item->data(0, Qt::UserRole).toUInt());
}

}  // namespace

/// Makes its text when it is painted, as an edit leaves most rows out of view.
class StepList::Item : public QTreeWidgetItem {
 public:
  const Step* step = nullptr;

  [[nodiscard]] QVariant data(int column, int role) const override {
    if (role != Qt::DisplayRole) {
      return QTreeWidgetItem::data(column, role);
    }
    return column == 0 ? summaryOf(*step) : stream();
  }

  /// That of a step which names none: the stream of the graph or the batch around it, if any.
  [[nodiscard]] QString impliedStream() const {
    const FieldSpec* const field = stepForm(step->kind).find("stream");
    if (field == nullptr || field->fallback.empty()) {
      return {};
    }
    for (const QTreeWidgetItem* outer = parent(); outer != nullptr; outer = outer->parent()) {
      if (QString given = dynamic_cast<const Item&>(*outer).stream(); !given.isEmpty()) {
        return given;
      }
    }
    return toQt(field->fallback);
  }

 private:
  [[nodiscard]] QString stream() const {
    const std::string& given = step->fields["stream"].text;
    return given.empty() ? impliedStream() : toQt(given);
  }
};

StepList::StepList(Document& document, StepDrag& drag)
    : document_(document), caret_(new QWidget(viewport())) {
  setHeaderLabels({tr("Step"), tr("Stream")});
  setSelectionMode(ExtendedSelection);
  setUniformRowHeights(true);
  header()->setStretchLastSection(false);
  header()->setSectionResizeMode(0, QHeaderView::Stretch);
  header()->resizeSection(1, 80);
  caret_->setAutoFillBackground(true);
  caret_->setBackgroundRole(QPalette::Text);
  caret_->hide();
  connect(&document, &Document::replaced, this, [this] { rows_.clear(); });

  drag.addSite(*this);
  drag.addSource(*viewport(), [this](const QMouseEvent& press) -> std::optional<Cargo> {
    const QTreeWidgetItem* item = itemAt(press.position().toPoint());
    if (item == nullptr) {
      return std::nullopt;
    }
    return Cargo{.steps = item->isSelected() ? selected() : std::vector{stepOf(item)}};
  });
}

void StepList::present() {
  std::vector<const Step*> steps;
  const std::shared_ptr<const Scenario> before = std::exchange(shown_, document_.snapshot());
  forEachStep(shown_->steps, [&](const Step& step) { steps.push_back(&step); });
  // Most edits leave the tree's shape alone, and then its rows are kept.
  const auto shows = [](const Row& row, const Step* step) {
    return row.step == step->id && row.inside == step->body.size();
  };
  if (rows_.empty() || !std::ranges::equal(rows_, steps, shows)) {
    rows_.clear();
    return refillList(*this, [this] { addRows(shown_->steps, *invisibleRootItem()); });
  }
  for (std::size_t i = 0; i < steps.size(); ++i) {
    rows_[i].item->step = steps[i];
  }
  viewport()->update();
}

void StepList::mark(const std::map<StepId, QString>& problems) {
  for (Row& row : rows_) {
    const auto found = problems.find(row.step);
    const QString problem = found == problems.end() ? QString() : found->second;
    if (std::exchange(row.problem, problem) != problem) {
      row.item->setIcon(0, problem.isEmpty() ? iconOf(row.kind)
                                             : icon("problem", Theme::dark().critical.darker(115)));
      row.item->setToolTip(0, problem.isEmpty() ? "" : "<p>" + problem.toHtmlEscaped() + "</p>");
      row.item->setData(0, Qt::AccessibleDescriptionRole, problem);
    }
  }
}

void StepList::addRows(const std::vector<Step>& steps, QTreeWidgetItem& parent) {
  for (const Step& step : steps) {
    auto* item = new Item;
    item->step = &step;
    item->setData(0, Qt::UserRole, step.id.value());
    item->setIcon(0, iconOf(step.kind));
    rows_.push_back({item, step.id, step.kind, step.body.size()});
    addRows(step.body, *item);
    parent.addChild(item);
  }
}

QString StepList::impliedStreamOf(StepId step) const {
  const auto row = std::ranges::find(rows_, step, &Row::step);
  return row == rows_.end() ? QString() : row->item->impliedStream();
}

std::vector<StepId> StepList::selected() const {
  std::vector<StepId> steps;
  for (const Row& row : rows_) {
    if (row.item->isSelected()) {
      steps.push_back(row.step);
    }
  }
  return steps;
}

void StepList::setSelected(const std::vector<StepId>& steps) {
  if (steps == selected()) {
    return;
  }
  const QSignalBlocker quiet(this);
  const std::set<StepId> wanted(steps.begin(), steps.end());
  QItemSelection selection;
  for (const Row& row : rows_) {
    if (wanted.contains(row.step)) {
      selection.select(indexFromItem(row.item), indexFromItem(row.item, 1));
    }
  }
  if (!selection.empty()) {
    selectionModel()->setCurrentIndex(selection.front().topLeft(), QItemSelectionModel::NoUpdate);
    scrollTo(selection.front().topLeft());
  }
  selectionModel()->select(selection, QItemSelectionModel::ClearAndSelect);
}

Place StepList::placeAt(QPoint point) {
  const Scenario& scenario = document_.scenario();
  const auto showAt = [this](int x, int y) {
    caret_->setGeometry(x, std::max(y - 1, 0), width(), 2);
  };
  const QTreeWidgetItem* item = itemAt(point);
  if (item == nullptr) {
    showAt(0, rows_.empty() ? 0 : visualItemRect(rows_.back().item).bottom() + 1);
    return {};
  }
  const QRect rect = visualRect(indexFromItem(item));
  const Step& step = *findStep(scenario, stepOf(item));
  if (point.y() < rect.center().y()) {
    showAt(rect.left(), rect.top());
    return placeBeside(scenario, step.id, Direction::Earlier);
  }
  showAt(rect.left() + (step.canHoldSteps() ? indentation() : 0), rect.bottom() + 1);
  return step.canHoldSteps() ? Place{step.id, step.body.empty() ? StepId() : step.body.front().id}
                             : placeBeside(scenario, step.id, Direction::Later);
}

std::optional<Drop> StepList::offer(const Cargo& cargo, std::optional<QPoint> point) {
  caret_->setVisible(point.has_value());
  if (!point) {
    return std::nullopt;
  }
  constexpr int kEdge = 10;
  verticalScrollBar()->setValue(verticalScrollBar()->value() -
                                static_cast<int>(point->y() < kEdge) +
                                static_cast<int>(point->y() > viewport()->height() - kEdge));
  const Place place = placeAt(*point);
  const Step* holder = findStep(document_.scenario(), place.parent);
  const QString where =
      holder == nullptr ? tr("here") : tr("here, in the %1").arg(toQt(nameOf(holder->kind)));
  if (const std::optional<StepKind> kind = cargo.fresh) {
    return Drop{tr("Add %1 %2").arg(toQt(nameOf(*kind)), where),
                [this, kind, place, neighbour = stepOf(itemAt(*point))](Scenario& scenario) {
                  Step step = newStep(*kind, findStep(scenario, neighbour), document_.vocabulary(),
                                      scenario);
                  return insertSteps(scenario, {std::move(step)}, place).front();
                }};
  }
  if (Scenario tried = document_.scenario(); !moveSteps(tried, cargo.steps, place)) {
    caret_->hide();
    return std::nullopt;
  }
  return Drop{tr("Move %1 %2").arg(nameOfSteps(document_.scenario(), cargo.steps), where),
              [place, steps = cargo.steps](Scenario& scenario) {
                moveSteps(scenario, steps, place);
                return steps.front();
              }};
}

}  // namespace streamscope
