#pragma once

#include <cstddef>

namespace streamscope {

/// How a report is laid out as text.
struct TextStyle {
  std::size_t columns = 100;
  /// Whether it may use a terminal's escape sequences for colours.
  bool colour = false;
};

}  // namespace streamscope
