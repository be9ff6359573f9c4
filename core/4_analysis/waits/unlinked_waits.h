#pragma once

#include <map>
#include <vector>

#include "core/3_trace/trace.h"

namespace streamscope {

/// The waits for events of which a trace does not say what they were for. One before an operation
/// can have held it for any time, so nothing else can be blamed on the timing alone.
class UnlinkedWaits {
 public:
  explicit UnlinkedWaits(const Trace& trace);

  /// For every operation in turn: such a wait that is or can be in its stream, and was made since
  /// the stream's last operation was issued. O(log n).
  CallId before(const Op& op);

 private:
  const Trace& trace_;
  /// In order, by process and by stream, or under no stream if that is not known either.
  std::map<std::pair<std::uint32_t, StreamId>, std::vector<CallId>> waits_;
  std::vector<CallId> lastIssued_;  ///< By stream.
};

}  // namespace streamscope
