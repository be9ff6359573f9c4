#include "ui/analysis/comparison_panel.h"

#include "core/4_analysis/figures/summary.h"
#include "ui/common/qt_text.h"

namespace streamscope {
namespace {

QString summarise(const ComparedRuns& runs) {
  const Comparison& changes = runs.changes;
  QString html =
      ComparisonPanel::tr("<b>%1</b><br>%2 %3<br>%4 %5")
          .arg(asHtml(describeChange(changes.wallBefore, changes.wallAfter)),
               faint(ComparisonPanel::tr("before:")), asHtml(provenance(runs.before->trace)),
               faint(ComparisonPanel::tr("now:")), asHtml(provenance(runs.after->trace)));
  if (changes.findings.empty()) {
    return html;
  }
  const auto cost = [](std::optional<Nanos> time) {
    return time ? asHtml(formatDuration(*time)) : "–";
  };
  html += ComparisonPanel::tr("<p>Findings, and what a fix could save</p><table cellspacing=4>");
  for (const Comparison::FindingChange& change : changes.findings) {
    html +=
        QStringLiteral("<tr><td>%1</td><td>%2</td><td style='white-space:pre'>  %3 → %4</td></tr>")
            .arg(faint(asHtml(change.verdict())), asHtml(titleOf(change.kind)), cost(change.before),
                 cost(change.after));
  }
  return html + "</table>";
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

void ComparisonPanel::present(std::shared_ptr<const ComparedRuns> runs) {
  runs_ = std::move(runs);
  table_->setVisible(runs_ != nullptr);
  if (runs_) {
    summary_->setHtml(summarise(*runs_));
    table_->present(runs_->changes.ops.size(), changeColumns(runs_));
  } else {
    summary_->clear();
    table_->present(0, {});
  }
}

}  // namespace streamscope
