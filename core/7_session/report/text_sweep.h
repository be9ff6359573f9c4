#pragma once

#include <string>

#include "core/7_session/sweep/sweep.h"

namespace streamscope {

/// A table with one row for each point.
std::string textSweep(const Sweep& sweep);

}  // namespace streamscope
