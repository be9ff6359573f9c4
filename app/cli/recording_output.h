#pragma once

#include <filesystem>

#include "core/3_trace/trace.h"

// What becomes of a recording, whether it was made here or on another machine.
namespace streamscope::cli {

/// `stem` as a trace's name, numbered if that is there already.
std::filesystem::path defaultOutput(const std::filesystem::path& stem);

/// `output`, or the same with a number if that is there already.
std::filesystem::path unusedName(std::filesystem::path output);

/// Returns false if it has left an existing file alone, because nothing was recorded.
bool saveRecording(const Trace& trace, const std::filesystem::path& output);

/// Standard output is the program's, so all this goes with the messages.
void reportRecording(Trace trace, const std::filesystem::path& output, bool isSaved);

/// Makes a trace of a recording's folder, and removes that. Returns whether all went well. If not,
/// the folder stays, as all that there is of the recording.
bool saveSpools(const std::filesystem::path& folder, const std::filesystem::path& output,
                bool reports = true);

}  // namespace streamscope::cli
