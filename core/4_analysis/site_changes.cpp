#include "core/4_analysis/site_changes.h"

#include <algorithm>
#include <map>
#include <set>

#include "core/4_analysis/findings/blame.h"

namespace streamscope {
namespace {

struct SiteUse {
  FrameId site;
  std::uint32_t line = 0;
  Nanos time = 0;
  std::set<std::string_view> work;            ///< The names of its operations.
  std::map<std::string_view, Nanos> callees;  ///< The idle time in each function that it calls.
  bool isPaired = false;

  [[nodiscard]] std::string_view mainCallee() const {
    const auto most = std::ranges::max_element(callees, {}, [](auto each) { return each.second; });
    return most == callees.end() ? "" : most->first;
  }
};

/// Empty if the stack ends at its site.
std::string_view calleeAtSite(const Trace& trace, FrameId stack) {
  const FrameId site = siteFrameOf(trace, stack);
  while (stack && stack != site && trace.frames[stack].caller != site) {
    stack = trace.frames[stack].caller;
  }
  return stack && stack != site ? trace.strings[trace.frames[stack].function] : "";
}

/// By file name and function, in the order of their lines. Folders differ from one checkout to the
/// next, so they are left out.
using SitesByFunction =
    std::map<std::pair<std::string_view, std::string_view>, std::vector<SiteUse>>;

SitesByFunction siteUsesOf(const AnalysedTrace& run, const Loop& loop) {
  const Trace& trace = run.trace;
  const Blame blame(trace);
  std::map<FrameId, SiteUse> uses;
  const Blame::Charge charge = [&](FrameId stack, Nanos time) {
    SiteUse& use = uses[blame.sites().of(stack)];
    use.time += time;
    use.callees[calleeAtSite(trace, stack)] += time;
  };
  for (const OpId id : Indices<Op>(loop.cuts[loop.first].ops, loop.cuts[loop.end].ops)) {
    if (const Op op = trace.ops[id]; op.call) {
      SiteUse& use = uses[blame.sites().of(trace.calls[op.call].stack)];
      use.time += op.end - op.start;
      use.work.insert(trace.strings[op.label]);
    }
  }
  for (const Idle idle : run.analysis.idle) {
    if (idle.time.timeWithin(loop.steady()) == 0) {
      continue;
    }
    bool isSampled = false;
    if (idle.cause == IdleCause::HostBound) {
      blame.chargeSamples(idle.time, idle.call, [&](FrameId stack, Nanos time) {
        charge(stack, time);
        isSampled = true;
      });
    }
    // Host code that a sync has exposed counts for both lines, as a change in either is a cause.
    if (!isSampled || idle.sync) {
      charge(trace.calls[idle.sync ? idle.sync : idle.call].stack, idle.time.duration());
    }
  }
  uses.erase(FrameId());

  SitesByFunction functions;
  for (auto& [site, use] : uses) {
    const StackFrame frame = trace.frames[site];
    const std::string_view file = trace.strings[frame.file];
    functions[{file.substr(file.rfind('/') + 1), trace.strings[frame.function]}].push_back(
        {site, frame.line, loop.perIteration(use.time), std::move(use.work),
         std::move(use.callees)});
  }
  for (auto& [function, lines] : functions) {
    std::ranges::sort(lines, {}, &SiteUse::line);
  }
  return functions;
}

void pairSites(std::vector<SiteUse>& before, std::vector<SiteUse>& after, const auto& match,
               std::vector<SiteChange>& changes) {
  for (SiteUse& was : before) {
    const auto is = std::ranges::find_if(after, [&](const SiteUse& each) {
      return !was.isPaired && !each.isPaired && match(was, each);
    });
    if (is != after.end()) {
      was.isPaired = is->isPaired = true;
      changes.push_back({{{was.site, was.time}}, {{is->site, is->time}}});
    }
  }
}

void addUnpaired(const SitesByFunction& functions,
                 std::optional<SiteChange::Side> SiteChange::*side,
                 std::vector<SiteChange>& changes) {
  for (const auto& [function, lines] : functions) {
    for (const SiteUse& use : lines) {
      if (!use.isPaired) {
        changes.emplace_back().*side = {use.site, use.time};
      }
    }
  }
}

}  // namespace

std::vector<SiteChange> compareSites(const AnalysedTrace& before, const AnalysedTrace& after) {
  if (!before.analysis.loop || !after.analysis.loop || before.trace.frames.empty() ||
      after.trace.frames.empty()) {
    return {};
  }
  SitesByFunction was = siteUsesOf(before, *before.analysis.loop);
  SitesByFunction is = siteUsesOf(after, *after.analysis.loop);
  const auto sameLine = [](const SiteUse& a, const SiteUse& b) { return a.line == b.line; };
  const auto sameWork = [](const SiteUse& a, const SiteUse& b) {
    return !a.work.empty() && a.work == b.work;
  };
  const auto sameLineAndWork = [&](const SiteUse& a, const SiteUse& b) {
    return sameLine(a, b) && a.work == b.work;
  };
  const auto sameHostCode = [](const SiteUse& a, const SiteUse& b) {
    return a.work.empty() && b.work.empty() && a.mainCallee() == b.mainCallee();
  };
  std::vector<SiteChange> changes;
  for (auto& [function, lines] : was) {
    pairSites(lines, is[function], sameLineAndWork, changes);
    pairSites(lines, is[function], sameWork, changes);
    pairSites(lines, is[function], sameLine, changes);
    pairSites(lines, is[function], sameHostCode, changes);
  }
  addUnpaired(was, &SiteChange::before, changes);
  addUnpaired(is, &SiteChange::after, changes);
  std::ranges::stable_sort(changes, std::greater(),
                           [](const SiteChange& change) { return std::abs(change.growth()); });
  return changes;
}

}  // namespace streamscope
