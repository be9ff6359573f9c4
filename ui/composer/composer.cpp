#include "ui/composer/composer.h"

#include <QCoreApplication>
#include <QKeyEvent>
#include <QScrollArea>
#include <QVBoxLayout>

#include "ui/composer/entries_page.h"
#include "ui/qt_text.h"

namespace streamscope {
namespace {

/// Edits the scenario's own fields or, given its name, those of one of its sections.
FieldForm* boundForm(Document& document, const FormSpec& spec, std::string_view sectionName) {
  auto* form = new FieldForm(spec, {"version", "params"});
  QObject::connect(&document, &Document::changed, form, [=, &document] {
    const Node& fields = document.scenario().fields;
    form->present(sectionName.empty() ? fields : fields[sectionName], document.vocabulary());
  });
  QObject::connect(form, &FieldForm::fieldEdited, &document,
                   [=, &document, &spec](std::string_view name, const Node& value) {
                     const auto change = [&](Scenario& scenario) {
                       setField(
                           sectionName.empty() ? scenario.fields : section(scenario, sectionName),
                           spec, name, value);
                     };
                     document.edit(Composer::tr("Change %1").arg(toQt(name)), change, toQt(name));
                   });
  return form;
}

QWidget* scenarioPage(Document& document) {
  auto* forms = new QWidget;
  auto* layout = new QVBoxLayout(forms);
  layout->addWidget(boundForm(document, scenarioForm(), {}));
  layout->addSpacing(12);
  layout->addWidget(boundForm(document, settingsForm(), "settings"));
  layout->addStretch();
  auto* page = new QScrollArea;
  page->setObjectName("scenario");
  page->setFrameShape(QFrame::NoFrame);
  page->setWidgetResizable(true);
  page->setWidget(forms);
  return page;
}

}  // namespace

Composer::Composer(Document& document)
    : document_(document),
      tabs_(new QTabWidget),
      steps_(new StepsPage(document)),
      problem_(new Banner) {
  problem_->setObjectName("problem");
  tabs_->setDocumentMode(true);
  tabs_->addTab(steps_, tr("Steps"));
  const auto addEntries = [&](std::string_view sectionName, const QString& title) {
    auto* page = new EntriesPage(document, sectionName);
    tabs_->addTab(page, title);
    connect(page, &EntriesPage::refused, problem_,
            [this](const QString& reason) { problem_->say(Banner::Tone::Problem, reason); });
  };
  addEntries("streams", tr("Streams"));
  addEntries("buffers", tr("Buffers"));
  addEntries("params", tr("Parameters"));
  tabs_->addTab(scenarioPage(document), tr("More"));

  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins({});
  layout->setSpacing(0);
  layout->addWidget(tabs_, 1);
  layout->addWidget(problem_);
  connect(&document, &Document::changed, this, &Composer::showProblem);
  QCoreApplication::instance()->installEventFilter(this);
}

/// Each keystroke is an edit of the document, so its history must win over a field's own.
bool Composer::eventFilter(QObject* watched, QEvent* event) {
  if (event->type() != QEvent::ShortcutOverride || !isAncestorOf(qobject_cast<QWidget*>(watched))) {
    return false;
  }
  const auto& key = dynamic_cast<const QKeyEvent&>(*event);
  return key.matches(QKeySequence::Undo) || key.matches(QKeySequence::Redo);
}

void Composer::showStep(StepId step) {
  steps_->setCurrent(step);
  if (step) {
    tabs_->setCurrentWidget(steps_);
  }
}

void Composer::showProblem() {
  const std::optional<ScenarioError>& problem = document_.problem();
  problem_->say(Banner::Tone::Problem, problem ? toQt(problem->cause()) : QString());
}

}  // namespace streamscope
