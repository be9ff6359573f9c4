#pragma once

#include <QWidget>

#include "core/4_scenario/document/schema.h"
#include "core/4_scenario/syntax/node.h"
#include "ui/workspace/document.h"

namespace streamscope {

/// Edits one field's value. Text is free, since `$name` and `$(…)` may stand anywhere, but the
/// value's shape always fits the schema.
class FieldEditor : public QWidget {
  Q_OBJECT

 public:
  using QWidget::QWidget;

  [[nodiscard]] virtual Node value() const = 0;
  /// Leaves alone whatever already shows this value, so that typing is not disturbed.
  virtual void present(const Node& value, const Vocabulary& vocabulary) = 0;

 signals:
  /// By the user, not by `present`.
  void edited();
};

/// Null for a field that is not edited in a form, such as a loop's steps.
FieldEditor* createEditor(const FieldSpec& spec);

/// For a field that holds a single value. `spec` must outlive it.
FieldEditor* createScalarEditor(const FieldSpec& spec);

/// For one entry of a variant's `expect`.
FieldEditor* createExpectationEditor();

}  // namespace streamscope
