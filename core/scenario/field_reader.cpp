#include "core/scenario/field_reader.h"

#include <algorithm>

#include <fmt/core.h>

#include "core/base/text.h"
#include "core/scenario/scenario_error.h"

namespace streamscope {

const FieldSpec& FieldReader::spec(std::string_view name) const {
  const FieldSpec* found = form_.find(name);
  if (found == nullptr) {
    throw std::logic_error(fmt::format("the schema of {} has no '{}'", form_.name, name));
  }
  return *found;
}

const Node& FieldReader::node(std::string_view name) const {
  const Node& field = fields_[name];
  if (field.empty() && spec(name).required) {
    throw ScenarioError(fields_.keyAt, fmt::format("a {} needs '{}'", form_.name, name));
  }
  return field;
}

Value FieldReader::value(std::string_view name) const {
  const Node& field = node(name);
  return field.empty() ? Value::literal(spec(name).fallback) : scope_.valueOf(field);
}

bool FieldReader::truth(std::string_view name) const {
  try {
    return value(name).asTruth();
  } catch (const ValueError& error) {
    fail(name, error.what());
  }
}

std::int64_t FieldReader::number(std::string_view name) const {
  const FieldSpec& field = spec(name);
  const Value given = value(name);
  std::int64_t result = 0;
  try {
    if (field.type == FieldType::Time) {
      result = given.asTime();
    } else {
      result = field.type == FieldType::Size ? given.asSize() : given.asWhole();
    }
  } catch (const ValueError& error) {
    const std::string& written = fields_[name].text;
    const bool bareArithmetic = written.find("$(") == std::string::npos &&
                                written.find_first_of("+*/") != std::string::npos;
    fail(name,
         fmt::format("{}{}", error.what(), bareArithmetic ? "; arithmetic goes inside $( )" : ""));
  }
  if (result < field.least) {
    fail(name, fmt::format("must be at least {}, not {}", field.least, given.asText()));
  }
  if (result > field.most) {
    fail(name, fmt::format("must be at most {}, not {}", field.most, given.asText()));
  }
  return result;
}

std::string_view FieldReader::choice(std::string_view name) const {
  const std::vector<std::string_view>& choices = spec(name).choices;
  const std::string given = text(name);
  const auto found = std::ranges::find(choices, lowerCase(trimmed(given)));
  if (found == choices.end()) {
    fail(name, fmt::format("'{}' is not known{}", given, suggestion(given, choices)));
  }
  return *found;
}

void FieldReader::fail(std::string_view name, std::string_view cause) const {
  throw ScenarioError(has(name) ? fields_[name].at : fields_.keyAt,
                      fmt::format("{}: {}", name, cause));
}

}  // namespace streamscope
