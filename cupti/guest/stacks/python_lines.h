#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

// Each function says how many lines the instruction at `offset`, in bytes, is below the first line
// of its code object, or nothing if it has no line. `table` is the object's `co_linetable`.

namespace streamscope::recorder {

/// Python 3.10 has pairs of bytes: a length, and a change of line.
inline std::optional<std::int64_t> linesInLineTable(std::string_view table, std::uint64_t offset) {
  constexpr std::int64_t kNoLine = -128;
  std::int64_t lines = 0;
  std::uint64_t end = 0;
  for (std::size_t at = 0; at + 1 < table.size(); at += 2) {
    const std::int64_t change = (static_cast<std::uint8_t>(table[at + 1]) ^ 128U) + kNoLine;
    lines += change == kNoLine ? 0 : change;
    end += static_cast<std::uint8_t>(table[at]);
    if (offset < end) {
      return change == kNoLine ? std::nullopt : std::optional(lines);
    }
  }
  return std::nullopt;
}

/// A number in groups of six bits, with the lowest first and the sign in the lowest bit.
inline std::int64_t signedVarint(std::string_view bytes) {
  constexpr unsigned kMore = 64;
  std::uint64_t number = 0;
  unsigned shift = 0;
  for (const unsigned char byte : bytes.substr(0, 6)) {
    number |= std::uint64_t{byte % kMore} << shift;
    shift += 6;
    if (byte < kMore) {
      break;
    }
  }
  return static_cast<std::int64_t>(number / 2) * (number % 2 == 0 ? 1 : -1);
}

/// From Python 3.11, an entry starts with a byte that has its top bit set, a form and a length.
inline std::optional<std::int64_t> linesInLocationTable(std::string_view table,
                                                        std::uint64_t offset) {
  constexpr unsigned kSameLine = 10;  // The next two forms are for the next two lines.
  constexpr unsigned kAnyLine = 13;   // So is the next.
  constexpr unsigned kNoLine = 15;
  std::int64_t lines = 0;
  std::uint64_t end = 0;
  for (std::size_t at = 0; at < table.size(); ++at) {
    const auto first = static_cast<std::uint8_t>(table[at]);
    if (first < 128) {
      continue;
    }
    const unsigned form = first >> 3U & 15U;
    if (form > kSameLine && form < kNoLine) {
      lines += form < kAnyLine ? form - kSameLine : signedVarint(table.substr(at + 1));
    }
    end += std::uint64_t{2} * ((first & 7U) + 1);
    if (offset < end) {
      return form == kNoLine ? std::nullopt : std::optional(lines);
    }
  }
  return std::nullopt;
}

}  // namespace streamscope::recorder
