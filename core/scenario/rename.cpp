#include "core/scenario/rename.h"

#include <algorithm>
#include <functional>

#include <fmt/core.h>

#include "core/base/error.h"
#include "core/scenario/edit.h"
#include "core/scenario/expression.h"

namespace streamscope {
namespace {

using ScalarVisitor = std::function<void(std::string& text, FieldType type)>;

void visitFields(Node& fields, const FormSpec& form, const ScalarVisitor& visit);

void visitRegion(Node& region, const ScalarVisitor& visit) {
  if (region.isScalar()) {
    visit(region.text, FieldType::Buffer);
  } else {
    visitFields(region, regionForm(), visit);
  }
}

void visitText(Node& node, const ScalarVisitor& visit) {
  visit(node.text, FieldType::Text);
  for (Node& child : node.children) {
    visitText(child, visit);
  }
}

/// Visits every scalar in which expressions work.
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
        visitText(field, visit);
        break;
      default:
        visit(field.text, spec.type);
    }
  }
}

bool binds(const Step& step, const std::string& name) {
  return step.fields["as"].text == name || step.fields["let"].find(name) != nullptr;
}

/// A loop's own name would capture the uses of a parameter called the same, or lose its own.
void checkNoLoopBinds(const Scenario& scenario, const std::string& name) {
  forEachStep(scenario.steps, [&](const Step& step) {
    if (binds(step, name)) {
      throw Error(Fault::BadInput, fmt::format("a loop also uses the name '{}'", name));
    }
  });
}

ScalarVisitor parameterRenamer(Scenario& scenario, const std::string& from, const std::string& to) {
  if (!isIdentifier(to)) {
    throw Error(Fault::BadInput, notAnIdentifier(to));
  }
  checkNoLoopBinds(scenario, from);
  checkNoLoopBinds(scenario, to);
  for (Node& variant : section(scenario, "variants").children) {
    Node* settings = variant.find("set");
    if (Node* setting = settings == nullptr ? nullptr : settings->find(from)) {
      setting->key = to;
    }
  }
  return [=](std::string& text, FieldType) { text = withNameReplaced(text, from, to); };
}

/// A declaration with a count is used as "s0" or "s$i".
ScalarVisitor symbolRenamer(const Node& declarations, FieldType symbol, const std::string& from,
                            const std::string& to) {
  if (to.empty() || to.find('$') != std::string::npos) {
    throw Error(Fault::BadInput, "a name cannot be empty or hold a '$'");
  }
  const bool numbered = !declarations[from]["count"].empty();
  return [=](std::string& text, FieldType type) {
    if (type != symbol || !text.starts_with(from)) {
      return;
    }
    const std::string_view rest = std::string_view(text).substr(from.size());
    const bool isNumber = !rest.empty() && declarations.find(text) == nullptr &&
                          rest.find_first_not_of("0123456789") == std::string_view::npos;
    if (numbered ? isNumber || rest.starts_with('$') : rest.empty()) {
      text.replace(0, from.size(), to);
    }
  };
}

}  // namespace

void renameEntry(Scenario& scenario, std::string_view sectionName, const std::string& from,
                 const std::string& to) {
  const Node& entries = scenario.fields[sectionName];
  if (from == to || entries.find(from) == nullptr) {
    return;
  }
  if (entries.find(to) != nullptr) {
    throw Error(Fault::BadInput, fmt::format("the name '{}' is taken", to));
  }
  const FieldType symbol = sectionName == "streams" ? FieldType::Stream : FieldType::Buffer;
  const ScalarVisitor rename = sectionName == "params" ? parameterRenamer(scenario, from, to)
                                                       : symbolRenamer(entries, symbol, from, to);
  visitFields(scenario.fields, scenarioForm(), rename);
  forEachStep(scenario.steps,
              [&](Step& step) { visitFields(step.fields, stepForm(step.kind), rename); });
  section(scenario, sectionName).find(from)->key = to;
}

}  // namespace streamscope
