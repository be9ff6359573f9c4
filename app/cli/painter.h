#pragma once

#include <string>
#include <vector>

// Pictures are drawn by the desktop program, with no display, so that there is one renderer.
namespace streamscope::cli {

/// Throws `Error` if this build has none.
void requirePainter();

/// `arguments` and `input` say what to draw; see gui_main.cpp. Its notes and its progress are
/// passed on. Throws `Error`.
void paint(const std::string& output, const std::string& theme,
           const std::vector<std::string>& arguments, std::string input = {});

}  // namespace streamscope::cli
