#include "core/4_analysis/findings/blame.h"

#include <algorithm>
#include <map>

namespace streamscope {
namespace {

Nanos shareOf(Nanos total, Nanos part, Nanos whole) {
  return static_cast<Nanos>(static_cast<double>(total) * percentOf(part, whole) / 100);
}

/// Of the call or of one just after it, as a tracer gives no stack for a mere question.
FrameId nextStackFrom(const Trace& trace, CallId call) {
  constexpr std::size_t kMostQuestions = 8;
  for (const CallId id :
       Indices<Call>(call.value(), std::min(call.value() + kMostQuestions, trace.calls.size()))) {
    if (trace.calls[id].stack && trace.calls[id].thread == trace.calls[call].thread) {
      return trace.calls[id].stack;
    }
  }
  return {};
}

struct Tally {
  Nanos time = 0;
  std::size_t count = 0;
  std::size_t latestCase = 0;
  std::map<FrameId, Nanos> byStack;
};

}  // namespace

Blame::Blame(const Trace& trace) : trace_(trace), sites_(trace), samples_(trace.threads.size()) {
  for (const Sample sample : trace.samples) {
    if (sites_.of(sample.stack)) {
      samples_[sample.thread.value()].push_back(sample);
    }
  }
  for (std::vector<Sample>& samples : samples_) {
    std::ranges::stable_sort(samples, {}, &Sample::end);
  }
}

void Blame::chargeSamples(TimeRange time, CallId call, const Charge& charge) const {
  const std::vector<Sample>& samples = samples_[trace_.calls[call].thread.value()];
  const auto first = std::ranges::upper_bound(samples, time.start, {}, &Sample::end);
  const auto end = std::find_if(first, samples.end(),
                                [&](const Sample& sample) { return sample.start >= time.end; });
  Nanos sampled = 0;
  std::for_each(first, end, [&](const Sample& each) {
    sampled += time.timeWithin({each.start, each.end});
  });
  std::for_each(first, end, [&](const Sample& each) {
    charge(each.stack, shareOf(time.duration(), time.timeWithin({each.start, each.end}), sampled));
  });
}

void Blame::addSitesTo(Finding& finding) const {
  if (finding.isOfHostCode()) {
    finding.sites = sitesOf(finding, true);
    finding.hasSampledSites = !finding.sites.empty();
  }
  if (!finding.hasSampledSites && !trace_.frames.empty()) {
    finding.sites = sitesOf(finding, false);
  }
}

std::vector<Site> Blame::sitesOf(const Finding& finding, bool fromSamples) const {
  std::map<FrameId, Tally> tallies;
  Nanos total = 0;
  std::size_t number = 0;
  const Charge charge = [&](FrameId stack, Nanos time) {
    if (const FrameId site = sites_.of(stack)) {
      Tally& tally = tallies[site];
      tally.count += std::exchange(tally.latestCase, number) != number ? 1 : 0;
      tally.time += time;
      tally.byStack[stack] += time;
      total += time;
    }
  };
  for (const Case each : finding.cases) {
    ++number;
    const CallId call = each.call || !each.op ? each.call : trace_.ops[each.op].call;
    if (call && fromSamples) {
      chargeSamples(each.time, call, charge);
    } else if (call) {
      charge(finding.isOfHostCode() ? nextStackFrom(trace_, call) : trace_.calls[call].stack,
             std::max<Nanos>(each.time.duration(), 1));
    }
  }

  std::vector<std::pair<Nanos, Site>> ranked;
  for (const auto& [site, tally] : tallies) {
    const auto heaviest =
        std::ranges::max_element(tally.byStack, {}, [](const auto& each) { return each.second; });
    ranked.push_back(
        {tally.time, {heaviest->first, tally.count, shareOf(finding.cost, tally.time, total)}});
  }
  std::ranges::stable_sort(ranked, std::greater(), [](const auto& each) { return each.first; });
  std::vector<Site> sites(ranked.size());
  std::ranges::transform(ranked, sites.begin(), [](const auto& each) { return each.second; });
  return sites;
}

}  // namespace streamscope
