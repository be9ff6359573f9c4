#include "core/4_scenario/expand/expand.h"

#include <algorithm>
#include <map>
#include <utility>

#include <fmt/core.h>

#include "core/1_base/text.h"
#include "core/4_scenario/document/parse.h"
#include "core/4_scenario/document/variants.h"
#include "core/4_scenario/expand/copy_batch.h"
#include "core/4_scenario/expand/graph_capture.h"
#include "core/4_scenario/expand/resolve_step.h"
#include "core/4_scenario/program/limits.h"
#include "core/4_scenario/syntax/scenario_error.h"

namespace streamscope {
namespace {

class Expander {
 public:
  Expander(const Scenario& scenario, const Choices& choices, std::size_t stopAfter)
      : scope_(chosenParameters(scenario, choices)),
        symbols_(scenario, scope_, program_),
        resolver_(symbols_, program_),
        stopAfter_(stopAfter) {}

  Program run(const std::vector<Step>& steps) {
    for (std::size_t i = 0; i < steps.size() && !stoppedEarly(); ++i) {
      expandSteps({&steps[i], 1});
      symbols_.forgetReaders();  // Only a loop reads a step again.
    }
    checkGraphBuffers();
    if (!stoppedEarly()) {
      symbols_.communicators.checkRanks();
    }
    symbols_.communicators.addMembers();
    program_.calls.push_back({.label = "end", .action = program::Sync{}});
    startSchedules(program_);
    return std::move(program_);
  }

  [[nodiscard]] bool stoppedEarly() const { return spent_ > stopAfter_; }

 private:
  void expandSteps(std::span<const Step> steps) {
    for (const Step& step : steps) {
      try {
        if (!spend(step)) {
          return;
        }
        expandStep(step);
      } catch (const ScenarioError& error) {
        throw error.inStep(step.id);
      }
    }
  }

  void expandStep(const Step& step) {
    const FieldReader& fields = symbols_.readerOf(step.fields, stepForm(step.kind));
    if (fields.has("when") && !fields.truth("when")) {
      return;
    }
    if (capture_ != nullptr && !canBeCaptured(step.kind)) {
      throw ScenarioError(step.fields.keyAt,
                          "a graph cannot hold '{}'; put it before or after the graph",
                          nameOf(step.kind));
    }
    if (batch_ != nullptr && step.kind != StepKind::Copy && step.kind != StepKind::Repeat) {
      throw ScenarioError(step.fields.keyAt, "a batch holds only copies and loops, not '{}'",
                          nameOf(step.kind));
    }
    switch (step.kind) {
      case StepKind::Repeat:
        return expandLoop(step, fields);
      case StepKind::Timer:
        return expandTimer(step, fields);
      case StepKind::Graph:
        return expandGraph(step, fields);
      case StepKind::Batch:
        return expandBatch(step, fields);
      case StepKind::Threads:
        return expandThreads(step, fields);
      default:
        return expandSimple(step, fields);
    }
  }

  void expandSimple(const Step& step, const FieldReader& fields) {
    const std::size_t events = program_.events.size();
    const std::size_t flags = program_.flags.size();
    program::Call call = resolver_.resolve(step, fields);
    spendOnName(step, call.label);
    spendOnName(step,
                program_.events.size() > events ? program_.events.back().name : std::string_view());
    spendOnName(step,
                program_.flags.size() > flags ? program_.flags.back().name : std::string_view());
    if (const auto* kernel = call.as<program::Kernel>()) {
      spend(step, kernel->rounds - 1);
    }
    if (capture_ != nullptr) {
      capture_->add(std::move(call), fields);
    } else if (batch_ != nullptr) {
      addToBatch(*batch_, symbols_.place.enclosingStream, call, fields, program_);
    } else {
      program_.calls.push_back(std::move(call));
    }
  }

  [[nodiscard]] std::uint32_t position() const {
    return static_cast<std::uint32_t>(program_.calls.size());
  }

  CallPosition add(const Step& step, std::string label, program::Action action,
                   Index<program::Stream> stream = {}) {
    spendOnName(step, label);
    program_.calls.push_back(
        {step.id, stream, std::move(label), std::move(action), symbols_.place.thread});
    return CallPosition(position() - 1);
  }

  void expandTimer(const Step& timer, const FieldReader& fields) {
    const std::string name = fields.has("name") ? fields.text("name") : labelOf(timer, fields);
    const CallPosition start = add(timer, name, program::StartTimer{});
    expandSteps(timer.body);
    add(timer, name,
        program::StopTimer{start, static_cast<Bytes>(fields.number("bytes")),
                           static_cast<std::uint64_t>(fields.number("items"))});
  }

