#pragma once

#include <cstdint>
#include <vector>

#include "core/4_scenario/program/program.h"

namespace streamscope {

/// How the runner and an exported program capture a program's graphs. Streams and events of their
/// own do that, as the legacy stream cannot capture, and a captured event cannot be waited for.
struct CapturePlan {
  struct Move {
    enum class Kind : std::uint8_t { Node, Record, Wait };
    Kind kind = Kind::Node;
    std::size_t lane = 0;
    std::size_t item = 0;  ///< The node that is issued, or the mark that is recorded or waited for.
  };
  struct Capture {
    std::size_t origin = 0;  ///< The lane on which it begins and ends.
    std::vector<Move> moves;
  };

  explicit CapturePlan(const Program& program);

  /// Each is a non-blocking stream, with the GPU and the priority of this one.
  std::vector<Index<program::Stream>> lanes;
  std::vector<std::uint32_t> marks;  ///< Each is an event on this GPU.
  std::vector<Capture> captures;     ///< By graph.
};

}  // namespace streamscope
