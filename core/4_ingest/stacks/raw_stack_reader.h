#pragma once

#include "core/3_trace/records/spool.h"
#include "core/4_ingest/stacks/frame_tree.h"
#include "core/4_ingest/stacks/process_image.h"

namespace streamscope {

/// Turns the raw stacks of one process's batches into frames with names and lines.
class RawStackReader {
 public:
  /// The frames go to `process`.
  explicit RawStackReader(activity::Records& process) : process_(process) {}

  /// Makes the batch's records refer to those frames, and adds a sample for each copied stack.
  void resolve(spool::Batch& batch);

 private:
  FrameId addNative(std::uint64_t address, FrameId caller);
  [[nodiscard]] FrameId frameFor(FrameId raw) const;

  activity::Records& process_;
  std::filesystem::file_time_type startedAt_;
  ProcessImage image_;
  FrameTree tree_;
  std::vector<FrameId> frames_;  ///< By raw frame.
};

}  // namespace streamscope
