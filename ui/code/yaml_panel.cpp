#include "ui/code/yaml_panel.h"

#include "core/4_scenario/document/parse.h"
#include "ui/common/qt_text.h"
#include "ui/common/when_shown.h"
#include "ui/common/widgets.h"

namespace streamscope {
namespace {

int lastLineOf(const Node& node) {
  int last = std::max(node.keyAt.line, node.empty() ? 0 : node.at.line);
  for (const Node& child : node.children) {
    last = std::max(last, lastLineOf(child));
  }
  return last;
}

int lastLineOf(const Step& step) {
  return std::max(lastLineOf(step.fields), step.body.empty() ? 0 : lastLineOf(step.body.back()));
}

}  // namespace

YamlPanel::YamlPanel(Document& document)
    : document_(document), view_(new CodeView(Language::Yaml)), error_(new Banner("yaml-error")) {
  constexpr int kPauseMs = 120;
  view_->setObjectName("yaml");
  view_->setAccessibleName(tr("The scenario as YAML"));
  setFocusProxy(view_);
  fillColumn(this, {view_, error_}, view_);
  pause_.setSingleShot(true);
  pause_.setInterval(kPauseMs);

  WhenShown& refresher = whenShown(*this, [this] { refresh(); }).on(document, &Document::changed);
  connect(&pause_, &QTimer::timeout, this, &YamlPanel::markCurrent);
  connect(&document, &Document::changed, this, [this] { lines_.reset(); });
  connect(&document, &Document::currentChanged, this, [this, &refresher](const QObject* by) {
    reveals_ = by != this;
    isVisible() ? markCurrent() : refresher.request();
  });
  connect(view_, &CodeView::edited, this, [this] {
    // What is typed on one line is undone together.
    document_.editText(tr("Edit the YAML"), view_->text().toStdString(),
                       QStringLiteral("yaml %1").arg(view_->cursorLine()));
  });
  // Queued, as the cursor moves before the text is said to have changed.
  connect(
      view_, &CodeView::cursorMoved, this,
      [this] {
        if (const StepId step = stepAt(lines(), view_->cursorLine());
            !document_.isDraft() && step != document_.current()) {
          document_.setCurrent(step, this);
        }
      },
      Qt::QueuedConnection);
}

void YamlPanel::refresh() {
  view_->setText(toQt(document_.text()));
  const int line = document_.isDraft() ? document_.problem()->place().position.line : 0;
  view_->markError(line - 1);
  error_->say(Banner::Tone::Problem,
              document_.isDraft()
                  ? tr("Line %1: %2").arg(line).arg(toQt(document_.problem()->cause()))
                  : "");
  pause_.start();
}

void YamlPanel::markCurrent() {
  std::vector<CodeView::Lines> marked;
  if (document_.current()) {
    std::ranges::copy_if(lines(), std::back_inserter(marked), [this](const CodeView::Lines& each) {
      return each.step == document_.current();
    });
  }
  view_->markLines(marked, std::exchange(reveals_, false));
}

const std::vector<CodeView::Lines>& YamlPanel::lines() {
  if (!lines_) {
    lines_.emplace();
    try {
      const std::vector<StepId> ids = document_.stepOrder();
      const Scenario parsed = parseScenario(document_.text(), document_.name());
      forEachStep(parsed.steps, [&](const Step& step) {
        lines_->push_back(
            {ids.at(step.id.value()), step.fields.keyAt.line - 1, lastLineOf(step) - 1});
      });
    } catch (const ScenarioError& /*shownAlready*/) {
      lines_->clear();
    }
  }
  return *lines_;
}

}  // namespace streamscope
