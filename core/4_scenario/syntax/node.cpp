#include "core/4_scenario/syntax/node.h"

#include <algorithm>

namespace streamscope {

const Node* Node::find(std::string_view name) const {
  const auto child = std::ranges::find(children, name, &Node::key);
  return child == children.end() ? nullptr : &*child;
}

Node* Node::find(std::string_view name) {
  const auto child = std::ranges::find(children, name, &Node::key);
  return child == children.end() ? nullptr : &*child;
}

const Node& Node::operator[](std::string_view name) const {
  static const Node kAbsent;
  const Node* child = find(name);
  return child == nullptr ? kAbsent : *child;
}

Node& Node::set(std::string_view name, Node value) {
  shape = Shape::Map;
  value.key = name;
  Node* child = find(name);
  if (child == nullptr) {
    return children.emplace_back(std::move(value));
  }
  value.comments = std::move(child->comments);
  return *child = std::move(value);
}

void Node::erase(std::string_view name) {
  std::erase_if(children, [&](const Node& child) { return child.key == name; });
}

bool sameValue(const Node& a, const Node& b) {
  return a.text == b.text && std::ranges::equal(a.children, b.children, [](auto& x, auto& y) {
           return x.key == y.key && sameValue(x, y);
         });
}

}  // namespace streamscope
