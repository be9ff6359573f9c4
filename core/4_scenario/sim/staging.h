#pragma once

#include "core/4_scenario/profile/profile.h"

namespace streamscope::sim {

/// What it adds to the staging of pageable memory that its rows, of that width, lie apart.
Nanos rowStagingTime(const Profile& profile, Bytes width, Bytes bytes, bool upload);

}  // namespace streamscope::sim
