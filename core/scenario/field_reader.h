#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "core/scenario/schema.h"
#include "core/scenario/scope.h"

namespace streamscope {

/// Evaluates the fields of one step, stream or region, with the schema's defaults and bounds.
/// Every failure is a `ScenarioError` at the field concerned.
class FieldReader {
 public:
  FieldReader(const Node& fields, const FormSpec& form, Scope& scope)
      : fields_(fields), form_(form), scope_(scope) {}

  [[nodiscard]] bool has(std::string_view name) const { return !fields_[name].empty(); }
  /// The field as written; an empty node if it is absent and not required.
  [[nodiscard]] const Node& node(std::string_view name) const;

  [[nodiscard]] Value value(std::string_view name) const;
  [[nodiscard]] std::string text(std::string_view name) const { return value(name).asText(); }
  [[nodiscard]] bool truth(std::string_view name) const;
  /// A whole number, nanoseconds or bytes, as the schema says.
  [[nodiscard]] std::int64_t number(std::string_view name) const;
  /// One of the schema's choices, in the schema's spelling.
  [[nodiscard]] std::string_view choice(std::string_view name) const;

  [[noreturn]] void fail(std::string_view name, std::string_view cause) const;

 private:
  [[nodiscard]] const FieldSpec& spec(std::string_view name) const;

  const Node& fields_;
  const FormSpec& form_;
  Scope& scope_;
};

}  // namespace streamscope
