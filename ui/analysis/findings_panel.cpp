#include "ui/analysis/findings_panel.h"

#include <QBoxLayout>
#include <QHeaderView>
#include <QPushButton>

#include "core/7_session/report/text_report.h"
#include "ui/common/icons.h"
#include "ui/common/qt_text.h"
#include "ui/common/theme.h"
#include "ui/common/widgets.h"

namespace streamscope {
namespace {

QLabel* paragraph(const QString& html, const QString& name) {
  auto* label = new QLabel(html);
  label->setObjectName(name);
  label->setTextFormat(Qt::RichText);
  label->setWordWrap(true);
  label->setTextInteractionFlags(Qt::TextSelectableByMouse);
  return label;
}

QString savingCell(const Finding& finding, Nanos wall) {
  const std::string saving = savingOf(finding, wall);
  return saving.empty() ? FindingsPanel::tr("nothing") : toQt(saving);
}

}  // namespace

FindingsPanel::FindingsPanel() : list_(new QTreeWidget), advice_(scrollArea()) {
  list_->setObjectName("findings");
  list_->setAccessibleName(tr("Findings"));
  list_->setFrameShape(QFrame::NoFrame);
  list_->setRootIsDecorated(false);
  list_->setHeaderLabels({tr("Finding"), tr("A fix could save")});
  list_->header()->setStretchLastSection(false);
  list_->header()->setSectionResizeMode(0, QHeaderView::Stretch);
  list_->header()->setSectionResizeMode(1, QHeaderView::ResizeToContents);
  advice_->setBackgroundRole(QPalette::Base);
  addWidget(list_);
  addWidget(advice_);
  setSizes({350, 650});
  connect(list_, &QTreeWidget::currentItemChanged, this, [this] {
    showAdvice();
    announce();
  });
  connect(list_, &QTreeWidget::itemClicked, this, &FindingsPanel::announce);
}

void FindingsPanel::present(std::shared_ptr<const AnalysedTrace> run,
                            std::shared_ptr<const Fixes> fixes, const QString& remark) {
  // Fixes come a moment after their run, and must not move the user off a finding.
  const Finding* kept = run == run_ && !list_->selectedItems().empty() ? currentFinding() : nullptr;
  run_ = std::move(run);
  fixes_ = std::move(fixes);
  remark_ = remark;
  {
    const QSignalBlocker quiet(list_);
    fillList();
    const std::size_t row =
        kept != nullptr ? problemsListed() + (kept - run_->analysis.findings.data()) : 0;
    list_->setCurrentItem(list_->topLevelItem(static_cast<int>(row)), 0,
                          kept != nullptr ? QItemSelectionModel::Select | QItemSelectionModel::Rows
                                          : QItemSelectionModel::NoUpdate);
  }
  list_->viewport()->update();  // Qt leaves the old rows painted if the list is now empty.
  showAdvice();
}

std::size_t FindingsPanel::problemsListed() const {
  constexpr std::size_t kMostListed = 20;
  return fixes_ ? std::min(fixes_->problems.size(), kMostListed) : 0;
}

const Problem* FindingsPanel::currentProblem() const {
  const auto row = static_cast<std::size_t>(list_->currentIndex().row());
  return row < problemsListed() ? &fixes_->problems[row] : nullptr;
}

const Finding* FindingsPanel::currentFinding() const {
  const int row = list_->currentIndex().row() - static_cast<int>(problemsListed());
  return row >= 0 ? &run_->analysis.findings[row] : nullptr;
}

void FindingsPanel::fillList() {
  list_->clear();
  for (std::size_t i = 0; i < problemsListed(); ++i) {
    const QString name = asSentence(toQt(nameOf(fixes_->problems[i].kind)).replace('_', ' '));
    auto* item = new QTreeWidgetItem(list_, {name, tr("a problem")});
    item->setIcon(0, icon("problem", Theme::matching(palette()).critical));
  }
  if (!run_) {
    return;
  }
  const Nanos wall = extentOf(run_->trace).duration();
  for (const Finding& finding : run_->analysis.findings) {
    auto* item =
        new QTreeWidgetItem(list_, {toQt(titleOf(finding.kind)), savingCell(finding, wall)});
    if (!finding.matters(wall)) {
      item->setForeground(0, palette().placeholderText());
      item->setForeground(1, palette().placeholderText());
    }
  }
}

void FindingsPanel::showAdvice() {
  const Problem* problem = currentProblem();
  const Finding* finding = currentFinding();
  QString html = faint(run_ ? tr("No findings.") : tr("What a run loses time to is listed here."));
  if (problem != nullptr || finding != nullptr) {
    html =
        QStringLiteral("%1<p>%2</p>")
            .arg(asHtml(problem != nullptr ? problem->message : messageOf(*finding, run_->trace)),
                 asHtml(problem != nullptr ? problem->fix : adviceFor(finding->kind)));
  }
  auto* page = new QWidget;
  auto* layout = new QVBoxLayout(page);
  layout->addWidget(paragraph(html, "advice"));
  for (const Fix& fix : fixes_ ? std::span(fixes_->offered) : std::span<const Fix>()) {
    if (fix.finding ? finding != nullptr && finding->kind == fix.finding
                    : problem == &fixes_->problems[fix.problem]) {
      layout->addWidget(offerOf(fix));
    }
  }
  if (finding != nullptr && run_->trace.isOfProgram()) {
    if (finding->kind == FindingKind::PageFaults) {
      layout->addWidget(paragraph(faint(tr("A scenario made of the trace cannot repeat page "
                                           "faults, so try this fix in the program.")),
                                  "no-replica"));
    } else {
      layout->addWidget(offerOfReplica(), 0, Qt::AlignLeft);
    }
  }
  layout->addWidget(paragraph(faint(remark_.toHtmlEscaped()), "remark"));
  layout->addStretch();
  replaceContent(*advice_, page);
}

QWidget* FindingsPanel::offerOf(const Fix& fix) {
  auto* button = new QPushButton(tr("Apply"));
  button->setObjectName("apply");
  button->setToolTip(tr("Edit the scenario. Undo takes it back."));
  connect(button, &QPushButton::clicked, this,
          [this, fix = std::shared_ptr<const Fix>(fixes_, &fix)] { emit fixChosen(*fix); });
  auto* offer = new QWidget;
  auto* layout = new QHBoxLayout(offer);
  layout->setContentsMargins({});
  layout->addWidget(button);
  layout->addWidget(paragraph(QStringLiteral("<b>%1</b><br>%2")
                                  .arg(asHtml(fix.title), asHtml(describePrediction(*fixes_, fix))),
                              "fix"),
                    1);
  return offer;
}

QWidget* FindingsPanel::offerOfReplica() {
  auto* button = new QPushButton(tr("Try the Fix in a Scenario"));
  button->setObjectName("try-fix");
  button->setToolTip(
      tr("Make a scenario of this finding's cases, or of what you have measured or zoomed to, and "
         "simulate edits of it"));
  connect(button, &QPushButton::clicked, this,
          [this, finding = std::shared_ptr<const Finding>(run_, currentFinding())] {
            emit replicaRequested(finding);
          });
  return button;
}

void FindingsPanel::announce() {
  if (const Problem* problem = currentProblem()) {
    emit problemChosen(*problem);
  } else if (const Finding* finding = currentFinding()) {
    emit findingChosen(*finding);
  }
}

}  // namespace streamscope
