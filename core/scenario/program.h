#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "core/base/cuda_terms.h"
#include "core/base/index.h"
#include "core/base/units.h"
#include "core/scenario/step_id.h"

/// A scenario with its loops, names and expressions resolved: what is to be done, call by call.
/// Nothing that reads it knows YAML, and every index and region in it is in range.
namespace streamscope::program {

struct Settings {
  bool perThreadDefault = false;
  int connections = 0;
  bool launchBlocking = false;
  bool operator==(const Settings&) const = default;
};

struct Stream {
  std::string name;
  StreamKind kind = StreamKind::Blocking;
  int priority = 0;
  bool operator==(const Stream&) const = default;
};

struct Buffer {
  std::string name;
  Memory memory = Memory::Device;
  Bytes size = 0;
  bool operator==(const Buffer&) const = default;
};

struct Event {
  std::string name;
  bool timing = true;
  bool operator==(const Event&) const = default;
};

/// `rows` runs of `width` bytes, each starting `pitch` after the last. A plain range is one row
/// with no pitch.
struct Region {
  Index<Buffer> buffer;
  Bytes offset = 0;
  Bytes width = 0;
  std::uint64_t rows = 1;
  Bytes pitch = 0;

  [[nodiscard]] bool is2D() const { return pitch != 0; }
  [[nodiscard]] Bytes bytes() const { return width * rows; }
  bool operator==(const Region&) const = default;
};

struct Accesses {
  std::vector<Region> reads;
  std::vector<Region> writes;
  bool operator==(const Accesses&) const = default;
};

struct Kernel {
  std::uint32_t blocks = 1;
  std::uint32_t threads = 1;
  std::uint32_t sharedMemory = 0;
  Nanos duration = 0;
  bool durationIsTotal = false;  ///< Of the whole grid, not of each block.
  Accesses accesses;
  bool operator==(const Kernel&) const = default;
};

/// Both regions have the same width and rows, and are 2D or not together.
struct Copy {
  Region from;
  Region to;
  bool plain = false;  ///< The call without Async.
  bool operator==(const Copy&) const = default;
};

struct Memset {
  Region to;
  std::uint8_t value = 0;
  bool plain = false;
  bool operator==(const Memset&) const = default;
};

struct Callback {
  Nanos duration = 0;
  bool addCallback = false;  ///< cudaStreamAddCallback rather than cudaLaunchHostFunc.
  Accesses accesses;
  bool operator==(const Callback&) const = default;
};

struct Record {
  Index<Event> event;
  bool operator==(const Record&) const = default;
};

struct Wait {
  Index<Event> event;
  bool operator==(const Wait&) const = default;
};

/// Waits for the event if it has one, else for the call's stream if it has one, else the device.
struct Sync {
  Index<Event> event;
  bool operator==(const Sync&) const = default;
};

/// With no duration, copies each region read to the region written at the same place in its list.
struct HostWork {
  std::optional<Nanos> duration;
  Accesses accesses;
  bool operator==(const HostWork&) const = default;
};

using Action = std::variant<Kernel, Copy, Memset, Callback, Record, Wait, Sync, HostWork>;

struct Call {
  StepId step;  ///< None for the wait that ends every program.
  Index<Stream> stream;
  std::string label;
  Action action;
  bool operator==(const Call&) const = default;
};

struct Program {
  Settings settings;
  std::vector<Stream> streams;  ///< The legacy stream, the per-thread one, then those declared.
  std::vector<Buffer> buffers;
  std::vector<Event> events;
  std::vector<Call> calls;  ///< In the order in which the host thread makes them.
  bool operator==(const Program&) const = default;
};

}  // namespace streamscope::program

namespace streamscope {
using program::Program;
}  // namespace streamscope
