#pragma once

#include <map>
#include <span>
#include <tuple>

#include "core/3_trace/races/work.h"

namespace streamscope::races {

/// Counts races. Those between the same two kernels or copies from the same two stacks are one.
class RaceTally {
 public:
  /// Two accesses that conflict: that of the one work, and that of the other.
  using Clash = std::pair<Access, Access>;

  void add(const Work& one, const Work& other, std::span<const Clash> clashes);

  [[nodiscard]] bool hasNewRaces() const { return entries_.size() > taken_; }
  /// Adds what has happened since the last time.
  void takeInto(activity::Records& records);

 private:
  struct Entry {
    activity::Race race;
    std::array<std::string_view, 2> labels;
    bool isChanged = false;
    /// Of each side: its latest work, and how many different ones there have been.
    std::array<std::uint64_t, 2> latest{};
    std::array<std::uint64_t, 2> works{};
  };

  std::map<std::tuple<FrameId, FrameId, std::string_view, std::string_view>, Entry> entries_;
  std::size_t taken_ = 0;
};

}  // namespace streamscope::races
