#include "core/4_scenario/expand/field_reader.h"

#include <algorithm>

#include <fmt/core.h>

#include "core/1_base/text.h"
#include "core/4_scenario/syntax/scenario_error.h"

namespace streamscope {

FieldReader::FieldReader(const Node& fields, const FormSpec& form, Scope& scope)
    : fields_(fields), form_(form), scope_(scope) {
  slots_.reserve(form.fields.size());
  for (const FieldSpec& spec : form.fields) {
    if (find(spec.name) != nullptr) {
      throw std::logic_error(fmt::format("two fields of {} have one key", form.name));
    }
    const Node& node = fields[spec.name];
    slots_.push_back({keyOf(spec.name), !node.empty(), node.empty() && spec.required,
                      node.text.find('$') == std::string::npos, &spec, &node});
    std::size_t at = bucketOf(slots_.back().key);
    while (buckets_[at] != 0) {
      at = (at + 1) % kBuckets;
    }
    buckets_[at] = static_cast<std::uint8_t>(slots_.size());
  }
}

void FieldReader::refuse(std::string_view name) const {
  if (find(name) == nullptr) {
    throw std::logic_error(fmt::format("the schema of {} has no '{}'", form_.name, name));
  }
  throw ScenarioError({.position = fields_.keyAt, .field = std::string(name)},
                      fmt::format("a {} needs '{}'", form_.name, name));
}

const Value& FieldReader::evaluated(const Slot& slot) const {
  if (!slot.isConstant || !slot.value) {
    slot.value = slot.isGiven ? scope_.valueOf(*slot.node) : Value::literal(slot.spec->fallback);
  }
  return *slot.value;
}

bool FieldReader::truth(std::string_view name) const {
  try {
    return value(name).asTruth();
  } catch (const ValueError& error) {
    fail(name, error.what());
  }
}

std::int64_t FieldReader::number(std::string_view name) const {
  const Slot& slot = slotOf(name);
  const FieldSpec& field = *slot.spec;
  const Value& given = evaluated(slot);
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
  const std::vector<std::string_view>& choices = slotOf(name).spec->choices;
  const std::string given = text(name);
  const auto found = std::ranges::find(choices, lowerCase(trimmed(given)));
  if (found == choices.end()) {
    fail(name, fmt::format("'{}' is not known{}", given, suggestion(given, choices)));
  }
  return *found;
}

void FieldReader::fail(std::string_view name, std::string_view cause) const {
  throw ScenarioError::ofField(has(name) ? fields_[name].at : fields_.keyAt, name, cause);
}

}  // namespace streamscope
