#pragma once

#include "core/4_scenario/profile/profile.h"
#include "core/7_session/run/worker_client.h"

namespace streamscope {

/// Measures the first GPU, in several workers one after another, since the cost of a call differs
/// from process to process. On a slow machine it uses fewer, to end within about 25 s. Throws
/// `Error`.
Profile calibrate(const RunControls& controls = {});

}  // namespace streamscope
