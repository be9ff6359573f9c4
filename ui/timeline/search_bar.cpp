#include "ui/timeline/search_bar.h"

#include <QKeyEvent>

#include "ui/common/widgets.h"

namespace streamscope {

SearchBar::SearchBar(TimelineView& timeline)
    : timeline_(timeline),
      words_(new QLineEdit),
      count_(faintLabel({})),
      only_(new QCheckBox(tr("Only these"))) {
  words_->setObjectName("search");
  words_->setAccessibleName(tr("Search the timeline"));
  words_->setPlaceholderText(tr("Search kernels, calls, ranges and lanes  ( / )"));
  words_->setClearButtonEnabled(true);
  count_->setObjectName("match-count");
  count_->setWordWrap(false);
  only_->setObjectName("only-matches");
  only_->setToolTip(tr("Hide all else, and the lanes with no match"));

  auto* layout = new QHBoxLayout(this);
  layout->setContentsMargins(8, 3, 8, 3);
  layout->addWidget(words_, 1);
  layout->addWidget(count_);
  layout->addWidget(
      iconButton("previous", tr("Previous match (Shift+Return)"), [this] { step(-1); }));
  layout->addWidget(iconButton("next", tr("Next match (Return)"), [this] { step(1); }));
  layout->addWidget(only_);
  hide();

  connect(words_, &QLineEdit::textChanged, this, [this] {
    exactName_.reset();
    search();
  });
  connect(only_, &QCheckBox::toggled, this, [this] { present(timeline_.scene().choice.matches); });
  connect(&timeline, &TimelineView::searchRequested, this, &SearchBar::begin);
}

void SearchBar::begin() {
  show();
  words_->setFocus();
  words_->selectAll();
}

void SearchBar::searchForOperations(std::string_view name, const QString& caption) {
  show();
  words_->setText(caption);
  exactName_ = name;
  search();
}

bool SearchBar::showsProgram() const {
  return timeline_.scene().model && timeline_.scene().model->trace().isOfProgram();
}

void SearchBar::followModel() {
  if (isHidden() && showsProgram()) {
    timeline_.setFocus();  // Or the field, which comes first, would take its keys.
  }
  setVisible(showsProgram() || !words_->text().isEmpty());
  if (!timeline_.scene().choice.matches && !words_->text().isEmpty()) {
    search();
  }
}

void SearchBar::search() {
  const std::shared_ptr<const TimelineModel> model = timeline_.scene().model;
  const std::string words = words_->text().trimmed().toStdString();
  if (!model || words.empty()) {
    job_.cancel();
    return present(nullptr);
  }
  job_.submit([this, model, words, name = exactName_](const std::stop_token& /*stop*/) {
    const auto matches = std::make_shared<const Matches>(name ? findOperations(*model, *name)
                                                              : findMatches(*model, words));
    return BackgroundJob::Finish([this, model, matches] {
      if (model == timeline_.scene().model) {
        present(matches);
        step(std::exchange(stepDue_, 0));
      }
    });
  });
}

void SearchBar::present(std::shared_ptr<const Matches> matches) {
  const std::size_t count = matches ? matches->count : 0;
  count_->setText(count == 1 ? tr("1 match") : tr("%L1 matches").arg(count));
  count_->setVisible(matches != nullptr);
  timeline_.setMatches(std::move(matches), only_->isChecked());
}

void SearchBar::step(int direction) {
  if (job_.isBusy()) {
    stepDue_ = direction;
  } else if (direction != 0) {
    timeline_.goToMatch(direction);
  }
}

void SearchBar::end() {
  words_->clear();
  timeline_.setFocus();
  setVisible(showsProgram());
}

void SearchBar::keyPressEvent(QKeyEvent* event) {
  if (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter) {
    step(event->modifiers().testFlag(Qt::ShiftModifier) ? -1 : 1);
  } else if (event->key() == Qt::Key_Escape) {
    end();
  } else {
    QWidget::keyPressEvent(event);
  }
}

}  // namespace streamscope
