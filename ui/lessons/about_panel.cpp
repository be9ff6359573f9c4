#include "ui/lessons/about_panel.h"

#include "ui/qt_text.h"

namespace streamscope {

AboutPanel::AboutPanel() {
  setObjectName("about");
  setPlaceholderText(tr("Describe the scenario on the composer's More page, and it shows here."));
}

void AboutPanel::present(const Document& document, bool hasRun) {
  const Node& fields = document.scenario().fields;
  const Node& variant = document.variant();
  const auto text = [](const Node& node) { return toQt(node.text).trimmed(); };
  const bool answered = hasRun && !(variant["answer"].empty() && variant["explanation"].empty());

  QString quiz = fields["question"].empty() ? "" : "**" + text(fields["question"]) + "** ";
  if (answered) {
    quiz += text(variant["answer"]) + (variant["answer"].empty() ? "" : ".") + "\n\n" +
            text(variant["explanation"]);
  } else if (!variant["choices"].empty()) {
    QStringList choices;
    for (const Node& choice : variant["choices"].children) {
      choices << text(choice);
    }
    quiz += choices.join(" · ") + "\n\n" + tr("*Press Run for the answer.*");
  }
  // The answer goes first, where it is seen without scrolling.
  const QString about = text(fields["about"]);
  const QString markdown =
      (answered ? quiz + "\n\n---\n\n" + about : about + "\n\n" + quiz).trimmed();
  if (std::exchange(shown_, markdown) != markdown) {
    this->document()->setMarkdown(markdown, QTextDocument::MarkdownNoHTML);
  }
}

}  // namespace streamscope
