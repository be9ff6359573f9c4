#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/4_scenario/syntax/expression.h"
#include "core/4_scenario/syntax/node.h"

namespace streamscope {

/// The parameters, loop counters and `let` names in force at one point of a scenario. An inner name
/// hides an outer one.
class Scope {
 public:
  /// Evaluates the map `parameters`, whose values may use each other in any order.
  explicit Scope(const Node& parameters);
  Scope(const Scope&) = delete;
  Scope& operator=(const Scope&) = delete;
  ~Scope() = default;

  /// Evaluates a scalar. A `ScenarioError` names it by its key.
  Value valueOf(const Node& scalar);

  void bind(std::string_view name, Value value);
  [[nodiscard]] std::size_t size() const { return bindings_.size(); }
  /// Forgets the names bound since `size()` was `count`.
  void shrinkTo(std::size_t count);

 private:
  struct Binding {
    std::string name;
    std::optional<Value> value;
    const Node* definition = nullptr;  ///< Of a parameter that is still to be evaluated.
  };

  std::optional<Value> lookUp(std::string_view name);

  std::vector<Binding> bindings_;
  Names names_;
};

}  // namespace streamscope
