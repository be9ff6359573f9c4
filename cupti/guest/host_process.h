#pragma once

#include <ctime>
#include <functional>

#include "core/3_trace/records/spool.h"

// For a library that is a guest in a user's process.
namespace streamscope::recorder {

/// The first batch of a spool.
spool::Batch describeProcess();

/// Starts a thread that takes none of the program's signals, and returns the clock of its CPU time.
clockid_t startOwnThread(const std::function<void()>& work);

}  // namespace streamscope::recorder