  void expandThreads(const Step& threads, const FieldReader& fields) {
    if (threads.body.empty()) {
      return;
    }
    const CallPosition start = add(threads, labelOf(threads, fields), program::Fork{});
    const Symbols::Place parent = symbols_.place;
    const std::vector<std::uint32_t> awaitsBefore = resolver_.awaits;
    std::vector<std::uint32_t> awaitsAfter;
    program::Fork fork;
    for (const Step& thread : threads.body) {
      symbols_.place.thread = symbols_.childThread(fork.branches.size());
      if (program_.threads.size() > limits::kThreads) {
        fields.fail("each", fmt::format("there can be at most {} threads, the first one included",
                                        limits::kThreads));
      }
      resolver_.awaits = awaitsBefore;
      const std::uint32_t begin = position();
      expandSteps(thread.body);
      fork.branches.push_back({symbols_.place.thread, begin, position()});
      awaitsAfter.resize(std::max(awaitsAfter.size(), resolver_.awaits.size()));
      for (std::size_t flag = 0; flag < resolver_.awaits.size(); ++flag) {
        awaitsAfter[flag] = std::max(awaitsAfter[flag], resolver_.awaits[flag]);
      }
      symbols_.place = parent;
    }
    resolver_.awaits = std::move(awaitsAfter);
    program_.calls[start.value()].action = std::move(fork);
    add(threads, labelOf(threads, fields), program::Join{start});
  }

  void expandGraph(const Step& step, const FieldReader& fields) {
    const Index<program::Stream> stream = symbols_.stream(fields);
    const std::int64_t launches = fields.number("launches");
    GraphCapture capture(program_, stream, fields);
    const std::size_t spentBefore = spent_;
    capture_ = &capture;
    expandBody(step, stream);
    capture_ = nullptr;

    program::Graph graph = capture.finish();
    if (graph.nodes.empty()) {
      return;
    }
    const std::string_view build = fields.choice("build");
    const Index<program::Graph> id = addGraph(step, std::move(graph), build == "update", fields);
    const std::size_t costOfLaunch = spent_ - spentBefore;
    const std::string label = labelOf(step, fields);
    if (build != "beforehand") {
      add(step, label, program::BuildGraph{id, build == "update"});
    }
    for (std::int64_t launch = 0; launch < launches && spend(step, costOfLaunch); ++launch) {
      add(step, label, program::LaunchGraph{id}, stream);
    }
  }

  /// The graphs of a step that updates share the executable of its first.
  Index<program::Graph> addGraph(const Step& step, program::Graph graph, bool updates,
                                 const FieldReader& fields) {
    if (updates && !stoppedEarly()) {
      const auto [first, isNew] = executables_.try_emplace(step.id, program_.graphs.size());
      graph.updated = isNew ? Index<program::Graph>() : first->second;
      if (!isNew && !haveOneShape(program_[first->second], graph)) {
        fields.fail("build",
                    "an update cannot change which nodes the graph has, their order, a memset or "
                    "a 2D copy; use 'instantiate'");
      }
    }
    if (updates || program_.graphs.empty() || program_.graphs.back() != graph) {
      graphSteps_.emplace_back(&step, program_.graphs.size());
      program_.graphs.push_back(std::move(graph));
    }
    return graphSteps_.back().second;
  }

  void expandBatch(const Step& step, const FieldReader& fields) {
    const Index<program::Stream> stream = symbols_.stream(fields);
    if (program_[stream].kind == StreamKind::Legacy) {
      fields.fail("stream", "CUDA takes no batch on the legacy default stream; name another");
    }
    program::Batch batch;
    batch_ = &batch;
    expandBody(step, stream);
    batch_ = nullptr;
    if (!batch.copies.empty()) {
      program::Copy whole = batch.copies.front();
      whole.batch = Index<program::Batch>(program_.batches.size());
      program_.batches.push_back(std::move(batch));
      add(step, labelOf(step, fields), whole, stream);
    }
  }

  void expandBody(const Step& holder, Index<program::Stream> stream) {
    symbols_.place.enclosingStream = stream;
    expandSteps(holder.body);
    symbols_.place.enclosingStream = {};
  }

  /// Last of all, since an `alloc` step counts wherever it stands.
  void checkGraphBuffers() const {
    for (const auto& [step, graph] : graphSteps_) {
      if (const program::Buffer* late = bufferAllocatedByStep(program_[graph], program_)) {
        throw ScenarioError(step->fields.keyAt,
                            "a graph is captured before the run, when '{}' has no address "
                            "yet; remove that buffer's 'alloc' step",
                            late->name)
            .inStep(step->id);
      }
    }
  }

  void expandLoop(const Step& loop, const FieldReader& fields) {
    const std::int64_t times = fields.number("times");
    const std::string& counter = fields.node("as").text;
    if (!counter.empty() && !isIdentifier(counter)) {
      fields.fail("as", notAnIdentifier(counter));
    }
    if (static_cast<std::size_t>(times) > limits::kExpandedSteps ||
        (loopDepth_++ == 0 && spent_ - 1 + leastCostOf(loop, {}) > limits::kExpandedSteps)) {
      tooLong(loop);
    }
    const std::size_t outerNames = scope_.size();
    const std::size_t first = position();
    for (std::int64_t round = 0; round < times && spend(loop); ++round) {
      if (!counter.empty()) {
        scope_.bind(counter, Value::number(Value::Type::Whole, static_cast<double>(round)));
      }
      for (const Node& binding : fields.node("let").children) {
        scope_.bind(binding.key, scope_.valueOf(binding));
      }
      expandSteps(loop.body);
      scope_.shrinkTo(outerNames);
      if (round == 0) {
        reserveFor((position() - first) * (times - 1));
      }
    }
    --loopDepth_;
  }

