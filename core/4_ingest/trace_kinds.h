#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

// What the first bytes of a file say of it.
namespace streamscope {

/// So many are enough.
inline constexpr std::size_t kSniffedBytes = 65'536;

enum class TraceKind : std::uint8_t { None, Sstrace, Sqlite, Gzip, Zstd, JsonText };

/// `Json` is any JSON, which a scenario can be too.
TraceKind kindOfStart(std::string_view start);

bool isBlank(std::string_view start);
/// JSON counts only if it has the keys of a trace.
bool isStartOfTrace(std::string_view start);
/// Of JSON: whether it is an array of whole traces, as `jq -s` makes.
bool isListOfTraces(std::string_view start);

}  // namespace streamscope
