#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string_view>

#include "core/1_base/units.h"
#include "core/4_ingest/importers/json_events.h"

namespace streamscope::kineto {

/// What an event's `cat` means, in the spellings of all versions.
enum class Kind : std::uint8_t {
  Unused,
  Kernel,
  Copy,
  Memset,
  Call,
  Sync,
  EventRecord,
  Overhead,
  Operator,
  Annotation,
  PythonCall,
  Name,  ///< Of a process or a thread.
};

/// Numbers that are absent, or that say "none", are negative.
struct Event {
  Kind kind = Kind::Unused;
  std::string_view name;
  std::optional<Nanos> start;
  std::optional<Nanos> duration;
  std::int64_t pid = -1;
  std::int64_t tid = -1;
  // From its `args`.
  std::string_view givenName;
  std::int64_t device = -1;
  std::int64_t stream = -1;
  std::int64_t correlation = -1;
  std::int64_t bytes = -1;
  std::int64_t blocks = -1;
  std::int64_t threads = -1;
  std::int64_t registers = -1;
  std::int64_t sharedMemory = -1;
  std::int64_t channel = -1;
  std::int64_t channelType = -1;
  std::int64_t priority = 0;  ///< Which can be negative itself.
  std::int64_t graph = -1;
  std::int64_t recordedEvent = -1;
  std::int64_t awaitedStream = -1;
  std::int64_t awaitedRecord = -1;  ///< Its call's correlation id.
  std::int64_t awaitedEvent = -1;

  /// Of a kernel of NCCL.
  struct Collective {
    std::string_view name;
    std::string_view group;
    std::string_view ranks;  ///< "[0, 1, 2, 3]", with the middle of a long list left out.
    std::string_view type;
    std::int64_t groupSize = -1;
    std::int64_t elementsIn = -1;
    std::int64_t elementsOut = -1;
    std::int64_t source = -1;
    std::int64_t destination = -1;
  } collective;
};

/// Microseconds in decimal, exactly: they can have more digits than a double holds. Nothing
/// if `number` is anything else.
std::optional<Nanos> nanosFromMicroseconds(std::string_view number);

/// `readEvents`, with `visit` given each event that is of use. Its texts are valid only during the
/// call.
EventFile forEachEvent(InputStream& input, const std::function<void(const Event&)>& visit);

}  // namespace streamscope::kineto
