#pragma once

#include <list>
#include <optional>

#include "core/3_trace/races/arguments.h"

namespace streamscope::races {

/// Learns the footprints of one kernel with one grid, so that later launches need not be watched.
///
/// Each access is tied to the pointer that it follows. An argument may differ from those of a
/// watched launch only if it has been seen to differ with no effect but that of moving its
/// accesses.
///
/// Some kernels skip scattered elements, according to their data. Once several launches in a row
/// have fitted no rule, such accesses are widened to the range that they span, which makes them
/// inexact.
class Forecast {
 public:
  /// Nothing unless enough watched launches have borne it out.
  [[nodiscard]] std::optional<Footprint> of(const Words& words) const;

  void learn(const Arguments& arguments, const Footprint& footprint);

 private:
  struct Part {
    Access access;  ///< From its pointer, if it has one.
    /// The words at which that pointer is. In a launch that works in place, there are several.
    std::vector<std::size_t> anchors;
    bool isWidened = false;
  };

  struct Rule {
    Rule(const Arguments& arguments, const Footprint& footprint, bool widens);

    [[nodiscard]] bool appliesTo(const Words& others) const;
    /// Takes in a launch that has the same parts. Returns false if it has not.
    bool absorb(const Rule& other);

    Words words;
    Words masks;  ///< Zero for a word that may differ.
    std::vector<Part> parts;
    std::uint64_t sightings = 1;
  };

  std::list<Rule> rules_;  ///< The one that was seen last comes first.
  /// It doubles when a rule proves wrong, as happens if the addresses depend on data.
  std::uint64_t sightingsNeeded_ = 3;
  std::uint32_t misfits_ = 0;
  bool widens_ = false;
};

}  // namespace streamscope::races
