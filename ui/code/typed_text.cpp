#include "ui/code/typed_text.h"

#include <QCoreApplication>

namespace streamscope {

TypedText::TypedText(Document& document, CodeView& view) : document_(document), view_(view) {
  connect(&view, &CodeView::edited, this, &TypedText::follow);
  connect(&document, &Document::replaced, this, [this] { setAhead(false); });
}

void TypedText::follow() {
  line_ = view_.cursorLine();
  if (std::cmp_less_equal(view_.text().size(), kLongText)) {
    setAhead(false);
    apply(Document::read(view_.text().toStdString(), document_.name()), line_);
  } else {
    setAhead(true);
    readInBackground();
  }
}

void TypedText::readInBackground() {
  if (job_.isBusy()) {
    return;
  }
  isReadingWanted_ = true;
  job_.start({}, [this, text = view_.text(), name = document_.name(), line = line_](
                     const std::stop_token& /*stop*/, const ProgressSink& /*progress*/) {
    const auto reading =
        std::make_shared<Document::Reading>(Document::read(text.toStdString(), name));
    return [this, text, reading, line] {
      if (isReadingWanted_) {
        setAhead(text != view_.text());
        apply(std::move(*reading), line);
      }
      if (isAhead_) {
        readInBackground();
      }
    };
  });
}

void TypedText::setAhead(bool isAhead) {
  isAhead_ = isAhead;
  isReadingWanted_ = isReadingWanted_ && isAhead;
  isAhead ? QCoreApplication::instance()->installEventFilter(this)
          : QCoreApplication::instance()->removeEventFilter(this);
}

/// What is typed on one line is undone together.
void TypedText::apply(Document::Reading reading, int line) {
  document_.editText(tr("Edit the YAML"), std::move(reading), QStringLiteral("yaml %1").arg(line));
}

bool TypedText::eventFilter(QObject* watched, QEvent* event) {
  const QEvent::Type type = event->type();
  const bool isClickElsewhere = type == QEvent::MouseButtonPress && watched->isWidgetType() &&
                                !view_.isAncestorOf(qobject_cast<QWidget*>(watched));
  if (isClickElsewhere || type == QEvent::Shortcut || type == QEvent::FocusOut ||
      type == QEvent::Drop || type == QEvent::Close) {
    setAhead(false);
    apply(Document::read(view_.text().toStdString(), document_.name()), line_);
  }
  return false;
}

}  // namespace streamscope
