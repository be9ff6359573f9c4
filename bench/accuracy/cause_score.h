#pragma once

#include <cstdint>

#include "core/3_trace/source.h"
#include "core/4_analysis/waits/waits.h"
#include "core/4_scenario/profile/profile.h"

namespace streamscope::accuracy {

/// How the analysis' causes compare with the simulator's own, over the waits of more than 20 µs.
struct CauseScore {
  ByCause<ByCause<std::size_t>> counts;  ///< By the simulator's cause, and then the analysis'.

  struct Tally {
    std::size_t right = 0;
    std::size_t unknown = 0;
    std::size_t wrong = 0;

    [[nodiscard]] std::size_t all() const { return right + unknown + wrong; }
    [[nodiscard]] double share(std::size_t part) const {
      return all() == 0 ? 0 : static_cast<double>(part) / static_cast<double>(all());
    }
  };
  [[nodiscard]] Tally tallyOf(Cause truth) const;
  [[nodiscard]] Tally tally() const;
  /// Without the waits for the same stream or graph, which are most and the easiest.
  [[nodiscard]] Tally tallyAcrossStreams() const;

  /// Simulates a scenario, moves each time of its trace by up to 2 µs, and scores the analysis.
  void add(const ScenarioSource& scenario, const Profile& profile, bool withChannels);
};

/// How much waiting time the analysis could not explain.
struct UnknownTime {
  Nanos waited = 0;
  Nanos waitedAtHead = 0;  ///< Not behind earlier work of the same stream or graph.
  Nanos unknown = 0;
  Nanos hostWaited = 0;
  Nanos hostUnknown = 0;

  void add(const Trace& trace);
};

/// As imported traces come.
void forgetChannels(Trace& trace);

}  // namespace streamscope::accuracy
