#pragma once

#include <string>

// What a scenario's text loses before it goes into a file that is made for others. Every step
// stays on its line. Text that is not YAML is lost whole.
namespace streamscope {

std::string withoutComments(const std::string& text);

/// A `profile` that is given by its whole path keeps only its file's name.
std::string withoutFolders(std::string text);

}  // namespace streamscope
