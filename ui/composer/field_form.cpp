#include "ui/composer/field_form.h"

#include <algorithm>

#include <QFormLayout>
#include <QLabel>

#include "ui/qt_text.h"

namespace streamscope {

FieldForm::FieldForm(const FormSpec& form, const std::vector<std::string_view>& leftOut,
                     QWidget* nameInput) {
  auto* layout = new QFormLayout(this);
  layout->setContentsMargins({});
  layout->setVerticalSpacing(4);
  layout->setFieldGrowthPolicy(QFormLayout::AllNonFixedFieldsGrow);
  if (nameInput != nullptr) {
    layout->addRow(tr("name"), nameInput);
  }
  for (const FieldSpec& spec : form.fields) {
    FieldEditor* editor =
        std::ranges::count(leftOut, spec.name) == 0 ? createEditor(spec) : nullptr;
    if (editor == nullptr) {
      continue;
    }
    auto* label = new QLabel(toQt(spec.name).replace('_', ' '));
    label->setBuddy(editor);
    label->setToolTip(toQt(spec.help));
    editor->setToolTip(toQt(spec.help));
    editor->setObjectName(toQt(spec.name));
    layout->addRow(label, editor);
    fields_.push_back({spec.name, editor});
    connect(editor, &FieldEditor::edited, this,
            [this, editor, name = spec.name] { emit fieldEdited(name, editor->value()); });
  }
}

void FieldForm::present(const Node& fields, const Vocabulary& vocabulary) {
  for (const Field& field : fields_) {
    field.editor->present(fields[field.name], vocabulary);
  }
}

Node FieldForm::value() const {
  Node fields = Node::map();
  for (const Field& field : fields_) {
    if (Node value = field.editor->value(); !value.empty()) {
      fields.set(field.name, std::move(value));
    }
  }
  return fields;
}

}  // namespace streamscope
