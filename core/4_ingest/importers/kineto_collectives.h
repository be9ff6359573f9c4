#pragma once

#include "core/3_trace/records/records.h"
#include "core/4_ingest/importers/kineto_events.h"

namespace streamscope::kineto {

/// Adds what PyTorch says of a kernel that ran during `time`, if it says that it is a collective.
void addCollective(const Event::Collective& collective, TimeRange time, activity::Records& records);

}  // namespace streamscope::kineto
