#pragma once

#include <string>

#include <nlohmann/json.hpp>

namespace streamscope {

/// Keeps its keys in the order in which they were written.
using Json = nlohmann::ordered_json;

/// On one line unless `indent` is given, and with bad UTF-8 replaced rather than refused.
inline std::string serialised(const Json& json, int indent = -1) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

}  // namespace streamscope
