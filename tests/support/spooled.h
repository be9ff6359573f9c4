#pragma once

#include <string>

#include <fmt/core.h>

#include "core/3_trace/records/spool.h"
#include "tests/support/support.h"

namespace streamscope::test {

/// What the recorder would leave of a process that ran `batches` kernels, and flushed after each.
inline std::string spoolOf(int batches) {
  std::string bytes;
  for (int i = 1; i <= batches; ++i) {
    spool::Batch batch{.facts = {.pid = 1, .stoppedAt = i == batches ? kSecond : 0},
                       .processName = "train"};
    const Op op{.start = i * kMillisecond,
                .end = i * kMillisecond + 500,
                .label = batch.records.names.intern("step")};
    batch.records.work.push_back({op, {1, 7}});
    bytes += spool::encode(batch);
  }
  return bytes;
}

/// A line of a script that leaves that, so that a recording holds work with no GPU.
inline std::string pretendToRun(int kernels, const Folder& folder) {
  return fmt::format("cp '{}' \"${}\"\n", folder.with("made.spool", spoolOf(kernels)),
                     spool::kFolderVariable);
}

}  // namespace streamscope::test
