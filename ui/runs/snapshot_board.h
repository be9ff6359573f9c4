#pragma once

#include <QString>

#include "core/4_analysis/analysis.h"
#include "ui/common/theme.h"

namespace streamscope {

/// What each host thread, stream and engine holds at `time`, and what is queued behind that, as
/// rich text.
QString describeInstant(const AnalysedTrace& run, Nanos time, const Theme& theme);

}  // namespace streamscope
