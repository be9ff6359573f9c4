#include "ui/runs/history_panel.h"

#include <map>

#include "ui/common/qt_text.h"
#include "ui/common/when_shown.h"
#include "ui/common/widgets.h"

namespace streamscope {

HistoryPanel::HistoryPanel(Workspace& workspace) : workspace_(workspace) {
  whenShown(*this, [this] { refresh(); }).on(workspace.runs, &Runs::timelineChanged);
}

void HistoryPanel::refresh() {
  const std::vector<RunHistory::Entry>& entries = workspace_.runs.history().entries();
  clear(entries.empty()
            ? tr("Each run that you make or open is kept here, to go back to or to compare with.")
            : tr("The newest first. Runs of one scenario share a time scale."));
  std::map<std::string, Nanos> lengths;
  for (const auto& [number, run] : entries) {
    Nanos& length = lengths[run.source.name];
    length = std::max(length, run.timeline->extent().duration());
  }
  for (const RunHistory::Entry& entry : entries) {
    const ShownRun& run = entry.run;
    const QString number = QString::number(entry.number);
    const Choices& choices = run.source.choices;
    const bool isOfThisScenario = run.documentSerial == workspace_.document.serial();
    QStringList words{isOfThisScenario && !choices.variant.empty() ? "" : oneLine(run.source.name),
                      oneLine(choices.variant)};
    std::ranges::transform(choices.overrides, std::back_inserter(words), oneLine);
    words.removeAll(QString());
    auto* tile =
        new RunTile(number + ".  " + words.join(" · "), run.timeline, lengths[run.source.name]);
    tile->setObjectName("run-" + number);
    tile->setToolTip("<p>" + asHtml(streamscope::heading(run.timeline->trace())) + "</p>");
    connect(tile, &RunTile::clicked, this, [this, run] { workspace_.runs.show(run); });

    const bool isShown = run.timeline->run() == workspace_.runs.analysed();
    QToolButton* compare = compareButton(number, run.timeline);
    compare->setToolTip(tr("Show this run above the one on the timeline"));
    compare->setEnabled(!isShown && workspace_.runs.analysed());
    QToolButton* back = flatButton(
        "restore-" + number, tr("Restore"), [this, run] { restore(run); }, "undo");
    back->setToolTip(tr("Make the scenario what it was for this run. Undo takes that back."));
    back->setEnabled(isOfThisScenario && !workspace_.document.says(run.source));
    add(tile, isShown, {compare, back});
  }
}

void HistoryPanel::restore(const ShownRun& run) {
  workspace_.document.editText(tr("Restore a run's scenario"), run.source.text);
  workspace_.document.choose(run.source.choices);
  workspace_.runs.show(run);
}

}  // namespace streamscope
