#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/3_trace/records/records.h"
#include "core/3_trace/trace.h"

namespace streamscope {

struct ProcessRecords {
  std::uint32_t pid = 0;
  std::string name;
  activity::Records records;
  /// When the tracer gave up all that it held, if it did. Work with no times had not ended by then.
  Nanos stoppedAt = 0;
  Rank rank;
  std::uint32_t worldSize = 0;
  /// The name of its machine, if that is known.
  std::string host;
  /// Time zero of the records, in nanoseconds since 1970, if that is known.
  std::optional<Nanos> clockOrigin;
};

/// One trace of a real program's processes, which share a clock, whoever traced them. It infers the
/// links that the records lack, and adds to `info` warnings of what is missing or unfinished.
/// The result passes `findInconsistency`. O(n log n).
Trace traceOfProgram(std::vector<ProcessRecords> processes, TraceInfo info);

}  // namespace streamscope
