#include "core/6_experiment/replica/race_scenario.h"

#include <algorithm>

#include <fmt/core.h>

#include "core/1_base/text.h"
#include "core/3_trace/names.h"
#include "core/3_trace/sites.h"
#include "core/4_scenario/document/print.h"
#include "core/6_experiment/replica/work_steps.h"

namespace streamscope {
namespace {

using replica::makeStep;

Node fieldsOf(std::initializer_list<std::pair<std::string_view, std::string>> fields) {
  return makeStep({}, fields).fields;
}

/// One of the two operations.
struct RaceSide {
  std::string_view name;
  StreamId stream;
  FrameId stack;
  bool writes = false;

  [[nodiscard]] bool isCopy() const {
    return name == "upload" || name == "download" || name == "copy";
  }
  /// Whether it has the memory of the race as its side on the host.
  [[nodiscard]] bool isOnHost() const { return name == (writes ? "download" : "upload"); }
};

class RaceScenario {
 public:
  explicit RaceScenario(const Trace& trace) : trace_(trace) {}

  void add(const ReportedRace& reported) {
    constexpr Bytes kLargest = 64 << 20;
    const Race& race = reported.example;
    const RaceSide first{trace_.strings[race.firstLabel], race.firstStream, race.firstStack,
                         race.firstTouch != Touch::Read};
    const RaceSide second{trace_.strings[race.secondLabel], race.secondStream, race.secondStack,
                          race.secondTouch != Touch::Read};
    size_ = fmt::format("{}B", std::clamp<Bytes>(race.bytes, 1, kLargest));
    const std::string shared =
        buffer("shared", first.isOnHost() || second.isOnHost() ? Memory::Mapped : Memory::Device);
    const bool isDependent = race.kind == RaceKind::DependentLaunch && !first.isCopy() &&
                             !second.isCopy() && first.name != "memset" && second.name != "memset";
    const std::string early = stream(first.stream, "");
    const std::string late =
        isDependent ? early : stream(second.stream, first.stream == second.stream ? "_branch" : "");

    steps_.push_back(stepOf(first, early, shared));
    if (isDependent) {
      steps_.back().fields.set("trigger", "0");
      steps_.push_back(stepOf(second, late, shared));
      steps_.back().fields.set("dependent", "true");
      steps_.back().fields.set("grid_wait", "$waits");
    } else {
      const std::string event = shared + "_done";
      steps_.push_back(
          makeStep(StepKind::Record, {{"event", event}, {"stream", early}, {"when", "$waits"}}));
      steps_.push_back(
          makeStep(StepKind::Wait, {{"event", event}, {"stream", late}, {"when", "$waits"}}));
      steps_.push_back(stepOf(second, late, shared));
    }
    steps_.push_back(makeStep(StepKind::Sync, {}));
    about_ += fmt::format("\n{}\n", printable(reported.message));
  }

  std::string text() {
    Node fixed = Node::map();
    fixed.set("set", fieldsOf({{"waits", "true"}}));
    Node variants = Node::map();
    variants.set("racy", fieldsOf({{"about", "As in the program."}}));
    variants.set("fixed", std::move(fixed));

    Scenario scenario;
    scenario.fields.set("version", std::to_string(kScenarioVersion));
    scenario.fields.set("title", "Races of " + printable(heading(trace_)));
    scenario.fields.set("about", about_);
    scenario.fields.set("params", fieldsOf({{"waits", "false"}}));
    scenario.fields.set("streams", streams_);
    scenario.fields.set("buffers", buffers_);
    scenario.fields.set("variants", std::move(variants));
    scenario.steps = std::move(steps_);
    return printScenario(scenario);
  }

 private:
  std::string buffer(std::string_view stem, Memory memory) {
    std::string name = fmt::format("{}{}", stem, ++bufferCount_);
    buffers_.set(name, fieldsOf({{"memory", std::string(nameOf(memory))}, {"size", size_}}));
    return name;
  }

  /// None waits for another by itself, or there would have been no race.
  std::string stream(StreamId id, std::string_view suffix) {
    std::string name =
        fmt::format("{}_{}{}", trace_.streams[id].kind == StreamKind::Legacy ? "default" : "stream",
                    trace_.streams[id].cudaId, suffix);
    streams_.set(name, fieldsOf({{"non_blocking", "true"}}));
    return name;
  }

  Step stepOf(const RaceSide& side, const std::string& onStream, const std::string& shared) {
    const FrameId site = siteFrameOf(trace_, side.stack);
    const std::string note = site ? replica::label(placeOf(trace_, site)) : "";
    const std::string name = replica::label(shortName(side.name));
    if (side.isCopy()) {
      const std::string other =
          buffer("other", side.name == "copy" || side.isOnHost() ? Memory::Device : Memory::Pinned);
      return makeStep(StepKind::Copy, {{"from", side.writes ? other : shared},
                                       {"to", side.writes ? shared : other},
                                       {"stream", onStream},
                                       {"label", name},
                                       {"note", note}});
    }
    if (side.name == "memset") {
      return makeStep(StepKind::Memset, {{"to", shared}, {"stream", onStream}, {"note", note}});
    }
    Step kernel =
        makeStep(StepKind::Kernel,
                 {{"name", name}, {"stream", onStream}, {"duration", "1ms"}, {"note", note}});
    kernel.fields.set(side.writes ? "writes" : "reads", Node::list()).children = {
        Node::scalar(shared)};
    return kernel;
  }

  const Trace& trace_;
  std::string about_ =
      "Made from the check of a program. It has only the operations that race, and its kernels "
      "take a made-up time.\n";
  std::string size_;
  std::size_t bufferCount_ = 0;
  Node streams_ = Node::map();
  Node buffers_ = Node::map();
  std::vector<Step> steps_;
};

}  // namespace

std::string scenarioOfRaces(const Trace& trace, std::span<const ReportedRace> races) {
  constexpr std::size_t kMostInScenario = 10;
  RaceScenario scenario(trace);
  for (const ReportedRace& race : races.first(std::min(races.size(), kMostInScenario))) {
    scenario.add(race);
  }
  return scenario.text();
}

}  // namespace streamscope
