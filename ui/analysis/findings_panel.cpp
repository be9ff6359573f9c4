#include "ui/analysis/findings_panel.h"

#include <ranges>

#include <QBoxLayout>
#include <QHeaderView>
#include <QPushButton>

#include "core/3_trace/sites.h"
#include "core/4_analysis/verdict.h"
#include "core/4_scenario/check/check.h"
#include "core/5_timeline/lookup.h"
#include "core/6_experiment/lessons/manual.h"
#include "core/7_session/report/text_report.h"
#include "ui/common/icons.h"
#include "ui/common/qt_text.h"
#include "ui/common/theme.h"
#include "ui/common/widgets.h"
#include "ui/manual/manual_window.h"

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

/// Links to the glossary.
QLabel* linksTo(const std::vector<std::string_view>& terms) {
  QStringList links;
  for (const std::string_view term : terms) {
    links << QStringLiteral("<a href='%1' style='text-decoration:none'>%1</a>").arg(toQt(term));
  }
  QLabel* label = paragraph(faint(QObject::tr("Glossary: ")) + links.join(", "), "terms");
  label->setTextInteractionFlags(Qt::LinksAccessibleByMouse | Qt::LinksAccessibleByKeyboard);
  QObject::connect(label, &QLabel::linkActivated, label,
                   [label](const QString& term) { showTerm(*label, term); });
  return label;
}

constexpr int kProblemRow = QTreeWidgetItem::UserType;
constexpr int kFindingRow = QTreeWidgetItem::UserType + 1;
constexpr int kRaceRow = QTreeWidgetItem::UserType + 2;

/// `number` counts among the rows of its type.
QTreeWidgetItem* addRow(QTreeWidget& list, int type, std::size_t number, const QStringList& cells) {
  auto* row = new QTreeWidgetItem(&list, cells, type);
  row->setData(0, Qt::UserRole, qulonglong{number});
  return row;
}

std::optional<std::size_t> currentNumber(const QTreeWidget& list, int type) {
  const QTreeWidgetItem* row = list.currentItem();
  return row != nullptr && row->type() == type
             ? std::optional<std::size_t>(row->data(0, Qt::UserRole).toULongLong())
             : std::nullopt;
}

void addHeadingRow(QTreeWidget& list, const QString& text) {
  auto* row = new QTreeWidgetItem(&list, {text});
  row->setFlags(Qt::NoItemFlags);
  row->setFirstColumnSpanned(true);
  row->setBackground(0, list.palette().alternateBase());
  row->setForeground(0, list.palette().placeholderText());
  QFont font = list.font();
  font.setWeight(QFont::DemiBold);
  row->setFont(0, font);
}

}  // namespace

FindingsPanel::FindingsPanel() : list_(new QTreeWidget), advice_(scrollArea()) {
  list_->setObjectName("findings");
  list_->setAccessibleName(tr("Findings"));
  list_->setFrameShape(QFrame::NoFrame);
  list_->setRootIsDecorated(false);
  padRows(*list_);
  list_->setHeaderLabels({tr("Finding"), tr("A fix could save")});
  list_->header()->setStretchLastSection(false);
  list_->header()->setSectionResizeMode(0, QHeaderView::Stretch);
  list_->header()->setSectionResizeMode(1, QHeaderView::ResizeToContents);
  advice_->setBackgroundRole(QPalette::Base);
  addWidget(list_);
  addWidget(advice_);
  setSizes({450, 550});
  connect(list_, &QTreeWidget::currentItemChanged, this, [this] {
    showAdvice();
    announce();
  });
  connect(list_, &QTreeWidget::itemClicked, this, &FindingsPanel::announce);
}

