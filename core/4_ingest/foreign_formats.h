#pragma once

#include <filesystem>
#include <string_view>

namespace streamscope {

/// What a file is that Streamscope cannot read, and the way to convert it if there is one; empty if
/// it is none that it knows. `start` is the file's first bytes.
std::string_view describeForeignFormat(const std::filesystem::path& path, std::string_view start);

}  // namespace streamscope
