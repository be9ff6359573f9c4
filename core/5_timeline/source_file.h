#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>

// A trace names source files, but holds none of their text.
namespace streamscope {

/// The regular file that a stack frame's `name` stands for on this machine. If the name does not
/// lead to one by itself, each ending of it is tried in each of `folders`, the longest ending
/// first: for "/a/b/c.py" those are "a/b/c.py", "b/c.py" and "c.py".
std::optional<std::filesystem::path> findSourceFile(std::string_view name,
                                                    std::span<const std::filesystem::path> folders);

/// Fit to be shown, line for line: tabs are spaces, and very long lines are cut. Throws `Error` for
/// anything but a regular file of text of a sensible size.
std::string readSourceFile(const std::filesystem::path& file);

}  // namespace streamscope
