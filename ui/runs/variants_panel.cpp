#include "ui/runs/variants_panel.h"

#include "ui/common/qt_text.h"
#include "ui/common/when_shown.h"
#include "ui/common/widgets.h"
#include "ui/workspace/run_sources.h"

namespace streamscope {
namespace {

constexpr std::size_t kMostShown = 12;

std::span<const Node> variantsOf(const Document& document) {
  const std::span all(document.variants().children);
  return all.first(std::min(all.size(), kMostShown));
}

}  // namespace

VariantsPanel::VariantsPanel(Workspace& workspace)
    : workspace_(workspace), uncover_(flatButton("uncover", tr("Uncover All"), [this] {
        for (const Node& variant : variantsOf(workspace_.document)) {
          workspace_.lesson.reveal(variant.key);
        }
      })) {
  uncover_->setAutoRaise(false);
  heading().addWidget(uncover_);
  whenShown(*this, [this] { refresh(); })
      .on(workspace.runs, &Runs::timelineChanged)
      .on(workspace.lesson, &OpenLesson::revealed);
  connect(&workspace.document, &Document::replaced, this, [this] { clear({}); });
}

void VariantsPanel::refresh() {
  std::map<std::string, RunSource> wanted;
  for (const Node& variant : variantsOf(workspace_.document)) {
    if (!workspace_.lesson.keepsAnswer(variant.key)) {
      wanted[variant.key] = runOfVariant(variant.key, workspace_);
    }
  }
  job_.submit([this, wanted](const std::stop_token& stop) {
    Models models;
    for (const auto& [name, obtain] : wanted) {
      try {
        models[name] = std::make_shared<const TimelineModel>(obtain(stop), Grouping::Streams);
      } catch (const Error& /*saidWhenItIsChosen*/) {
        models[name] = nullptr;
      }
    }
    return BackgroundJob::Finish([this, models] { present(models); });
  });
}

void VariantsPanel::present(const Models& models) {
  const Document& document = workspace_.document;
  const std::span<const Node> variants = variantsOf(document);
  clear(variants.empty() ? tr("Give the scenario variants, on the composer's page of that name, "
                              "and they stand side by side here.")
                         : tr("The variants, on one time scale."));
  uncover_->setVisible(models.size() < variants.size());
  Nanos length = 0;
  for (const auto& [name, model] : models) {
    length = std::max(length, model ? model->extent().duration() : 0);
  }
  for (const Node& variant : variants) {
    const std::string& name = variant.key;
    const auto found = models.find(name);
    const auto model = found == models.end() ? nullptr : found->second;
    auto* tile = new RunTile(oneLine(name), model, length,
                             found == models.end() ? tr("Predict it first") : tr("It cannot run"));
    tile->setObjectName("variant-" + toQt(name));
    tile->setToolTip(variant["about"].empty() ? ""
                                              : "<p>" + asHtml(variant["about"].text) + "</p>");
    connect(tile, &RunTile::clicked, this, [this, name] { workspace_.document.choose({name}); });

    const bool isChosen = name == document.choices().variant;
    QToolButton* compare = compareButton(toQt(name), model);
    compare->setToolTip(tr("Show this variant above the one on the timeline"));
    compare->setEnabled(model && !isChosen && workspace_.runs.timeline());
    add(tile, isChosen, {compare});
  }
}

}  // namespace streamscope
