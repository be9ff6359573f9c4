#pragma once

#include <cupti_result.h>

namespace streamscope::recorder {

/// Has CUPTI call back for what its records lack: all that hook.h lists, and calls that have not
/// returned. It hooks the driver's functions, through which the runtime's go too, and none that
/// launches a kernel.
CUptiResult hookCalls();

}  // namespace streamscope::recorder
