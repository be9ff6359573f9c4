#include "ui/analysis/why_panel.h"

#include <QEvent>

#include "core/1_base/overloaded.h"
#include "ui/common/qt_text.h"
#include "ui/common/theme.h"

namespace streamscope {

WhyPanel::WhyPanel() : TextPanel("why", tr("Why did this wait?")) {
  setPlaceholderText(tr("Select an operation on the timeline to see what it waited for."));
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
  } else {
    setHtml(htmlOf(explanationOf(*model_, selected_)));
  }
}

QString WhyPanel::htmlOf(const Phrase& phrase) {
  QString html = asHtml(phrase.text);
  if (phrase.link) {
    links_.push_back(*phrase.link);
    return QStringLiteral("<a href='%1' style='color:%2'>%3</a>")
        .arg(QString::number(links_.size() - 1), Theme::matching(palette()).accent.name(), html);
  }
  if (phrase.emphasis == Phrase::Emphasis::Strong) {
    return "<b>" + html + "</b>";
  }
  return phrase.emphasis == Phrase::Emphasis::Faint ? faint(html) : html;
}

QString WhyPanel::htmlOf(const std::vector<Paragraph>& paragraphs) {
  QString html;
  bool inList = false;
  for (const Paragraph& paragraph : paragraphs) {
    if (std::exchange(inList, paragraph.swatch.has_value()) != paragraph.swatch.has_value()) {
      html += inList ? "<table cellspacing=0 cellpadding=3 style='margin-top:4px'>" : "</table>";
    }
    QString text;
    for (const Phrase& phrase : paragraph.phrases) {
      text += htmlOf(phrase);
    }
    if (paragraph.swatch) {
      const Theme& theme = Theme::matching(palette());
      const QColor colour =
          std::visit(Overloaded{[&](Cause cause) { return theme.colourOf(cause); },
                                [&](Category category) { return theme.fill(category); }},
                     *paragraph.swatch);
      html += QStringLiteral("<tr><td style='color:%1'>■</td><td>%2</td></tr>")
                  .arg(colour.name(), text);
    } else {
      html += html.isEmpty() ? text : "<p>" + text + "</p>";
    }
  }
  return inList ? html + "</table>" : html;
}

}  // namespace streamscope
