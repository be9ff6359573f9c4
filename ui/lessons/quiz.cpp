#include "ui/lessons/quiz.h"

#include <QPushButton>

#include "core/6_experiment/lessons/expectations.h"
#include "ui/common/qt_text.h"
#include "ui/common/theme.h"
#include "ui/common/widgets.h"

namespace streamscope {

Quiz::Quiz(Workspace& workspace)
    : workspace_(workspace),
      question_(new Prose("question", tr("Question"))),
      asking_(new QWidget),
      choices_(tightLayout<QVBoxLayout>()),
      verdict_(plainLabel({}, QFont::DemiBold)),
      explanation_(new Prose("explanation", tr("Explanation"))),
      caveats_(faintLabel({})) {
  QFont bold = question_->font();
  bold.setWeight(QFont::DemiBold);
  question_->setFont(bold);
  verdict_->setObjectName("verdict");
  verdict_->setMargin(6);
  verdict_->setAutoFillBackground(true);
  caveats_->setObjectName("caveats");
  preferForFocus(*explanation_);

  auto* asking = tightLayout<QVBoxLayout>(asking_);
  asking->addLayout(choices_);
  asking->addWidget(
      flatButton("give-up", tr("Just show me"),
                 [this] { workspace_.lesson.reveal(workspace_.document.choices().variant); }),
      0, Qt::AlignRight);
  auto* layout = tightLayout<QVBoxLayout>(this, 8);
  for (QWidget* part :
       std::initializer_list<QWidget*>{question_, asking_, verdict_, explanation_, caveats_}) {
    layout->addWidget(part);
  }
  connect(explanation_, &QTextBrowser::anchorClicked, this, &Quiz::linkFollowed);
  connect(&workspace.document, &Document::replaced, this, [this] { guesses_.clear(); });
}

void Quiz::refresh() {
  const Document& document = workspace_.document;
  const Node& variant = document.variant();
  const bool open = workspace_.lesson.keepsAnswer(document.choices().variant);
  question_->present(toQt(document.scenario().fields["question"].text));
  QStringList choices;
  for (const Node& choice : variant["choices"].children) {
    choices << oneLine(choice.text);
  }
  listChoices(choices);
  const bool hadFocus = asking_->isAncestorOf(focusWidget());
  explanation_->present(open ? "" : toQt(variant["explanation"].text));
  if (!open && hadFocus && asking_->isVisible()) {
    explanation_->setFocus();
  }
  asking_->setVisible(open);
  verdict_->setVisible(!open && !variant["answer"].empty());
  showVerdict(variant);
  caveats_->setText(open ? "" : caveats());
  caveats_->setVisible(!caveats_->text().isEmpty());
}

void Quiz::listChoices(const QStringList& choices) {
  if (std::exchange(listed_, choices) == choices) {
    return;
  }
  while (const std::unique_ptr<QLayoutItem> item{choices_->takeAt(0)}) {
    item->widget()->hide();
    item->widget()->deleteLater();
  }
  for (const QString& choice : choices) {
    auto* button = new QPushButton;
    button->setObjectName("choice");
    button->setAccessibleName(choice);
    QLabel* words = plainLabel(choice);  // A button's own text does not wrap.
    words->setAttribute(Qt::WA_TransparentForMouseEvents);
    auto* inside = new QHBoxLayout(button);
    inside->setContentsMargins(10, 6, 10, 6);
    inside->addWidget(words);
    QSizePolicy wraps(QSizePolicy::Preferred, QSizePolicy::Preferred);
    wraps.setHeightForWidth(true);
    button->setSizePolicy(wraps);
    choices_->addWidget(button);
    preferForFocus(*button);
    placeInTabOrder(*button, *asking_->findChild<QWidget*>("give-up"));
    connect(button, &QPushButton::clicked, this, [this, choice] {
      guesses_[workspace_.document.choices().variant] = choice;
      emit predicted();
    });
  }
}

void Quiz::showVerdict(const Node& variant) {
  const Theme& theme = Theme::matching(palette());
  const QString answer = oneLine(variant["answer"].text);
  const auto guess = guesses_.find(variant.key);
  Category tone = Category::Alone;
  if (guess == guesses_.end()) {
    verdict_->setText(answer + '.');
  } else if (guess->second == answer) {
    verdict_->setText(tr("You were right. %1.").arg(answer));
    tone = Category::Download;
  } else {
    verdict_->setText(tr("You said: %1.\nThe answer: %2.").arg(guess->second, answer));
    tone = Category::Upload;
  }
  QPalette tinted;
  tinted.setColor(QPalette::Base, theme.faded(theme.fill(tone), 0.25F));
  verdict_->setBackgroundRole(QPalette::Base);
  verdict_->setPalette(tinted);
}

QString Quiz::caveats() const {
  const Document& document = workspace_.document;
  if (!document.variant()["explanation"].empty() && document.isAltered()) {
    return tr("You have changed the scenario, so the timeline may now tell another story.");
  }
  const ShownRun& shown = workspace_.runs.shown();
  if (!workspace_.runs.analysed() || document.variant()["expect"].empty() ||
      shown.source.choices != document.choices() || !workspace_.runs.isOfThisDocument()) {
    return {};
  }
  QStringList lines;
  try {
    const TimelineModel& model = *shown.timeline;
    const bool checked = shown.origin != ShownRun::Origin::File;
    for (const Verdict& verdict :
         checkExpectations(model.trace(), model.analysis(), checked ? &shown.problems : nullptr)
             .checked) {
      if (!verdict.held) {
        lines << tr("This run does not confirm %1, as %2.")
                     .arg(oneLine(verdict.expectation), oneLine(verdict.reason));
      }
    }
  } catch (const Error& error) {
    lines << toQt(error.what());
  }
  return lines.join("\n\n");
}

}  // namespace streamscope
