#include "core/4_scenario/document/parse.h"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "core/1_base/encoding.h"
#include "core/1_base/files.h"
#include "core/1_base/text.h"
#include "core/4_scenario/program/limits.h"
#include "core/4_scenario/syntax/expression.h"
#include "core/4_scenario/syntax/scenario_error.h"
#include "core/4_scenario/syntax/yaml_reader.h"

namespace streamscope {
namespace {

using Shape = Node::Shape;

/// Something left blank counts as an empty list or map.
void requireShape(Node& node, Shape shape, std::string_view what, std::string_view example) {
  if (node.isScalar() && node.empty()) {
    node.shape = shape;
  }
  if (node.shape != shape) {
    throw ScenarioError(node.at, "{} must be {}", what, example);
  }
}

std::string inQuotes(const Node& node) {
  return node.key.empty() ? "this" : fmt::format("'{}'", node.key);
}

/// Lowers the key of `node`, which must be one of `known`.
void requireKeyword(Node& node, std::span<const std::string_view> known, std::string_view what) {
  const std::string keyword = lowerCase(node.key);
  if (std::ranges::find(known, keyword) == known.end()) {
    throw ScenarioError(node.keyAt, "'{}' is not {}{}", elided(node.key, 60), what,
                        suggestion(node.key, known));
  }
  node.key = keyword;
}

/// In brackets, YAML reads "1,5ms" as the value 1 followed by a key "5ms".
void rejectDecimalComma(const Node& before, const Node& node) {
  const auto isDigit = [](char c) { return c >= '0' && c <= '9'; };
  if (node.empty() && isDigit(node.key.front()) && !before.text.empty() &&
      isDigit(before.text.back())) {
    throw ScenarioError(before.at,
                        "'{},{}' has a comma; write decimals with a point, and no commas",
                        before.text, node.key);
  }
}

/// Brings a tree to the schema's shape, moving its steps out as it goes.
class Parser {
 public:
  [[nodiscard]] std::size_t stepCount() const { return stepCount_; }

  /// Returns the steps of the form's `steps` or `each` field, which is left in place, empty, for
  /// its comments.
  std::vector<Step> checkForm(Node& node, const FormSpec& form) {
    requireShape(node, Shape::Map, fmt::format("a {}", form.name),
                 fmt::format("a set of fields, such as {{{}: …}}",
                             form.find("steps") != nullptr ? "steps" : form.fields.front().name));
    const std::vector<std::string_view> known = namesOf(form.fields, &FieldSpec::name);
    std::vector<Step> steps;
    const Node* before = &node;
    for (Node& field : node.children) {
      rejectDecimalComma(*std::exchange(before, &field), field);
      requireKeyword(field, known, fmt::format("a field of {}", form.name));
      if (node.find(field.key) != &field) {
        throw ScenarioError(field.keyAt, "'{}' is given twice", field.key);
      }
      if (const FieldSpec& spec = *form.find(field.key); spec.type == FieldType::Steps) {
        steps = takeSteps(field);
      } else if (spec.type == FieldType::Threads) {
        steps = takeThreads(field);
      } else {
        checkField(field, spec);
      }
    }
    return steps;
  }

  std::vector<Step> takeSteps(Node& list) {
    requireShape(list, Shape::List, "'steps'", "a list, with a '-' before each step");
    std::vector<Step> steps;
    for (Node& item : std::exchange(list.children, {})) {
      steps.push_back(takeStep(item));
    }
    return steps;
  }

 private:
  static void checkScalar(Node& node) {
    requireShape(node, Shape::Scalar, inQuotes(node), "a single value");
  }

  void checkField(Node& field, const FieldSpec& spec) {
    switch (spec.type) {
      case FieldType::Lines:
        requireShape(field, Shape::List, inQuotes(field), "a list, such as [a, b]");
        std::ranges::for_each(field.children, checkScalar);
        break;
      case FieldType::Region:
        checkRegion(field);
        break;
      case FieldType::Regions:
        checkRegions(field);
        break;
      case FieldType::Bindings:
        checkBindings(field);
        break;
      case FieldType::Record:
        checkForm(field, *spec.form);
        break;
      case FieldType::Declarations:
        requireShape(field, Shape::Map, inQuotes(field), "a set of names, such as {a: {}, b: {}}");
        for (Node& declaration : field.children) {
          checkForm(declaration, *spec.form);
        }
        break;
      case FieldType::Expectations:
        checkExpectations(field);
        break;
      default:
        checkScalar(field);
    }
  }

  void checkRegion(Node& region) {
    if (!region.isScalar()) {
      checkForm(region, regionForm());
    }
  }

  void checkRegions(Node& field) {
    if (field.shape != Shape::List && !field.empty()) {  // One region needs no brackets.
      Node only = field;
      only.key.clear();
      only.comments = {};
      field.text.clear();
      field.children = {std::move(only)};
    }
    field.shape = Shape::List;
    for (Node& region : field.children) {
      checkRegion(region);
    }
  }

