#include "ui/analysis/comparison_panel.h"

#include <ranges>

#include "core/3_trace/sites.h"
#include "core/4_analysis/figures/summary.h"
#include "ui/common/qt_text.h"

namespace streamscope {
namespace {

QString changeRow(const QString& remark, std::string_view name, std::optional<Nanos> before,
                  std::optional<Nanos> after) {
  const auto cell = [](std::optional<Nanos> time) {
    return time ? asHtml(formatDuration(*time)) : "–";
  };
  return QStringLiteral("<tr><td>%1</td><td>%2</td><td style='white-space:pre'>  %3 → %4</td></tr>")
      .arg(faint(remark), asHtml(name), cell(before), cell(after));
}

QString changeTable(const QString& heading, const QString& rows) {
  return rows.isEmpty() ? "" : "<p>" + heading + "</p><table cellspacing=4>" + rows + "</table>";
}

QString findingRows(const Comparison& changes) {
  QString rows;
  for (const Comparison::FindingChange& change : changes.findings) {
    rows += changeRow(asHtml(change.verdict()), titleOf(change.kind), change.before, change.after);
  }
  return rows;
}

/// Those that changed by a hundredth of an iteration.
QString siteRows(const ComparedRuns& runs) {
  constexpr std::size_t kMostListed = 12;
  const auto timeOf = [](const std::optional<SiteChange::Side>& side) {
    return side ? std::optional(side->time) : std::nullopt;
  };
  QString rows;
  for (const SiteChange& change : runs.changes.sites | std::views::take(kMostListed)) {
    if (100 * std::abs(change.growth()) >= runs.changes.iterations->first) {
      rows += changeRow(
          change.growth() > 0 ? ComparisonPanel::tr("slower") : ComparisonPanel::tr("faster"),
          change.after ? describeFrame(runs.after->trace, change.after->site)
                       : describeFrame(runs.before->trace, change.before->site),
          timeOf(change.before), timeOf(change.after));
    }
  }
  return rows;
}

QString summarise(const ComparedRuns& runs) {
  const Comparison& changes = runs.changes;
  const auto [before, after] =
      changes.iterations.value_or(std::pair(changes.wallBefore, changes.wallAfter));
  const QString change = asHtml(describeChange(before, after));
  return ComparisonPanel::tr("<b>%1</b><br>%2 %3<br>%4 %5")
             .arg(changes.iterations ? ComparisonPanel::tr("An iteration: %1").arg(change) : change,
                  faint(ComparisonPanel::tr("before:")), asHtml(provenance(runs.before->trace)),
                  faint(ComparisonPanel::tr("now:")), asHtml(provenance(runs.after->trace))) +
         changeTable(
             changes.iterations
                 ? ComparisonPanel::tr("Findings, and what a fix could save in an iteration")
                 : ComparisonPanel::tr("Findings, and what a fix could save"),
             findingRows(changes)) +
         changeTable(ComparisonPanel::tr("Sites, and their time in an iteration"), siteRows(runs));
}

}  // namespace

ComparisonPanel::ComparisonPanel()
    : summary_(new TextPanel("comparison", tr("What changed"))), table_(new DataTable("changes")) {
  summary_->setPlaceholderText(tr(
      "Compare, in the toolbar, sets this run against the previous one, a simulation or a file."));
  addWidget(summary_);
  addWidget(table_);
  setSizes({350, 650});
  table_->hide();
  connect(table_, &DataTable::rowChosen, this, [this](std::size_t row) {
    const auto& [before, after] = runs_->changes.ops[row];
    emit operationChosen(before ? before->op : OpId(), after ? after->op : OpId());
  });
}

void ComparisonPanel::present(std::shared_ptr<const ComparedRuns> runs,
                              std::optional<TimeRange> range) {
  runs_ = std::move(runs);
  table_->setVisible(runs_ != nullptr);
  if (runs_) {
    summary_->setHtml(summarise(*runs_));
    table_->present(
        runs_->changes.ops.size(), changeColumns(runs_),
        [range, runs = runs_, isInRange = operationsIn(runs_->after, range)](std::size_t row) {
          const std::optional<Comparison::Outcome>& now = runs->changes.ops[row].after;
          return now ? isInRange(now->op.value()) : !range;
        });
  } else {
    summary_->clear();
    table_->present(0, {});
  }
}

}  // namespace streamscope
