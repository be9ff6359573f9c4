#include "core/4_scenario/syntax/sharing.h"

#include "core/1_base/text.h"
#include "core/4_scenario/syntax/scenario_error.h"
#include "core/4_scenario/syntax/yaml_reader.h"

namespace streamscope {

std::string withoutComments(const std::string& text) {
  try {
    return contains(text, "#") ? eraseComments(text) : text;
  } catch (const ScenarioError& /*notYaml*/) {
    return {};
  }
}

std::string withoutFolders(std::string text) {
  try {
    const Node root = contains(text, "/") ? readYaml(text).root : Node();
    for (const Node& field : root.children) {
      const std::string folder = field.text.substr(0, field.text.rfind('/') + 1);
      if (sameIgnoringCase(field.key, "profile") && folder.size() > 1 &&
          contains("/~", folder.substr(0, 1))) {
        for (auto at = text.find(folder); at != std::string::npos; at = text.find(folder, at)) {
          text.erase(at, folder.size());
        }
      }
    }
    return text;
  } catch (const ScenarioError& /*notYaml*/) {
    return {};
  }
}

}  // namespace streamscope
