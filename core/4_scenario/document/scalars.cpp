#include "core/4_scenario/document/scalars.h"

#include <algorithm>

namespace streamscope {
namespace {

void visitFields(Node& fields, const FormSpec& form, const ScalarVisitor& visit);

void visitRegion(Node& region, const ScalarVisitor& visit) {
  if (region.isScalar()) {
    visit(region.text, *regionForm().find("buffer"));
  } else {
    visitFields(region, regionForm(), visit);
  }
}

void visitText(Node& node, const FieldSpec& field, const ScalarVisitor& visit) {
  visit(node.text, field);
  for (Node& child : node.children) {
    visitText(child, field, visit);
  }
}

void visitFields(Node& fields, const FormSpec& form, const ScalarVisitor& visit) {
  for (Node& field : fields.children) {
    switch (const FieldSpec& spec = *form.find(field.key); spec.type) {
      case FieldType::Line:
      case FieldType::Lines:
      case FieldType::Prose:
      case FieldType::Steps:
      case FieldType::Threads:
        break;
      case FieldType::Region:
        visitRegion(field, visit);
        break;
      case FieldType::Regions:
        std::ranges::for_each(field.children, [&](Node& region) { visitRegion(region, visit); });
        break;
      case FieldType::Record:
        visitFields(field, *spec.form, visit);
        break;
      case FieldType::Declarations:
        std::ranges::for_each(field.children,
                              [&](Node& entry) { visitFields(entry, *spec.form, visit); });
        break;
      case FieldType::Bindings:
      case FieldType::Expectations:
        visitText(field, spec, visit);
        break;
      default:
        visit(field.text, spec);
    }
  }
}

}  // namespace

void forEachScalar(Scenario& scenario, const ScalarVisitor& visit) {
  visitFields(scenario.fields, scenarioForm(), visit);
  forEachStep(scenario.steps,
              [&](Step& step) { visitFields(step.fields, stepForm(step.kind), visit); });
}

}  // namespace streamscope
