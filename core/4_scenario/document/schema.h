#pragma once

#include <cstdint>
#include <limits>
#include <span>
#include <string_view>
#include <vector>

#include "core/1_base/enum_names.h"

// The one description of the scenario format. The parser checks files against it, expansion takes
// defaults and bounds from it, and the composer builds its forms from it.
namespace streamscope {

inline constexpr int kScenarioVersion = 1;

enum class StepKind : std::uint8_t {
  Kernel,
  Copy,
  Memset,
  Callback,
  Record,
  Wait,
  Sync,
  Query,
  Host,
  Alloc,
  Free,
  RecordStream,
  Register,
  Unregister,
  Prefetch,
  Persist,
  Signal,
  Await,
  Collective,
  // Those that hold other steps come last.
  Repeat,
  Timer,
  Graph,
  Batch,
  Threads,
  Thread,  ///< One list of a `threads` step's `each`, which holds these and nothing else.
};
constexpr auto enumNames(StepKind /*tag*/) {
  return makeNames("kernel", "copy", "memset", "callback", "record", "wait", "sync", "query",
                   "host", "alloc", "free", "record_stream", "register", "unregister", "prefetch",
                   "persist", "signal", "await", "collective", "repeat", "timer", "graph", "batch",
                   "threads", "thread");
}

/// Whether it makes a bar on the timeline.
constexpr bool isOperation(StepKind kind) {
  return kind == StepKind::Kernel || kind == StepKind::Copy || kind == StepKind::Memset ||
         kind == StepKind::Callback || kind == StepKind::Collective;
}

/// Whether all that it does is add to a stream.
constexpr bool onlyEnqueues(StepKind kind) {
  return isOperation(kind) || kind == StepKind::Record || kind == StepKind::Wait;
}

/// The steps that a file can name.
inline constexpr std::span kStepKeywords(kEnumNames<StepKind>.data(),
                                         static_cast<std::size_t>(StepKind::Thread));

enum class FieldType : std::uint8_t {
  // Scalars, in which expressions work.
  Text,
  Whole,
  Time,
  Size,
  Truth,
  Choice,
  Stream,
  Event,
  Buffer,
  // Scalars taken as written.
  Line,
  Prose,
  // Collections.
  Lines,         ///< A list of `Line`.
  Region,        ///< A buffer's name, or the fields of `regionForm()`.
  Regions,       ///< A list of `Region`.
  Bindings,      ///< A map from names to scalars.
  Steps,         ///< A list of steps.
  Threads,       ///< A list of `Steps`.
  Record,        ///< The fields of `FieldSpec::form`.
  Declarations,  ///< A map from names to `Record`.
  Expectations,
};

struct FormSpec;

struct FieldSpec {
  std::string_view name;
  FieldType type;
  std::string_view help;
  std::string_view fallback;  ///< What an absent field means, as it would be written.
  bool required = false;
  std::int64_t least = 0;  ///< Bounds of a number, a time or a size.
  std::int64_t most = std::numeric_limits<std::int64_t>::max();
  std::vector<std::string_view> choices;
  const FormSpec* form = nullptr;
};

/// The fields of one kind of step, of a stream, of a region and so on.
struct FormSpec {
  std::string_view name;
  std::string_view help;
  std::vector<FieldSpec> fields;

  [[nodiscard]] const FieldSpec* find(std::string_view field) const;
};

const FormSpec& scenarioForm();
const FormSpec& goalForm();
const FormSpec& settingsForm();
const FormSpec& streamForm();
const FormSpec& bufferForm();
const FormSpec& regionForm();
const FormSpec& stepForm(StepKind kind);

/// Whether a step of this kind can stand inside a graph.
bool canBeCaptured(StepKind kind);

/// The streams that exist without being declared.
std::span<const std::string_view> builtInStreams();

/// The keys that an entry of `expect` can have.
std::span<const std::string_view> expectationKinds();

}  // namespace streamscope
