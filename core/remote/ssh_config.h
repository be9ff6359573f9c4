#pragma once

#include <string>
#include <vector>

namespace streamscope {

/// The names that ~/.ssh/config gives to hosts, to offer as choices. It follows no Include.
std::vector<std::string> configuredHosts();

}  // namespace streamscope
