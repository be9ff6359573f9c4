#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace streamscope {

/// Counted from 1, in characters. Line 0 means that it came from no file.
struct SourcePosition {
  int line = 0;
  int column = 0;
};

/// Comment lines without their "#".
struct Comments {
  std::vector<std::string> above;
  std::string beside;

  [[nodiscard]] bool empty() const { return above.empty() && beside.empty(); }
};

/// A value as its author wrote it: unevaluated, in order, with its place and its comments.
struct Node {
  enum class Shape : std::uint8_t { Scalar, List, Map };

  Shape shape = Shape::Scalar;
  std::string key;             ///< Its name, in a map.
  std::string text;            ///< Of a scalar. Empty stands for "not given".
  std::vector<Node> children;  ///< Of a list or a map.
  SourcePosition keyAt;
  SourcePosition at;
  Comments comments;

  static Node scalar(std::string_view text) { return {.text = std::string(text)}; }
  static Node list() { return {.shape = Shape::List}; }
  static Node map() { return {.shape = Shape::Map}; }

  [[nodiscard]] bool isScalar() const { return shape == Shape::Scalar; }
  [[nodiscard]] bool empty() const { return text.empty() && children.empty(); }

  /// The child called `name`, or null.
  [[nodiscard]] const Node* find(std::string_view name) const;
  Node* find(std::string_view name);

  /// The child called `name`, or an empty scalar.
  const Node& operator[](std::string_view name) const;

  /// Adds the child `name`, or replaces its value while keeping its place and comments.
  Node& set(std::string_view name, Node value);
  Node& set(std::string_view name, std::string_view value) { return set(name, scalar(value)); }

  void erase(std::string_view name);
};

/// Whether two nodes say the same, wherever they stand and whatever their comments.
bool sameValue(const Node& a, const Node& b);

}  // namespace streamscope
