#include "ui/composer/field_editor.h"

#include <functional>
#include <vector>

#include <QLineEdit>

#include "core/4_scenario/syntax/expression.h"
#include "ui/common/qt_text.h"
#include "ui/common/widgets.h"
#include "ui/composer/field_form.h"

namespace streamscope {
namespace {

/// A buffer's name, with the fields of a part of it folded away until they are wanted.
class RegionEditor final : public FieldEditor {
 public:
  explicit RegionEditor(const FieldSpec& spec)
      : name_{.name = spec.name, .type = FieldType::Buffer, .required = spec.required},
        buffer_(createScalarEditor(name_)),
        unfold_(new QToolButton),
        part_(new FieldForm(regionForm(), {"buffer"})) {
    unfold_->setObjectName("part");
    unfold_->setText(tr("Part"));
    unfold_->setToolTip(tr("Use only a range of the buffer, or a rectangle of rows"));
    unfold_->setCheckable(true);
    part_->hide();
    setFocusProxy(buffer_);
    auto* column = tightLayout<QVBoxLayout>(this);
    auto* line = tightLayout<QHBoxLayout>();
    line->addWidget(buffer_, 1);
    line->addWidget(unfold_);
    column->addLayout(line);
    column->addWidget(part_);

    connect(unfold_, &QToolButton::toggled, part_, &QWidget::setVisible);
    connect(buffer_, &FieldEditor::edited, this, &FieldEditor::edited);
    connect(part_, &FieldForm::fieldEdited, this, &FieldEditor::edited);
  }

  [[nodiscard]] Node value() const override {
    Node region = part_->value();
    Node name = buffer_->value();
    if (region.empty()) {
      return name;
    }
    name.key = "buffer";
    region.children.insert(region.children.begin(), std::move(name));
    return region;
  }

  void present(const Node& node, const Vocabulary& vocabulary) override {
    if (!sameValue(node, value())) {
      unfold_->setChecked(!node.isScalar());
    }
    buffer_->present(node.isScalar() ? node : node["buffer"], vocabulary);
    part_->present(node, vocabulary);
  }

 private:
  FieldSpec name_;
  FieldEditor* buffer_;
  QToolButton* unfold_;
  FieldForm* part_;
};

/// A name and its value. It counts as empty until the name is one that expressions can use.
class BindingEditor final : public FieldEditor {
 public:
  BindingEditor() : name_(new QLineEdit), value_(new QLineEdit) {
    name_->setPlaceholderText(tr("name"));
    value_->setPlaceholderText(tr("value"));
    name_->setAccessibleName(tr("name"));
    value_->setAccessibleName(tr("value"));
    setFocusProxy(name_);
    auto* line = tightLayout<QHBoxLayout>(this);
    line->addWidget(name_, 1);
    line->addWidget(value_, 2);
    connect(name_, &QLineEdit::textEdited, this, &FieldEditor::edited);
    connect(value_, &QLineEdit::textEdited, this, &FieldEditor::edited);
  }

  [[nodiscard]] Node value() const override {
    const std::string name = name_->text().trimmed().toStdString();
    return isIdentifier(name) ? Node{.key = name, .text = value_->text().toStdString()} : Node();
  }

  void present(const Node& node, const Vocabulary& /*vocabulary*/) override {
    if (node.key != value().key || node.text != value().text) {
      name_->setText(toQt(node.key));
      value_->setText(toQt(node.text));
      value_->setCursorPosition(0);
    }
  }

 private:
  QLineEdit* name_;
  QLineEdit* value_;
};

/// Any number of editors of one kind. Those still empty are not part of the value.
class ListEditor final : public FieldEditor {
 public:
  ListEditor(Node::Shape shape, std::function<FieldEditor*()> createItem)
      : shape_(shape), createItem_(std::move(createItem)), column_(tightLayout<QVBoxLayout>(this)) {
    QToolButton* add = flatButton(
        "add", tr("Add"), [this] { addItem({})->setFocus(); }, "add");
    column_->addWidget(add);
    setFocusProxy(add);
  }

  [[nodiscard]] Node value() const override {
    Node list{.shape = shape_};
    for (const FieldEditor* item : items_) {
      Node node = item->value();
      if (shape_ == Node::Shape::Map ? !node.key.empty() && list.find(node.key) == nullptr
                                     : !node.empty()) {
        list.children.push_back(std::move(node));
      }
    }
    return list;
  }

  void present(const Node& node, const Vocabulary& vocabulary) override {
    vocabulary_ = vocabulary;
    if (sameValue(node, value())) {
      for (FieldEditor* item : items_) {
        item->present(item->value(), vocabulary);
      }
      return;
    }
    while (!items_.empty()) {
      removeItem(items_.back());
    }
    for (const Node& child : node.children) {
      addItem(child);
    }
  }

 private:
  FieldEditor* addItem(const Node& node) {
    FieldEditor* item = items_.emplace_back(createItem_());
    item->present(node, vocabulary_);
    QToolButton* remove = iconButton("close", tr("Remove"), [this, item] {
      removeItem(item);
      emit edited();
    });
    auto* row = new QWidget;
    auto* line = tightLayout<QHBoxLayout>(row);
    line->addWidget(item, 1);
    line->addWidget(remove, 0, Qt::AlignTop);
    column_->insertWidget(column_->count() - 1, row);
    row->show();
    // Tab goes through it here, and not after all that was made before it.
    placeInTabOrder(*row, *column_->itemAt(column_->count() - 1)->widget());

    connect(item, &FieldEditor::edited, this, &FieldEditor::edited);
    return item;
  }

  void removeItem(FieldEditor* item) {
    std::erase(items_, item);
    item->parentWidget()->hide();
    item->parentWidget()->deleteLater();
  }

  Node::Shape shape_;
  std::function<FieldEditor*()> createItem_;
  QVBoxLayout* column_;
  std::vector<FieldEditor*> items_;
  Vocabulary vocabulary_;
};

}  // namespace

FieldEditor* createEditor(const FieldSpec& spec) {
  switch (spec.type) {
    case FieldType::Region:
      return new RegionEditor(spec);
    case FieldType::Regions:
      return new ListEditor(Node::Shape::List, [&spec] { return new RegionEditor(spec); });
    case FieldType::Bindings:
      return new ListEditor(Node::Shape::Map, [] { return new BindingEditor; });
    case FieldType::Lines:
      return new ListEditor(Node::Shape::List, [&spec] { return createScalarEditor(spec); });
    case FieldType::Expectations:
      return new ListEditor(Node::Shape::List, createExpectationEditor);
    case FieldType::Steps:
    case FieldType::Threads:
    case FieldType::Record:
    case FieldType::Declarations:
      return nullptr;
    default:
      return createScalarEditor(spec);
  }
}

}  // namespace streamscope
