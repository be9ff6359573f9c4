#pragma once

#include <string>

#include <nlohmann/json.hpp>

#include "core/1_base/plain_text.h"

namespace streamscope {

/// Keeps its keys in the order in which they were written.
using Json = nlohmann::ordered_json;

/// On one line unless `indent` is given, and with bad UTF-8 replaced rather than refused.
inline std::string serialised(const Json& json, int indent = -1) {
  std::string text = json.dump(indent, ' ', false, Json::error_handler_t::replace);
  // JSON lets some control characters stand as they are, and a terminal would obey them.
  return hasUpperControl(text) ? json.dump(indent, ' ', true, Json::error_handler_t::replace)
                               : text;
}

}  // namespace streamscope