void FindingsPanel::present(std::shared_ptr<const AnalysedTrace> run,
                            std::shared_ptr<const Fixes> fixes, const QString& remark,
                            std::optional<TimeRange> range) {
  // Fixes come a moment after their run, and must not move the user off a finding.
  const Finding* kept = run == run_ && !list_->selectedItems().empty() ? currentFinding() : nullptr;
  run_ = std::move(run);
  fixes_ = std::move(fixes);
  remark_ = remark;
  range_ = range;
  {
    const QSignalBlocker quiet(list_);
    list_->clear();
    listProblems();
    if (QTreeWidgetItem* row = listFindings(kept)) {
      list_->setCurrentItem(row, 0, QItemSelectionModel::Select | QItemSelectionModel::Rows);
    } else {
      list_->setCurrentItem(*QTreeWidgetItemIterator(list_, QTreeWidgetItemIterator::Enabled), 0,
                            QItemSelectionModel::NoUpdate);
    }
  }
  list_->viewport()->update();  // Qt leaves the old rows painted if the list is now empty.
  showAdvice();
}

const Problem* FindingsPanel::currentProblem() const {
  const std::optional<std::size_t> number = currentNumber(*list_, kProblemRow);
  return number ? &fixes_->problems[*number] : nullptr;
}

const ReportedRace* FindingsPanel::currentRace() const {
  const std::optional<std::size_t> number = currentNumber(*list_, kRaceRow);
  return number ? &run_->analysis.races[*number] : nullptr;
}

const Finding* FindingsPanel::currentFinding() const {
  const std::optional<std::size_t> number = currentNumber(*list_, kFindingRow);
  return number ? &run_->analysis.findings[*number] : nullptr;
}

void FindingsPanel::listProblems() {
  constexpr std::size_t kMostListed = 20;
  for (std::size_t i = 0; fixes_ && i < std::min(fixes_->problems.size(), kMostListed); ++i) {
    addRow(*list_, kProblemRow, i, {toQt(titleOf(fixes_->problems[i].kind)), tr("a problem")})
        ->setIcon(0, icon("problem", Theme::matching(palette()).critical));
  }
  for (std::size_t i = 0; run_ && i < run_->analysis.races.size(); ++i) {
    addRow(*list_, kRaceRow, i, {toQt(run_->analysis.races[i].title()), tr("a problem")})
        ->setIcon(0, icon("problem", Theme::matching(palette()).critical));
  }
}

QTreeWidgetItem* FindingsPanel::listFindings(const Finding* kept) {
  QTreeWidgetItem* rowOfKept = nullptr;
  bool isInStartUp = false;
  for (std::size_t i = 0; run_ && i < run_->analysis.findings.size(); ++i) {
    const Finding& finding = run_->analysis.findings[i];
    if (range_ && !longestCaseIn(finding, *range_)) {
      continue;
    }
    if (finding.phase == Phase::StartUp && !std::exchange(isInStartUp, true)) {
      addHeadingRow(*list_, tr("At start-up and exit"));
    }
    const std::string saving = savingOf(*run_, finding);
    QTreeWidgetItem* row =
        addRow(*list_, kFindingRow, i,
               {toQt(titleOf(finding.kind)), saving.empty() ? tr("nothing") : toQt(saving)});
    if (!finding.matters()) {
      row->setForeground(0, palette().placeholderText());
      row->setForeground(1, palette().placeholderText());
    }
    rowOfKept = &finding == kept ? row : rowOfKept;
  }
  return rowOfKept;
}

void FindingsPanel::showRace(const ReportedRace& race) {
  QStringList links;
  for (const FrameId stack : {race.example.firstStack, race.example.firstNodeStack,
                              race.example.secondStack, race.example.secondNodeStack}) {
    if (const FrameId site = siteFrameOf(run_->trace, stack)) {
      links << QStringLiteral("<a href='%1' style='text-decoration:none'>%2</a>")
                   .arg(QString::number(stack.value()), asHtml(describeFrame(run_->trace, site)));
    }
  }
  QLabel* sites = paragraph(links.join("<br>"), "sites");
  sites->setTextInteractionFlags(Qt::LinksAccessibleByMouse | Qt::LinksAccessibleByKeyboard);
  connect(sites, &QLabel::linkActivated, this,
          [this](const QString& link) { emit siteChosen({FrameId(link.toUInt())}); });
  auto* button = new QPushButton(tr("Make a Scenario of the Race"));
  button->setObjectName("race-scenario");
  connect(button, &QPushButton::clicked, this,
          [this, own = std::shared_ptr<const ReportedRace>(run_, &race)] {
            emit scenarioOfRaceRequested(own);
          });
  auto* page = new QWidget;
  auto* layout = new QVBoxLayout(page);
  layout->addWidget(sites);
  layout->addWidget(paragraph(
      QStringLiteral("%1<p>%2</p>").arg(asHtml(race.message), asHtml(race.fix)), "advice"));
  layout->addWidget(button, 0, Qt::AlignLeft);
  layout->addWidget(linksTo(termsFor(ProblemKind::Race)));
  layout->addStretch();
  replaceContent(*advice_, page);
}

