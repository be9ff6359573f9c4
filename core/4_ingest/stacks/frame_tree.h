#pragma once

#include <map>
#include <tuple>

#include "core/3_trace/records/records.h"

namespace streamscope {

/// Adds frames to a process's records, each only once.
class FrameTree {
 public:
  FrameId add(const StackFrame& frame, activity::Records& records) {
    const auto [known, isNew] = known_.try_emplace(
        {frame.caller, frame.function, frame.file, frame.line}, FrameId(records.frames.size()));
    if (isNew) {
      records.frames.push_back(frame);
    }
    return known->second;
  }

 private:
  std::map<std::tuple<FrameId, StringId, StringId, std::uint32_t>, FrameId> known_;
};

}  // namespace streamscope
