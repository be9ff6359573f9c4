#pragma once

#include <functional>

#include "core/3_trace/sites.h"
#include "core/4_analysis/findings/finding.h"

namespace streamscope {

/// Shares time out among the lines of the user's code.
class Blame {
 public:
  using Charge = std::function<void(FrameId stack, Nanos time)>;

  explicit Blame(const Trace& trace);

  [[nodiscard]] const Sites& sites() const { return sites_; }

  /// Charges a stretch of the work that led up to `call` to the stacks that were sampled in it.
  void chargeSamples(TimeRange time, CallId call, const Charge& charge) const;

  /// Each site's share of the cost is its share of the time of the cases.
  void addSitesTo(Finding& finding) const;

 private:
  [[nodiscard]] std::vector<Site> sitesOf(const Finding& finding, bool fromSamples) const;

  const Trace& trace_;
  Sites sites_;
  /// By thread: those of its samples that have a site, in order.
  std::vector<std::vector<Sample>> samples_;
};

}  // namespace streamscope
