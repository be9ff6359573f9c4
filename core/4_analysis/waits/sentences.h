#pragma once

#include <string>
#include <string_view>

#include "core/4_analysis/waits/waits.h"

// Waits in plain words.
namespace streamscope {

/// For a legend or a table: "copy engine".
std::string_view titleOf(Cause cause);

/// "1.45 ms for the host-to-device copy engine, which was running " + "upload1" + ".". The middle
/// part names the wait's blocker, or else the call that it came through, so a view can link it.
struct Sentence {
  std::string before;
  std::string subject;
  std::string after;

  [[nodiscard]] std::string text() const { return before + subject + after; }
};

/// Each goes on from "It waited".
Sentence describeWaitOfOp(const Trace& trace, const Wait& wait);
Sentence describeWaitOfCall(const Trace& trace, const Wait& wait);

}  // namespace streamscope
