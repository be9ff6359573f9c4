#include "core/4_scenario/document/json_schema.h"

#include "core/1_base/json.h"
#include "core/4_scenario/document/schema.h"

namespace streamscope {
namespace {

Json definition(std::string_view name) {
  return {{"$ref", "#/definitions/" + std::string(name)}};
}

Json anyOf(std::initializer_list<Json> choices) {
  return {{"anyOf", Json::array_t(choices)}};
}

/// Whatever is left blank counts as empty.
Json listOf(const Json& item) {
  return {{"type", {"array", "null"}}, {"items", item}};
}
Json mapOf(const Json& value) {
  return {{"type", {"object", "null"}}, {"additionalProperties", value}};
}

/// Text that is a number with one of `units`.
Json quantity(std::string_view units) {
  return {
      {"type", "string"},
      {"pattern", R"(^\s*[+-]?[0-9.]+([eE][+-]?[0-9]+)?\s*()" + std::string(units) + R"()\s*$)"}};
}

Json schemaOf(const FormSpec& form);

Json schemaOf(const FieldSpec& field) {
  Json number{{"type", "integer"}, {"minimum", field.least}};
  if (field.most != FieldSpec().most) {
    number["maximum"] = field.most;
  }
  const Json unknown = definition("expression");
  switch (field.type) {
    case FieldType::Whole:
      return anyOf({number, quantity(""), unknown});
    case FieldType::Time:
      return anyOf({{{"const", 0}}, quantity("[nNuUµμmM]?[sS]"), unknown});
    case FieldType::Size:
      return anyOf({number, quantity("([kKmMgGtT][iI]?)?[bB]|"), unknown});
    case FieldType::Truth:
      return anyOf({{{"enum", {true, false, "true", "false"}}}, unknown});
    case FieldType::Choice:
      return anyOf({{{"enum", field.choices}}, unknown});
    case FieldType::Text:
    case FieldType::Stream:
    case FieldType::Event:
    case FieldType::Buffer:
    case FieldType::Line:
    case FieldType::Prose:
      return anyOf({definition("scalar")});
    case FieldType::Lines:
      return listOf(definition("scalar"));
    case FieldType::Region:
      return anyOf({definition("region")});
    case FieldType::Regions:
      return anyOf({definition("region"), listOf(definition("region"))});
    case FieldType::Bindings:
      return mapOf(definition("scalar"));
    case FieldType::Steps:
      return listOf(definition("step"));
    case FieldType::Threads:
      return listOf(listOf(definition("step")));
    case FieldType::Record:
      return schemaOf(*field.form);
    case FieldType::Declarations:
      return mapOf(schemaOf(*field.form));
    case FieldType::Expectations:
      break;
  }
  const std::vector kinds(expectationKinds().begin(), expectationKinds().end());
  return listOf({{"type", "object"},
                 {"minProperties", 1},
                 {"maxProperties", 1},
                 {"propertyNames", {{"enum", kinds}}}});
}

Json schemaOf(const FormSpec& form) {
  Json schema = mapOf(false);
  schema["description"] = form.help;
  for (const FieldSpec& field : form.fields) {
    Json& property = schema["properties"][std::string(field.name)] = schemaOf(field);
    if (!field.help.empty()) {
      property["description"] =
          std::string(field.help) +
          (field.fallback.empty() ? "" : " By default, " + std::string(field.fallback) + '.');
    }
    if (field.required) {
      schema["type"] = "object";
      schema["required"].push_back(field.name);
    }
  }
  return schema;
}

Json schemaOfStep() {
  Json withFields{{"type", "object"},
                  {"minProperties", 1},
                  {"maxProperties", 1},
                  {"additionalProperties", false}};
  Json bare{{"enum", Json::array()}};
  for (const std::string_view keyword : kStepKeywords) {
    const Json fields = schemaOf(stepForm(*enumFromName<StepKind>(keyword)));
    withFields["properties"][std::string(keyword)] = fields;
    if (!fields.contains("required")) {
      bare["enum"].push_back(keyword);
    }
  }
  return anyOf({withFields, bare});
}

}  // namespace

std::string scenarioJsonSchema() {
  Json schema{{"$schema", "http://json-schema.org/draft-07/schema#"},
              {"title", "Streamscope scenario"}};
  schema.update(schemaOf(scenarioForm()));
  schema["description"] = "CUDA calls for Streamscope to run, simulate or check.";
  Json& definitions = schema["definitions"];
  definitions["scalar"] = {{"type", {"string", "number", "boolean", "null"}}};
  definitions["expression"] = {{"type", {"string", "null"}}, {"pattern", "\\$"}};
  definitions["region"] = anyOf({definition("scalar"), schemaOf(regionForm())});
  definitions["step"] = schemaOfStep();
  return schema.dump(2) + '\n';
}

}  // namespace streamscope
