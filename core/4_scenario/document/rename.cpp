#include "core/4_scenario/document/rename.h"

#include "core/1_base/error.h"
#include "core/4_scenario/document/edit.h"
#include "core/4_scenario/document/scalars.h"
#include "core/4_scenario/syntax/expression.h"

namespace streamscope {
namespace {

/// A loop's own name would capture the uses of a parameter called the same, or lose its own.
void checkNoLoopBinds(const Scenario& scenario, const std::string& name) {
  forEachStep(scenario.steps, [&](const Step& step) {
    if (step.fields["as"].text == name || step.fields["let"].find(name) != nullptr) {
      throw Error(Fault::BadInput, "a loop also uses the name '{}'", name);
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
  return [=](std::string& text, const FieldSpec&) { text = withNameReplaced(text, from, to); };
}

/// A declaration with a count is used as "s0" or "s$i".
ScalarVisitor symbolRenamer(const Node& declarations, FieldType symbol, const std::string& from,
                            const std::string& to) {
  if (to.empty() || to.find('$') != std::string::npos) {
    throw Error(Fault::BadInput, "a name cannot be empty or hold a '$'");
  }
  const bool numbered = !declarations[from]["count"].empty();
  return [=](std::string& text, const FieldSpec& field) {
    if (field.type != symbol || !text.starts_with(from)) {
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

void renameVariantsUses(Scenario& scenario, const std::string& from, const std::string& to) {
  if (to.empty()) {
    throw Error(Fault::BadInput, "a name cannot be empty");
  }
  for (Node& variant : section(scenario, "variants").children) {
    Node* const expectations = variant.find("expect");
    for (Node& entry :
         expectations != nullptr ? std::span(expectations->children) : std::span<Node>()) {
      if (entry["slower_than"]["variant"].text == from) {
        entry.find("slower_than")->set("variant", to);
      }
    }
  }
}

}  // namespace

void renameEntry(Scenario& scenario, std::string_view sectionName, const std::string& from,
                 const std::string& to) {
  const Node& entries = scenario.fields[sectionName];
  if (from == to || entries.find(from) == nullptr) {
    return;
  }
  if (entries.find(to) != nullptr) {
    throw Error(Fault::BadInput, "the name '{}' is taken", to);
  }
  if (sectionName == "variants") {
    renameVariantsUses(scenario, from, to);
  } else if (sectionName == "params") {
    forEachScalar(scenario, parameterRenamer(scenario, from, to));
  } else {
    const FieldType symbol = sectionName == "streams" ? FieldType::Stream : FieldType::Buffer;
    forEachScalar(scenario, symbolRenamer(entries, symbol, from, to));
  }
  section(scenario, sectionName).find(from)->key = to;
}

}  // namespace streamscope