  /// What is sure to be spent on a step, so that a loop that is too long need not be unrolled to
  /// find that out. The names in `varying` are those of the loops around it.
  std::size_t leastCostOf(const Step& step, std::vector<std::string_view> varying) {
    const Node& times = step.fields["times"];
    const bool varies = std::ranges::any_of(varying, [&](std::string_view name) {
      return !name.empty() && contains(times.text, name);
    });
    if (!step.fields["when"].empty() || varies) {
      return 1;
    }
    varying.emplace_back(step.fields["as"].text);
    std::ranges::copy(namesOf(step.fields["let"].children, &Node::key),
                      std::back_inserter(varying));
    std::size_t body = 0;
    for (const Step& inner : step.body) {
      body += leastCostOf(inner, varying) - (inner.kind == StepKind::Thread ? 1 : 0);
    }
    constexpr std::size_t kTooMany = limits::kExpandedSteps + 1;
    return std::min(kTooMany, 1 + (step.kind == StepKind::Repeat
                                       ? std::min(roundsOf(times), kTooMany) * (1 + body)
                                       : body));
  }

  /// None if it is wrong, which is reported when its turn comes.
  std::size_t roundsOf(const Node& times) {
    try {
      return std::max<std::int64_t>(scope_.valueOf(times).asWhole(), 0);
    } catch (const std::runtime_error& /*ValueErrorOrScenarioError*/) {
      return 0;
    }
  }

  /// Growing by doubling would hold half as much again as a long loop needs.
  void reserveFor(std::size_t moreCalls) {
    constexpr std::size_t kAfterTheLoop = 1024;
    std::vector<program::Call>& calls = program_.calls;
    const std::size_t wanted = std::min(calls.size() + moreCalls, stopAfter_) + kAfterTheLoop;
    if (wanted > 2 * calls.capacity()) {
      calls.reserve(wanted);
    }
  }

  /// Counts steps, or rounds of a loop or a kernel. False once it is time to stop.
  bool spend(const Step& step, std::size_t count = 1) {
    spent_ += count;
    if (spent_ > limits::kExpandedSteps) {
      tooLong(step);
    }
    return spent_ <= stopAfter_;
  }

  void spendOnName(const Step& step, std::string_view name) {
    nameBytes_ += name.size();
    if (nameBytes_ > limits::kExpandedNameBytes) {
      throw ScenarioError(step.fields.keyAt, "the loops unroll to more than {} of names",
                          formatBytes(limits::kExpandedNameBytes));
    }
  }

  [[noreturn]] static void tooLong(const Step& step) {
    throw ScenarioError(step.fields.keyAt, "the loops unroll to more than {} steps and rounds",
                        limits::kExpandedSteps);
  }

  Program program_;
  Scope scope_;
  Symbols symbols_;
  StepResolver resolver_;
  GraphCapture* capture_ = nullptr;  ///< Set inside a graph.
  program::Batch* batch_ = nullptr;  ///< Set inside a batch.
  std::map<StepId, Index<program::Graph>> executables_;
  std::vector<std::pair<const Step*, Index<program::Graph>>> graphSteps_;
  std::size_t stopAfter_;
  std::size_t spent_ = 0;
  std::size_t nameBytes_ = 0;
  std::size_t loopDepth_ = 0;
};

struct Expansion {
  Program program;
  bool isWhole = false;
};

Expansion expandUpTo(const Scenario& scenario, const Choices& choices, std::size_t stopAfter) {
  try {
    Expander expander(scenario, choices, stopAfter);
    return {expander.run(scenario.steps), !expander.stoppedEarly()};
  } catch (const ScenarioError& error) {
    throw error.inFile(scenario.fileName);
  }
}

}  // namespace

Program expand(const Scenario& scenario, const Choices& choices) {
  return expandUpTo(scenario, choices, limits::kExpandedSteps).program;
}

Program expand(const ScenarioSource& source) {
  return expand(parseScenario(source.text, source.name), source.choices);
}

Program expandStart(const Scenario& scenario, const Choices& choices) {
  constexpr std::size_t kQuickSteps = 5000;
  return expandUpTo(scenario, choices, kQuickSteps).program;
}

std::optional<Program> expandWithin(const Scenario& scenario, const Choices& choices,
                                    std::size_t mostSteps) {
  Expansion expansion = expandUpTo(scenario, choices, mostSteps);
  return expansion.isWhole ? std::optional(std::move(expansion.program)) : std::nullopt;
}

}  // namespace streamscope