  static void checkBindings(Node& field) {
    requireShape(field, Shape::Map, inQuotes(field), "a set of names and values, such as {n: 4}");
    if (field.children.size() > limits::kParameters) {
      throw ScenarioError(field.at, "more than {} names", limits::kParameters);
    }
    const Node* before = &field;
    for (Node& binding : field.children) {
      rejectDecimalComma(*std::exchange(before, &binding), binding);
      if (!isIdentifier(binding.key)) {
        throw ScenarioError(binding.keyAt, notAnIdentifier(binding.key));
      }
      checkScalar(binding);
    }
  }

  static void checkExpectations(Node& field) {
    constexpr std::string_view kExample = "like {overlap: [a, b]}";
    requireShape(field, Shape::List, "'expect'", fmt::format("a list of entries {}", kExample));
    for (Node& entry : field.children) {
      if (entry.shape != Shape::Map || entry.children.size() != 1) {
        throw ScenarioError(entry.at, "an expectation is one entry {}", kExample);
      }
      Node& expectation = entry.children.front();
      requireKeyword(expectation, expectationKinds(), "an expectation");
      const bool twoLabels = expectation.shape == Shape::List && expectation.children.size() == 2 &&
                             std::ranges::all_of(expectation.children, &Node::isScalar);
      if ((expectation.key == "overlap" || expectation.key == "serial") && !twoLabels) {
        throw ScenarioError(expectation.at, inQuotes(expectation) + " takes two labels: [a, b]");
      }
    }
  }

  std::vector<Step> takeThreads(Node& list) {
    constexpr std::string_view kExample =
        "a list with a list of steps for each thread, as in [[a, b], [c]]";
    requireShape(list, Shape::List, "'each'", kExample);
    std::vector<Step> threads;
    for (Node& item : std::exchange(list.children, {})) {
      requireShape(item, Shape::List, "'each'", kExample);
      Step& thread =
          threads.emplace_back(Step{.id = StepId(stepCount_++), .kind = StepKind::Thread});
      thread.fields.keyAt = thread.fields.at = item.at;
      if (!item.empty() &&
          item.children.front().keyAt.line == item.keyAt.line) {  // "- - kernel: {}  # …"
        item.children.front().comments.beside = std::exchange(item.comments.beside, {});
      }
      thread.fields.comments = item.comments;
      thread.body = takeSteps(item);
    }
    return threads;
  }

  Step takeStep(Node& item) {
    if (item.isScalar() && !item.empty()) {  // "- sync" is "- sync: {}".
      item.children = {{.key = item.text, .keyAt = item.at, .at = item.at}};
    } else if (item.shape != Shape::Map || item.empty()) {
      throw ScenarioError(item.at, "expected a step, such as 'kernel: {duration: 1ms}'");
    }
    Node& fields = item.children.front();
    requireKeyword(fields, kStepKeywords, "a step");
    if (item.children.size() > 1) {
      throw ScenarioError(item.children[1].keyAt,
                          "'{}' has the same indentation as '{}'; indent it further to make it a "
                          "field, or start a new step with '-'",
                          item.children[1].key, fields.key);
    }
    Step step{.id = StepId(stepCount_++),
              .kind = enumFromName<StepKind>(fields.key).value_or(StepKind::Kernel)};
    step.body = checkForm(fields, stepForm(step.kind));
    step.fields = std::move(fields);
    Comments& comments = step.fields.comments;
    comments.above.insert(comments.above.begin(), item.comments.above.begin(),
                          item.comments.above.end());
    comments.beside.insert(0, item.comments.beside);
    return step;
  }

  std::size_t stepCount_ = 0;
};

}  // namespace

Scenario parseScenario(const std::string& text, std::string_view fileName) {
  try {
    YamlDocument document = readYaml(text);
    checkVersion(document.root, "scenarios", kScenarioVersion);
    Scenario scenario{.fileName = std::string(fileName),
                      .closingComments = std::move(document.closingComments)};
    Parser parser;
    scenario.steps = parser.checkForm(document.root, scenarioForm());
    scenario.stepsNumbered = parser.stepCount();
    if (document.root.find("steps") == nullptr) {
      throw ScenarioError(SourcePosition{1, 1}, "a scenario needs 'steps'");
    }
    scenario.fields = std::move(document.root);
    return scenario;
  } catch (const ScenarioError& error) {
    throw error.inFile(fileName);
  }
}

std::vector<Step> parseSteps(const std::string& text) {
  YamlDocument document = readYaml(text);
  if (document.root.shape != Shape::List) {
    return parseScenario(text, {}).steps;
  }
  if (!document.root.empty()) {
    document.root.children.front().comments.above = document.root.comments.above;
  }
  return Parser().takeSteps(document.root);
}

std::string readScenarioText(const std::filesystem::path& path) {
  return decodeText(readFile(path, limits::kScenarioBytes), path.native());
}

void checkVersion(const Node& root, std::string_view files, int version) {
  const std::string current = std::to_string(version);
  for (const Node& field : root.children) {
    if (lowerCase(field.key) == "version" && field.text != current &&
        field.text != current + ".0") {
      throw ScenarioError(field.at,
                          "this Streamscope reads {} of version {}, not "
                          "'{}'; a later version needs a newer Streamscope",
                          files, version, elided(field.text, 20));
    }
  }
}

}  // namespace streamscope
