#pragma once

#include <string>

#include "core/4_ingest/open_trace.h"
#include "tests/support/support.h"

namespace streamscope::test {

/// A real recording of the loop `loader` in bench/loops, as if its own files had been in `folder`.
/// Where they really were may or may not be a folder on this machine too.
inline Trace loaderRecording(const std::filesystem::path& folder) {
  Trace trace = openTrace(dataFile("loops/loader.sstrace"));
  for (const FrameId id : trace.frames.ids()) {
    if (const StackFrame frame = trace.frames[id]; frame.author == Author::User) {
      const std::string file = folder / std::filesystem::path(trace.strings[frame.file]).filename();
      trace.frames.set<&StackFrame::file>(id, trace.strings.intern(file));
    }
  }
  return trace;
}

}  // namespace streamscope::test
