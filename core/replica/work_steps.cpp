#include "core/replica/work_steps.h"

#include <algorithm>
#include <cctype>

#include <fmt/core.h>

#include "core/base/text.h"
#include "core/scenario/value.h"
#include "core/trace/names.h"

namespace streamscope::replica {
namespace {

std::string speltSize(Bytes bytes) {
  return Value::number(Value::Type::Size, static_cast<double>(bytes)).asText();
}

std::string unless(std::uint32_t number, std::uint32_t usual) {
  return number == usual ? "" : std::to_string(number);
}

/// "$" would begin an expression, and "#" the number of an operation.
std::string label(std::string_view name) {
  std::string text = printable(elided(name, 60));
  std::ranges::replace_if(
      text, [](char c) { return c == '$' || c == '#'; }, '_');
  return text;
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

std::string identifier(std::string_view name) {
  std::string text;
  std::ranges::copy_if(name.substr(0, 40), std::back_inserter(text), [](unsigned char c) {
    return c < 0x80 && (std::isalnum(c) != 0 || c == '_');
  });
  return text.empty() || std::isdigit(text.front()) != 0 ? "s" + text : text;
}

WorkSteps::WorkSteps(const AnalysedTrace& run, const Dependencies& graph)
    : run_(run), trace_(run.trace), graph_(graph), standIns_(standInsFor(run)) {
  for (const StreamId id : trace_.streams.ids()) {  // A scenario has only one legacy stream.
    if (trace_.streams[id].kind == StreamKind::Legacy && trace_.streams[id].device == DeviceId(0)) {
      names_[id] = "";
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
  // PyTorch's streams, whose kind its traces do not give, are non-blocking.
  const Stream stream = trace_.streams[id];
  const bool blocks = stream.kind != StreamKind::NonBlocking && stream.kind != StreamKind::Unknown;
  const int priority = std::clamp(stream.priority, -100, 0);
  streams_.set(name, makeStep({}, {{"non_blocking", blocks ? "" : "true"},
                                   {"priority", priority == 0 ? "" : std::to_string(priority)},
                                   {"device", unless(stream.device.value(), 0)}})
                         .fields);
  return name;
}

Step WorkSteps::operation(OpId id, const std::string& stream) {
  const Op op = trace_.ops[id];
  const std::string name = label(shortLabelOf(trace_, id));
  if (op.kind == OpKind::Callback) {
    return makeStep(StepKind::Callback,
                    {{"stream", stream}, {"duration", spelt(op.end - op.start)}, {"label", name}});
  }
  const bool isPlainTransfer =
      op.direction >= CopyDirection::HostToDevice && op.direction <= CopyDirection::DeviceToDevice;
  if (op.bytes > 0 && (op.kind == OpKind::Memset || isPlainTransfer)) {
    return transfer(id, stream);
  }
  // A copy of which the trace does not give both ends, or the size, is only time in its stream.
  const StandIn kernel =
      op.kind == OpKind::Kernel ? standIns_[id.value()] : StandIn{op.end - op.start, 1, 128};
  return makeStep(
      StepKind::Kernel,
      {{"name", name},
       {"stream", stream},
       {"duration", spelt(kernel.duration)},
       {"blocks", unless(kernel.blocks, 1)},
       {"threads", unless(kernel.threads, 128)},
       {"shared_memory", kernel.sharedMemory == 0 ? "" : speltSize(kernel.sharedMemory)}});
}

Step WorkSteps::transfer(OpId id, const std::string& stream) {
  const Op op = trace_.ops[id];
  const std::string own = "_" + (stream.empty() ? "default" : stream);
  const auto onHost = [&](std::string_view role, Memory memory) {
    const bool isPageable = memory == Memory::Pageable && op.graphNode == 0;
    return region(fmt::format("{}{}{}", isPageable ? "" : "pinned_", role, own),
                  isPageable ? Memory::Pageable : Memory::Pinned, op);
  };
  Step step{.kind = op.kind == OpKind::Memset ? StepKind::Memset : StepKind::Copy};
  if (op.kind == OpKind::Copy) {
    const bool within = op.direction == CopyDirection::DeviceToDevice;
    step.fields.set("from", op.direction == CopyDirection::HostToDevice
                                ? onHost("input", op.from)
                                : region((within ? "source" : "gpu") + own, Memory::Device, op));
  }
  step.fields.set("to", op.direction == CopyDirection::DeviceToHost
                            ? onHost("output", op.to)
                            : region("gpu" + own, Memory::Device, op));
  if (!stream.empty()) {
    step.fields.set("stream", stream);
  }
  if (!trace_.isOfProgram()) {  // A program's say "pageable", which a fix would make untrue.
    step.fields.set("label", label(trace_.strings[op.label]));
  }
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
