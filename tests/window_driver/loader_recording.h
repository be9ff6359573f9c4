#pragma once

#include <string>

#include "core/4_ingest/open_trace.h"
#include "tests/support/support.h"

namespace streamscope::test {

/// A real recording in tests/data, as if its own files had been in `folder`.
/// Where they really were may or may not be a folder on this machine too.
inline Trace withSourcesIn(const std::filesystem::path& folder, std::string_view recording) {
  Trace trace = openTrace(dataFile(recording));
  for (const FrameId id : trace.frames.ids()) {
    if (const StackFrame frame = trace.frames[id]; frame.author == Author::User) {
      const std::string file = folder / std::filesystem::path(trace.strings[frame.file]).filename();
      trace.frames.set<&StackFrame::file>(id, trace.strings.intern(file));
    }
  }
  return trace;
}

/// Of the loop `loader` in bench/loops.
inline Trace loaderRecording(const std::filesystem::path& folder) {
  return withSourcesIn(folder, "loops/loader.sstrace");
}

}  // namespace streamscope::test
