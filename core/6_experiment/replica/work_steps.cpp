#include "core/6_experiment/replica/work_steps.h"

#include <algorithm>
#include <cctype>

#include <fmt/core.h>

#include "core/1_base/text.h"
#include "core/1_base/value.h"
#include "core/3_trace/names.h"
#include "core/3_trace/order/call_facts.h"
#include "core/4_analysis/figures/link_speed.h"
#include "core/4_scenario/program/limits.h"

namespace streamscope::replica {
namespace {

std::string speltSize(Bytes bytes) {
  constexpr Bytes kLargestValue = Bytes{1} << 52;  // A damaged trace can claim any size.
  return Value::number(Value::Type::Size, static_cast<double>(std::min(bytes, kLargestValue)))
      .asText();
}

std::string unless(std::uint32_t number, std::uint32_t usual) {
  return number == usual ? "" : std::to_string(number);
}

/// The launches whose loading of a kernel waited for other work, as many as a scenario can hold.
std::set<CallId> coldLaunchesOf(const AnalysedTrace& run) {
  std::set<CallId> loading;
  for (const OverheadId id : run.trace.overheads.ids()) {
    if (const Overhead load = run.trace.overheads[id]; load.kind == OverheadKind::ModuleLoad) {
      loading.insert(load.call);
    }
  }
  std::set<CallId> cold;
  for (const OpId id : run.trace.ops.ids()) {
    const Op op = run.trace.ops[id];
    const Wait release = run.analysis.waits.releaseOf(id);
    if (op.kind == OpKind::Kernel && op.graphNode == 0 && op.call && loading.contains(op.call) &&
        release.cause == Cause::ModuleLoad && release.blocker &&
        cold.size() < limits::kColdKernels) {
      cold.insert(op.call);
    }
  }
  return cold;
}

}  // namespace

Step makeStep(StepKind kind,
              std::initializer_list<std::pair<std::string_view, std::string>> fields) {
  Step step{.kind = kind};
  for (const auto& [name, value] : fields) {
    if (!value.empty()) {
      step.fields.set(name, value);
    }
  }
  return step;
}

std::string spelt(Nanos time) {
  return fmt::format("{}us", static_cast<double>(time) / kMicrosecond);
}

std::string label(std::string_view name) {
  std::string text = printable(elided(name, 60));
  std::ranges::replace_if(
      text, [](char c) { return c == '$' || c == '#'; }, '_');
  return text;
}

std::string identifier(std::string_view name) {
  std::string text;
  std::ranges::copy_if(name.substr(0, 40), std::back_inserter(text), [](unsigned char c) {
    return c < 0x80 && (std::isalnum(c) != 0 || c == '_');
  });
  return text.empty() || std::isdigit(text.front()) != 0 ? "s" + text : text;
}

WorkSteps::WorkSteps(const AnalysedTrace& run, const Profile& machine)
    : run_(run),
      trace_(run.trace),
      graph_(run.analysis.graph),
      machine_(machine),
      partitions_(partitionsOf(trace_, machine)),
      standIns_(standInsFor(run, machine, partitions_)),
      coldLaunches_(coldLaunchesOf(run)) {
  for (const StreamId id : trace_.streams.ids()) {  // A scenario has only one legacy stream.
    if (trace_.streams[id].kind == StreamKind::Legacy && trace_.streams[id].device == DeviceId(0)) {
      names_[id] = "";
      legacy_ = id;
      break;
    }
  }
}

std::string WorkSteps::stream(StreamId id) {
  const auto [known, isNew] = names_.try_emplace(id, identifier(trace_.streamName(id)));
  std::string& name = known->second;
  if (!isNew) {
    return name;
  }
  while (streams_.find(name) != nullptr || std::ranges::count(builtInStreams(), name) > 0) {
    name += fmt::format("_{}", id.value());
  }
  // PyTorch's streams, whose kind its traces do not give, are non-blocking. Nor does a stream
  // wait for the legacy stream of another process.
  const Stream stream = trace_.streams[id];
  const Partition green = partitions_[id.value()];
  const bool blocks = green.number == 0 && stream.kind != StreamKind::NonBlocking &&
                      stream.kind != StreamKind::Unknown &&
                      (!legacy_ || stream.process == trace_.streams[legacy_].process);
  const int priority = std::clamp(stream.priority, -100, 0);
  streams_.set(name, makeStep({}, {{"non_blocking", blocks ? "" : "true"},
                                   {"priority", priority == 0 ? "" : std::to_string(priority)},
                                   {"sms", green.number == 0 ? "" : std::to_string(green.sms)},
                                   {"green_context",
                                    green.number == 0 ? "" : fmt::format("green{}", green.number)},
                                   {"device", unless(stream.device.value(), 0)}})
                         .fields);
  return name;
}

bool WorkSteps::isPlainCopy(OpId id) const {
  const Op op = trace_.ops[id];
  return op.call && op.stream == legacy_ && op.graphNode == 0 && isRepeatable(op) &&
         crossesLink(op) && functionOf(trace_, op.call).waitsFor == WaitsFor::OwnWork;
}

void WorkSteps::add(OpId id, const std::string& stream, std::vector<Step>& steps) {
  if (const std::optional<UnseenWork> work = unseenWorkBefore(run_, id)) {
    steps.push_back(unseen(*work, stream));
    if (work->kind == UnseenWork::Kind::Room) {  // Smaller blocks would wait for an empty SM.
      steps.back().fields.set("threads", std::to_string(standIns_[id.value()].threads));
    }
  }
  steps.push_back(operation(id, stream));
}

Step WorkSteps::unseen(const UnseenWork& work, const std::string& stream) const {
  if (work.kind == UnseenWork::Kind::Callback) {
    const Nanos duration = work.duration - machine_.callbackWake - 2 * machine_.crossGap;
    return makeStep(StepKind::Callback, {{"stream", stream},
                                         {"duration", spelt(std::max<Nanos>(duration, 0))},
                                         {"label", "unseen callback"},
                                         {"note", "The trace shows only the gap that it left"}});
  }
  const Nanos duration = work.duration - machine_.streamGap;
  if (work.kind == UnseenWork::Kind::ValueWait) {
    return hold("wait for a value", duration, stream,
                "The trace does not show what wrote the value");
  }
  if (work.kind == UnseenWork::Kind::Room) {
    return hold("wait for room", duration, stream,
                "Stands for a wait for SMs that kernels of one wave would not have");
  }
  return work.kind == UnseenWork::Kind::Prefetch
             ? hold("prefetch", duration, stream,
                    "Stands for the time that a prefetch blocked the stream")
             : hold("unexplained wait", duration, stream, "Stands for a gap of no known cause");
}

/// A kernel that only takes time in its stream.
Step WorkSteps::hold(const std::string& name, Nanos time, const std::string& stream,
                     const std::string& note) const {
  return makeStep(StepKind::Kernel,
                  {{"name", name},
                   {"stream", stream},
                   {"duration", spelt(std::max<Nanos>(time - machine_.blockOverhead, 0))},
                   {"threads", "1"},
                   {"note", note}});
}

/// A program's copies are called "upload (pageable)" and the like, which a fix would make untrue.
std::string WorkSteps::nameOfWork(OpId id) const {
  const Op op = trace_.ops[id];
  const std::string_view name = shortLabelOf(trace_, id);
  if (!trace_.isOfProgram() || op.bytes == 0) {
    return label(name);
  }
  return label(fmt::format("{} {}", name.substr(0, name.find(" (")), formatBytes(op.bytes)));
}

Step WorkSteps::operation(OpId id, const std::string& stream) {
  const Op op = trace_.ops[id];
  const std::string name = nameOfWork(id);
  if (op.kind == OpKind::Callback) {
    return makeStep(StepKind::Callback,
                    {{"stream", stream}, {"duration", spelt(op.end - op.start)}, {"label", name}});
  }
  if (isRepeatable(op)) {
    return transfer(id, stream);
  }
  if (op.kind != OpKind::Kernel) {
    return hold(name, op.end - op.start, stream,
                fmt::format("Stands for the time of a {}{}", nameOf(op.kind),
                            touchesManaged(op) ? " of managed memory" : " that is not repeated"));
  }
  const StandIn& kernel = standIns_[id.value()];
  return makeStep(
      StepKind::Kernel,
      {{"name", name},
       {"stream", stream},
       {"duration", spelt(kernel.duration)},
       {"blocks", unless(kernel.blocks, 1)},
       {"threads", unless(kernel.threads, 128)},
       {"shared_memory", kernel.sharedMemory == 0 ? "" : speltSize(kernel.sharedMemory)},
       {"cluster", unless(kernel.cluster, 1)},
       {"cooperative", kernel.isCooperative ? "true" : ""},
       {"dependent", kernel.prologue ? "true" : ""},
       {"prologue", kernel.prologue ? spelt(*kernel.prologue) : ""},
       {"trigger", kernel.trigger ? spelt(*kernel.trigger) : ""},
       {"cold", coldLaunches_.contains(op.call) ? "true" : ""}});
}

Step WorkSteps::transfer(OpId id, const std::string& stream) {
  const Op op = trace_.ops[id];
  const std::string own = "_" + (stream.empty() ? "default" : stream);
  const auto onHost = [&](std::string_view function, Memory memory) {
    const bool isPageable = memory == Memory::Pageable && op.graphNode == 0;
    return region(fmt::format("{}{}{}", isPageable ? "" : "pinned_", function, own),
                  isPageable ? Memory::Pageable : Memory::Pinned, op);
  };
  Step step{.kind = op.kind == OpKind::Memset ? StepKind::Memset : StepKind::Copy};
  if (op.kind == OpKind::Copy) {
    const bool within = op.direction == CopyDirection::DeviceToDevice;
    step.fields.set("from", op.direction == CopyDirection::HostToDevice
                                ? onHost("input", op.from)
                                : region((within ? "source" : "result") + own, Memory::Device, op));
  }
  // Each direction has its own memory, so that a fix can move it to another stream.
  const std::string onGpu = op.direction == CopyDirection::HostToDevice ? "gpu" : "scratch";
  step.fields.set("to", op.direction == CopyDirection::DeviceToHost
                            ? onHost("output", op.to)
                            : region(onGpu + own, Memory::Device, op));
  if (!stream.empty()) {
    step.fields.set("stream", stream);
  }
  if (isPlainCopy(id)) {
    step.fields.set("sync", "true");
  }
  step.fields.set("label", nameOfWork(id));
  return step;
}

/// The pitch of rows is not recorded. Any that is more than their width costs about the same.
Node WorkSteps::region(const std::string& name, Memory memory, const Op& op) {
  const bool hasRows = op.rows > 1 && op.bytes >= op.rows;
  Buffer& buffer = buffers_[name];
  buffer = {memory, trace_.streams[op.stream].device,
            std::max(buffer.size, hasRows ? 2 * op.bytes : op.bytes)};
  if (!hasRows) {
    return makeStep({}, {{"buffer", name}, {"size", speltSize(op.bytes)}}).fields;
  }
  const Bytes width = op.bytes / op.rows;
  return makeStep({}, {{"buffer", name},
                       {"width", speltSize(width)},
                       {"rows", std::to_string(op.rows)},
                       {"pitch", speltSize(2 * width)}})
      .fields;
}

Step WorkSteps::graph(const Range& launch) {
  return makeStep(StepKind::Kernel, {{"name", label(trace_.strings[launch.name])},
                                     {"stream", stream(launch.stream)},
                                     {"duration", spelt(launch.end - launch.start)}});
}

Step WorkSteps::release(DeviceId device) {
  const std::string name = fmt::format("freed{}", buffers_.size());
  buffers_[name] = {.device = device};
  return makeStep(StepKind::Free, {{"buffer", name}});
}

void WorkSteps::declareIn(Scenario& scenario) const {
  if (!streams_.empty()) {
    scenario.fields.set("streams", streams_);
  }
  Node buffers = Node::map();
  for (const auto& [name, buffer] : buffers_) {
    const bool isElsewhere = buffer.memory == Memory::Device && buffer.device != DeviceId(0);
    buffers.set(name,
                makeStep({}, {{"memory", std::string(nameOf(buffer.memory))},
                              {"size", speltSize(buffer.size)},
                              {"device", isElsewhere ? std::to_string(buffer.device.value()) : ""}})
                    .fields);
  }
  if (!buffers.empty()) {
    scenario.fields.set("buffers", std::move(buffers));
  }
}

}  // namespace streamscope::replica
