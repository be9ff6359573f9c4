#include <QComboBox>
#include <QLineEdit>
#include <QPlainTextEdit>

#include "ui/common/qt_text.h"
#include "ui/common/widgets.h"
#include "ui/composer/field_editor.h"

namespace streamscope {
namespace {

template <class Input>
Input* fillWith(QWidget& editor, const FieldSpec& spec) {
  auto* input = new Input;
  input->setAccessibleName(toQt(spec.name).replace('_', ' '));
  input->setAccessibleDescription(toQt(spec.help));
  tightLayout<QHBoxLayout>(&editor)->addWidget(input);
  editor.setFocusProxy(input);
  return input;
}

QString placeholderFor(const FieldSpec& spec) {
  if (!spec.fallback.empty()) {
    return toQt(spec.fallback);
  }
  if (spec.type == FieldType::Time || spec.type == FieldType::Size) {
    return spec.type == FieldType::Time ? FieldEditor::tr("such as 1.5ms")
                                        : FieldEditor::tr("such as 32MiB");
  }
  return spec.required ? FieldEditor::tr("required") : QString();
}

Node nodeOf(const QString& text) {
  return Node::scalar(text.trimmed().toStdString());
}

class LineEditor final : public FieldEditor {
 public:
  explicit LineEditor(const FieldSpec& spec) : line_(fillWith<QLineEdit>(*this, spec)) {
    line_->setPlaceholderText(placeholderFor(spec));
    connect(line_, &QLineEdit::textEdited, this, &FieldEditor::edited);
  }

  [[nodiscard]] Node value() const override { return nodeOf(line_->text()); }
  void present(const Node& node, const Vocabulary& /*vocabulary*/) override {
    if (!sameValue(node, value())) {
      line_->setText(toQt(node.text));
      line_->setCursorPosition(0);
    }
  }

 private:
  QLineEdit* line_;
};

class ProseEditor final : public FieldEditor {
 public:
  explicit ProseEditor(const FieldSpec& spec) : text_(fillWith<QPlainTextEdit>(*this, spec)) {
    text_->setTabChangesFocus(true);
    text_->setFixedHeight(120);
    connect(text_, &QPlainTextEdit::textChanged, this, &FieldEditor::edited);
  }

  [[nodiscard]] Node value() const override {
    return Node::scalar(text_->toPlainText().toStdString());
  }
  void present(const Node& node, const Vocabulary& /*vocabulary*/) override {
    if (const QSignalBlocker quiet(this); !sameValue(node, value())) {
      text_->setPlainText(toQt(node.text));
    }
  }

 private:
  QPlainTextEdit* text_;
};

class ChoiceEditor final : public FieldEditor {
 public:
  explicit ChoiceEditor(const FieldSpec& spec)
      : spec_(spec), box_(fillWith<QComboBox>(*this, spec)) {
    box_->setEditable(true);
    box_->setCompleter(nullptr);  // It would finish a new name that starts like an old one.
    box_->setInsertPolicy(QComboBox::NoInsert);
    box_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    ignoreWheelUnlessFocused(*box_);
    box_->lineEdit()->setPlaceholderText(placeholderFor(spec));
    connect(box_, &QComboBox::editTextChanged, this, &FieldEditor::edited);
  }

  [[nodiscard]] Node value() const override { return nodeOf(box_->currentText()); }

  void present(const Node& node, const Vocabulary& vocabulary) override {
    if (spec_.type == FieldType::Stream && !vocabulary.impliedStream.isEmpty()) {
      box_->lineEdit()->setPlaceholderText(vocabulary.impliedStream);
    }
    const QSignalBlocker quiet(this);
    const QString text = sameValue(node, value()) ? box_->currentText() : toQt(node.text);
    const int cursor = box_->lineEdit()->cursorPosition();
    if (const QStringList choices = choicesFrom(vocabulary);
        std::exchange(offered_, choices) != choices) {
      box_->clear();
      box_->addItems(choices);
    }
    if (box_->currentText() != text) {
      box_->setCurrentIndex(box_->findText(text));
      box_->setEditText(text);
      box_->lineEdit()->setCursorPosition(box_->hasFocus() ? cursor : 0);
    }
  }

 private:
  [[nodiscard]] QStringList choicesFrom(const Vocabulary& vocabulary) const {
    switch (spec_.type) {
      case FieldType::Stream:
        return vocabulary.streams;
      case FieldType::Buffer:
        return vocabulary.buffers;
      case FieldType::Event:
        return vocabulary.events;
      case FieldType::Truth:
        return {"true", "false"};
      default:
        return toQtList(spec_.choices);
    }
  }

  const FieldSpec& spec_;
  QComboBox* box_;
  QStringList offered_;
};

}  // namespace

FieldEditor* createScalarEditor(const FieldSpec& spec) {
  switch (spec.type) {
    case FieldType::Prose:
      return new ProseEditor(spec);
    case FieldType::Truth:
    case FieldType::Choice:
    case FieldType::Stream:
    case FieldType::Event:
    case FieldType::Buffer:
      return new ChoiceEditor(spec);
    default:
      return new LineEditor(spec);
  }
}

}  // namespace streamscope
