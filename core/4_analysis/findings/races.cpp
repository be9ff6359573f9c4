#include "core/4_analysis/findings/races.h"

#include <algorithm>
#include <map>

#include <fmt/core.h>

#include "core/1_base/text.h"
#include "core/3_trace/names.h"
#include "core/3_trace/sites.h"

namespace streamscope {
namespace {

/// One of the two operations, in words.
struct Racer {
  Racer(const Trace& trace, StringId label, StreamId id, FrameId stack, FrameId nodeStack,
        Touch touch)
      : name(fmt::format("'{}'", elided(shortName(trace.strings[label]), 60))),
        stream(trace.streams[id].kind == StreamKind::Legacy ? "the default stream"
                                                            : trace.streamName(id)),
        verb(makeNames("reads", "writes", "updates", "polls", "frees")
                 .at(static_cast<std::size_t>(touch))) {
    const FrameId site = siteFrameOf(trace, stack);
    place = site ? placeOf(trace, site) : name;
    if (const FrameId node = siteFrameOf(trace, nodeStack)) {
      name += fmt::format(" from {} in the graph launched", placeOf(trace, node));
    }
    name += site ? " at " + place : "";
  }

  std::string name;
  std::string place;
  std::string_view stream;
  std::string_view verb;
};

std::string messageOf(const ReportedRace& race, const Racer& first, const Racer& second) {
  const bool isWithinGraph = race.example.kind == RaceKind::WithinGraph;
  const std::string text = fmt::format(
      "{} in {}{} {} {} that {} in {} {}, and nothing guarantees their order. It happened {}.",
      second.name, isWithinGraph ? "a graph in " : "", second.stream, second.verb,
      formatBytes(race.example.bytes), first.name, isWithinGraph ? "the same graph" : first.stream,
      first.verb, race.count == 1 ? "once" : counted(race.count, "time"));
  return race.isCertain() ? text
                          : text + " What one of them touches is known only from its arguments.";
}

std::string waitFor(Toolkit toolkit, const Racer& first, const Racer& second) {
  const std::string opening = fmt::format("Make {} wait for {}", second.stream, first.stream);
  if (toolkit == Toolkit::PyTorch || toolkit == Toolkit::CuPy) {
    return fmt::format(
        "{}: call {} before {}, where a is the stream of {} and b is that of {}.", opening,
        toolkit == Toolkit::PyTorch ? "b.wait_stream(a)" : "b.wait_event(a.record())", second.place,
        first.place, second.place);
  }
  return fmt::format("{}: call cudaEventRecord after {}, and cudaStreamWaitEvent before {}.",
                     opening, first.place, second.place);
}

/// No call shows that a caching allocator has handed a block on, so that is always a suspect.
std::string ifReused(Toolkit toolkit, const Racer& first) {
  if (toolkit == Toolkit::PyTorch) {
    return fmt::format(
        " If the tensor of {} had been freed, and its memory reused, call record_stream(a) on it "
        "before it is freed.",
        first.place);
  }
  return toolkit == Toolkit::CuPy ? fmt::format(
                                        " If the array of {} had been freed, and its memory "
                                        "reused, keep it until a has used it.",
                                        first.place)
                                  : "";
}

std::string fixOf(const Race& race, bool goesBothWays, Toolkit toolkit, const Racer& first,
                  const Racer& second) {
  if (race.kind == RaceKind::DependentLaunch) {
    return fmt::format("Call cudaGridDependencySynchronize in {} before it touches that memory.",
                       second.name);
  }
  if (race.kind == RaceKind::WithinGraph) {
    const std::string_view wait =
        toolkit == Toolkit::PyTorch ? "wait_stream" : "cudaStreamWaitEvent";
    return fmt::format(
        "Give the graph an edge from {} to {}: in a capture, with {} between the two.", first.place,
        second.place, toolkit == Toolkit::CuPy ? "wait_event" : wait);
  }
  const bool mayBeReuse = race.secondTouch == Touch::Write && race.firstTouch != Touch::Free;
  return waitFor(toolkit, first, second) +
         (goesBothWays ? " They also race the other way round, which needs a wait too." : "") +
         (mayBeReuse ? ifReused(toolkit, first) : "");
}

/// PyTorch sets its generator's state on the stream of a capture, and leaves the time that the
/// capture takes to order that before the first replay.
bool preparesCapture(const Trace& trace, FrameId stack) {
  return stack && trace.strings[trace.frames[stack].function].ends_with("capture_begin") &&
         trace.strings[trace.frames[stack].file].ends_with("torch/cuda/graphs.py");
}

}  // namespace

std::vector<ReportedRace> racesOf(const Trace& trace, Toolkit toolkit) {
  if (trace.races.empty()) {
    return {};
  }
  using Side = std::pair<FrameId, StringId>;  // The label counts only where there is no line.
  const Sites sites(trace);
  const auto sideOf = [&](FrameId stack, StringId label) {
    const FrameId site = sites.of(stack);
    return Side(site, site && trace.frames[site].line != 0 ? StringId() : label);
  };
  std::vector<ReportedRace> reported;
  std::map<std::pair<Side, Side>, std::size_t> places;
  std::vector<bool> goesBothWays;
  for (const Race race : trace.races) {
    if (preparesCapture(trace, race.firstStack)) {
      continue;
    }
    const Side first = sideOf(race.firstStack, race.firstLabel);
    const Side second = sideOf(race.secondStack, race.secondLabel);
    const auto reverse = first == second ? places.end() : places.find({second, first});
    const std::size_t place =
        reverse != places.end()
            ? reverse->second
            : places.emplace(std::pair(first, second), reported.size()).first->second;
    if (place == reported.size()) {
      reported.push_back({race});
      goesBothWays.push_back(false);
    }
    ReportedRace& folded = reported[place];
    folded.example = race.basis < folded.example.basis ? race : folded.example;
    folded.count += race.count;
    goesBothWays[place] = goesBothWays[place] || reverse != places.end();
  }
  for (std::size_t place = 0; place < reported.size(); ++place) {
    ReportedRace& each = reported[place];
    const Race& race = each.example;
    const Racer first(trace, race.firstLabel, race.firstStream, race.firstStack,
                      race.firstNodeStack, race.firstTouch);
    const Racer second(trace, race.secondLabel, race.secondStream, race.secondStack,
                       race.secondNodeStack, race.secondTouch);
    each.message = messageOf(each, first, second);
    each.fix = fixOf(race, goesBothWays[place], toolkit, first, second);
  }
  std::ranges::stable_partition(reported, &ReportedRace::isCertain);
  return reported;
}

std::uint64_t launchesWith(const Trace& trace, Coverage coverage) {
  std::uint64_t launches = 0;
  for (const CheckedKernel kernel : trace.checkedKernels) {
    launches += kernel.coverage == coverage ? kernel.launches : 0;
  }
  return launches;
}

bool wasFullyChecked(const Trace& trace) {
  return trace.info.isComplete() && launchesWith(trace, Coverage::Unknown) == 0;
}

}  // namespace streamscope
