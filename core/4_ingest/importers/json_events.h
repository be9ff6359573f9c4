#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>

#include "core/1_base/input_stream.h"

namespace streamscope {

/// So many bytes past the end of a batch can be read, as simdjson needs.
inline constexpr std::size_t kJsonPadding = 64;

/// Is given a JSON array of some events. Returns false, having taken none, if it is not valid.
using EventBatchParser = std::function<bool(std::string_view batch)>;

struct EventFile {
  std::string outline;  ///< The file as JSON, with an empty array for its events.
  bool hasEvents = false;
  bool isCut = false;          ///< It ends among its events.
  std::size_t unreadable = 0;  ///< Events that were beyond repair.
};

/// Streams a file in the Chrome trace-event format, which is an array of events or an object with
/// one as `traceEvents`. It holds only a batch at a time.
///
/// Finding where an event ends costs as much as parsing it. So the end of a batch is guessed, and
/// the parser proves the guess. Only a batch that it refuses is gone through byte by byte, and
/// repaired. Throws `FormatError`.
EventFile readEvents(InputStream& input, const EventBatchParser& parse);

/// Throws `FormatError`. The work of joined traces could not be told apart: it names its call only
/// by a number that each process counts for itself.
[[noreturn]] void refuseJoinedTraces();

}  // namespace streamscope
