#pragma once

#include <string>
#include <string_view>

#include "core/4_scenario/document/scenario.h"

namespace streamscope {

/// Renames an entry of "params", "streams", "buffers" or "variants", and its uses throughout the
/// scenario. Throws `Error` if the new name is taken or cannot be used.
void renameEntry(Scenario& scenario, std::string_view sectionName, const std::string& from,
                 const std::string& to);

}  // namespace streamscope