void FindingsPanel::showAdvice() {
  if (const ReportedRace* race = currentRace()) {
    return showRace(*race);
  }
  const Problem* problem = currentProblem();
  const Finding* finding = currentFinding();
  const QString none = range_ ? tr("No findings in the measured range.") : tr("No findings.");
  QString html = faint(run_ ? none : tr("What a run loses time to is listed here."));
  if (problem != nullptr || finding != nullptr) {
    html =
        QStringLiteral("%1<p>%2</p>")
            .arg(asHtml(problem != nullptr ? problem->message : messageOf(*finding, run_->trace)),
                 asHtml(problem != nullptr ? problem->fix : run_->adviceFor(*finding)));
  }
  auto* page = new QWidget;
  auto* layout = new QVBoxLayout(page);
  if (finding != nullptr && !finding->sites.empty()) {
    layout->addWidget(listOfSites(*finding));
  }
  layout->addWidget(paragraph(html, "advice"));
  for (const Fix& fix : fixes_ ? std::span(fixes_->offered) : std::span<const Fix>()) {
    if (fix.finding ? finding != nullptr && finding->kind == fix.finding
                    : problem == &fixes_->problems[fix.problem]) {
      layout->addWidget(offerOf(fix));
    }
  }
  // A scenario has no ranks, and so cannot repeat what is between them.
  if (finding != nullptr && run_->trace.isOfProgram() && !finding->isBetweenRanks()) {
    if (finding->kind == FindingKind::PageFaults) {
      layout->addWidget(paragraph(faint(tr("A scenario made of the trace cannot repeat page "
                                           "faults, so try this fix in the program.")),
                                  "no-replica"));
    } else {
      layout->addWidget(offerOfReplica(), 0, Qt::AlignLeft);
    }
  }
  if (problem != nullptr || finding != nullptr) {
    layout->addWidget(
        linksTo(problem != nullptr ? termsFor(problem->kind) : termsFor(finding->kind)));
  }
  layout->addWidget(paragraph(faint(remark_.toHtmlEscaped()), "remark"));
  layout->addStretch();
  replaceContent(*advice_, page);
}

QWidget* FindingsPanel::listOfSites(const Finding& finding) {
  constexpr std::size_t kMostListed = 3;
  const std::size_t listed = std::min(finding.sites.size(), kMostListed);
  QString html = "<table cellspacing=0>";
  for (std::size_t i = 0; i < listed; ++i) {
    const Site& site = finding.sites[i];
    html += QStringLiteral(
                "<tr><td align=right style='padding-right:8px'>%1</td>"
                "<td><a href='%2' style='text-decoration:none'>%3</a></td></tr>")
                .arg(toQt(shareOf(finding, site)), QString::number(i),
                     asHtml(describeSite(run_->trace, site)));
  }
  if (listed < finding.sites.size()) {
    html += "<tr><td></td><td>" + faint(tr("and %L1 more").arg(finding.sites.size() - listed)) +
            "</td></tr>";
  }
  QLabel* label = paragraph(html + "</table>", "sites");
  label->setTextInteractionFlags(Qt::LinksAccessibleByMouse | Qt::LinksAccessibleByKeyboard);
  connect(label, &QLabel::linkActivated, this,
          [this, own = std::shared_ptr<const Finding>(run_, &finding)](const QString& link) {
            emit siteChosen(own->sites.at(link.toUInt()));
          });
  return label;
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
      tr("Make a scenario of a part of the trace that shows this finding, and "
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
  } else if (const ReportedRace* race = currentRace()) {
    emit raceChosen(*race);
  }
}

}  // namespace streamscope
