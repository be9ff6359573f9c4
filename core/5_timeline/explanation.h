#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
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
  using Swatch = std::variant<Cause, Category>;

  std::vector<Phrase> phrases;
  /// Set for an entry of a list, which is marked with that colour.
  std::optional<Swatch> swatch;
};

/// For a selected operation or call, its waits. For anything else, where the GPU's time goes in an
/// iteration, or with no loop the critical path of the run. The model must have its analysis.
std::vector<Paragraph> explanationOf(const TimelineModel& model,
                                     const std::optional<Item>& selected);

}  // namespace streamscope
