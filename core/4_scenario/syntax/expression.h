#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/1_base/value.h"

namespace streamscope {

/// The names that an expression can use.
struct Names {
  std::function<std::optional<Value>(std::string_view)> lookUp;
  std::function<std::vector<std::string_view>()> all;  ///< For "did you mean".
};

/// Evaluates a scalar. One that is a single `$name` or `$(expression)` keeps that value's type;
/// otherwise each is replaced by its text, `$$` by `$`, and the result is read as a literal.
/// Throws `ValueError`. docs/scenarios.md has the grammar.
Value evaluate(std::string_view scalar, const Names& names);

/// Throws a `ValueError`, with advice on YAML's commas, if a `$(` is never closed.
void checkExpressionsClosed(std::string_view scalar);

/// `scalar` with every use of the name `from` changed to `to`.
std::string withNameReplaced(std::string_view scalar, std::string_view from, std::string_view to);

/// Whether `name` can be used in an expression.
bool isIdentifier(std::string_view name);

/// The message for a name that is not an identifier.
std::string notAnIdentifier(std::string_view name);

}  // namespace streamscope
