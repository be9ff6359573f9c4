#include "ui/analysis/why_panel.h"

#include <QEvent>

#include "core/4_analysis/waits/sentences.h"
#include "ui/common/qt_text.h"
#include "ui/common/theme.h"

namespace streamscope {
namespace {

QString grounds(Evidence evidence) {
  if (evidence == Evidence::None) {
    return {};
  }
  return faint(evidence == Evidence::Rule ? WhyPanel::tr("A CUDA rule.")
                                          : WhyPanel::tr("Inferred."));
}

QString table(const QString& rows) {
  return "<table cellspacing=0 cellpadding=3 style='margin-top:4px'>" + rows + "</table>";
}

}  // namespace

WhyPanel::WhyPanel() : TextPanel("why", tr("Why did this wait?")) {
  setPlaceholderText(tr("Select an operation on the timeline to see what held it up."));
  connect(this, &QTextBrowser::anchorClicked, this,
          [this](const QUrl& url) { emit followed(links_.at(url.path().toUInt())); });
}

void WhyPanel::present(std::shared_ptr<const TimelineModel> model,
                       const std::optional<Item>& selected) {
  model_ = std::move(model);
  selected_ = selected;
  refresh();
}

void WhyPanel::changeEvent(QEvent* event) {
  TextPanel::changeEvent(event);
  if (event->type() == QEvent::PaletteChange) {
    refresh();
  }
}

void WhyPanel::refresh() {
  links_.clear();
  if (!model_) {
    clear();
  } else if (!model_->run()) {
    setHtml(faint(tr("The trace is still being analysed…")));
  } else if (selected_ && (selected_->kind == ItemKind::Op || selected_->kind == ItemKind::Call)) {
    setHtml(explain(*selected_));
  } else {
    setHtml(explainRun());
  }
}

QString WhyPanel::row(Cause cause, const QString& html) const {
  return QStringLiteral("<tr><td style='color:%1'>■</td><td>%2</td></tr>")
      .arg(Theme::matching(palette()).colourOf(cause).name(), html);
}

QString WhyPanel::link(const std::optional<Item>& item, std::string_view text) {
  if (!item) {
    return asHtml(text);
  }
  links_.push_back(*item);
  return QStringLiteral("<a href='%1' style='color:%2'>%3</a>")
      .arg(QString::number(links_.size() - 1), Theme::matching(palette()).accent.name(),
           asHtml(text));
}

QString WhyPanel::listWaits(const Item& item) {
  constexpr std::size_t kMostShown = 50;
  const WaitSpan waits = model_->waitsOf(item);
  QString rows;
  for (const Wait wait : waits | std::views::take(kMostShown)) {
    const Sentence sentence =
        (item.kind == ItemKind::Op ? describeWaitOfOp : describeWaitOfCall)(model_->trace(), wait);
    rows +=
        row(wait.cause, asHtml(sentence.before) + link(model_->blockerOf(wait), sentence.subject) +
                            asHtml(sentence.after) + ' ' + grounds(wait.evidence));
  }
  return table(rows) + (waits.size() > kMostShown
                            ? tr("<p>And %1 more times.</p>").arg(waits.size() - kMostShown)
                            : "");
}

QString WhyPanel::explain(const Item& item) {
  const WaitSpan waits = model_->waitsOf(item);
  const QString name = "<b>" + asHtml(model_->labelOf(item)) + "</b>";
  if (waits.empty()) {
    return tr("%1 did not wait for anything.").arg(name);
  }
  QString html =
      (waits.size() == 1 ? tr("%1 waited") : tr("%1 waited, in turn,")).arg(name) + listWaits(item);
  const std::optional<Item> call = model_->upstream(item);
  if (!call) {
    return html;
  }
  // If nothing held it on the GPU, what kept it from starting sooner is on the host.
  const std::optional<Item> before = model_->neighbour(*call, -1);
  if (waits.back().cause == Cause::Launch && before && !model_->waitsOf(*before).empty()) {
    html +=
        tr("<p>The host could not %1 until %2 had returned, which waited</p>")
            .arg(link(call, tr("issue it").toStdString()), link(before, model_->labelOf(*before)));
    return html + listWaits(*before);
  }
  return html + tr("<p>It was issued by %1.</p>").arg(link(call, model_->labelOf(*call)));
}

QString WhyPanel::explainRun() {
  const CriticalPath& path = model_->analysis().path;
  QString rows;
  for (const auto& [cause, time] : longestFirst(path.byCause)) {
    rows += row(cause, asHtml(formatDuration(time)) + " &nbsp;" +
                           (cause == Cause::Launch ? tr("host work and launches")
                                                   : asHtml(titleOf(cause))));
  }
  QString html = tr("<b>The critical path</b>, by what held up the next step") + table(rows);
  OpId last;
  for (std::size_t i = path.pieces.size(); !last && i-- > 0;) {
    last = path.pieces[i].op;
  }
  if (last) {
    const Item item = *model_->find(last);
    html += tr("<p>Select any operation, or walk back from %1.</p>")
                .arg(link(item, model_->labelOf(item)));
  }
  return html;
}

}  // namespace streamscope
