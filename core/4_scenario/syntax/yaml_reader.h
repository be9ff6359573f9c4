#pragma once

#include <string>
#include <vector>

#include "core/4_scenario/syntax/node.h"

namespace streamscope {

struct YamlDocument {
  Node root;  ///< Comments that open the file are above this.
  std::vector<std::string> closingComments;
};

/// Reads UTF-8 YAML, with comments and with aliases and merge keys expanded. Throws `ScenarioError`
/// for bad syntax, a repeated key, a second document, and what passes the limits.
YamlDocument readYaml(const std::string& original);

/// The same text without its comments. Throws likewise.
std::string eraseComments(const std::string& original);

}  // namespace streamscope
