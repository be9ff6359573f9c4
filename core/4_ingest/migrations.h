#pragma once

#include "core/3_trace/trace.h"

namespace streamscope {

/// A stored trace as this release would have written it. One that it did write stays as it is.
Trace migrated(Trace trace);

}  // namespace streamscope
