#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/5_timeline/timeline_model.h"

// The answer to "why did this wait?", as text with links to the timeline.
namespace streamscope {

struct Phrase {
  enum class Emphasis : std::uint8_t { None, Strong, Faint };

  std::string text;
  /// What a click on it selects.
  std::optional<Item> link;
  Emphasis emphasis = Emphasis::None;
};

struct Paragraph {
  std::vector<Phrase> phrases;
  /// Set for an entry of a list, which is marked with the colour of that cause.
  std::optional<Cause> cause;
};

/// For a selected operation or call, its waits. For anything else, the critical path of the run.
/// The model must have its analysis.
std::vector<Paragraph> explanationOf(const TimelineModel& model,
                                     const std::optional<Item>& selected);

}  // namespace streamscope
