#pragma once

#include <functional>
#include <string_view>

namespace streamscope {

/// Takes the next piece of a stream of bytes.
using ByteSink = std::function<void(std::string_view)>;

}  // namespace streamscope
