#pragma once

#include <cupti_callbacks.h>

#include "cupti/recorder/recording.h"

namespace streamscope::recorder {

/// CUPTI says that a node has been copied.
void onNodeCopied(const CUpti_GraphData& graph);
/// CUPTI says that a node has been made to follow another.
void onEdgeMade(Recording& recording, const CUpti_GraphData& graph);

}  // namespace streamscope::recorder
