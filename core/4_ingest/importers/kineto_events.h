#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "core/1_base/units.h"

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
};

/// Microseconds in decimal, exactly: they can have more digits than a double holds. Nothing
/// if `number` is anything else.
std::optional<Nanos> nanosFromMicroseconds(std::string_view number);

/// Only its source includes simdjson's heavy header.
class EventParser {
 public:
  EventParser();
  EventParser(const EventParser&) = delete;
  EventParser& operator=(const EventParser&) = delete;
  ~EventParser();

  /// The events of use in a batch from `readEvents`, valid until the next call; null if it is not
  /// valid JSON.
  const std::vector<Event>* parse(std::string_view batch);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace streamscope::kineto
