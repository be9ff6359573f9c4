#include "ui/composer/step_defaults.h"

#include "core/4_scenario/document/edit.h"

namespace streamscope {
namespace {

Node declareBuffer(Scenario& scenario, std::string_view stem, std::string_view memory,
                   std::string_view size) {
  Node& buffers = section(scenario, "buffers");
  Node buffer = Node::map();
  buffer.set("memory", memory);
  buffer.set("size", size.empty() ? "32MiB" : size);
  return buffers.set(unusedName(buffers, stem), buffer);
}

/// A buffer of that memory and, unless that is empty, of that size. Its key is a name to use.
Node bufferOf(Scenario& scenario, std::string_view memory, std::string_view size) {
  for (Node buffer : section(scenario, "buffers").children) {
    if (buffer["memory"].text == memory && (size.empty() || buffer["size"].text == size)) {
      buffer.key += buffer["count"].empty() ? "" : "0";
      return buffer;
    }
  }
  return declareBuffer(scenario, memory == "device" ? "gpu" : "host", memory, size);
}

/// The last one that is declared, or else any device buffer.
std::string cachedBufferOf(Scenario& scenario) {
  std::string name;
  for (const Node& buffer : scenario.fields["buffers"].children) {
    name = buffer["cached"].empty() ? name : buffer.key + (buffer["count"].empty() ? "" : "0");
  }
  return name.empty() ? bufferOf(scenario, "device", {}).key : name;
}

/// Empty unless the region names a buffer just as it is declared.
std::string_view memoryOf(const Node& region, const Scenario& scenario) {
  const std::string& name = region.isScalar() ? region.text : region["buffer"].text;
  return scenario.fields["buffers"][name]["memory"].text;
}

/// "upload", "download" or "copy"; empty if it cannot be told.
std::string_view directionOf(const Node& copy, const Scenario& scenario) {
  const std::string_view from = memoryOf(copy["from"], scenario);
  const std::string_view to = memoryOf(copy["to"], scenario);
  if (from.empty() || to.empty()) {
    return {};
  }
  if ((from == "device") == (to == "device")) {
    return "copy";
  }
  return to == "device" ? "upload" : "download";
}

/// The device buffers that a new step would most likely take its data from.
struct Data {
  std::string uploaded;
  std::string computed;  ///< Empty once it has been downloaded.
};

Data dataOf(const Scenario& scenario) {
  Data data;
  const auto take = [&](const Node& region, std::string& name) {
    name = region.isScalar() && memoryOf(region, scenario) == "device" ? region.text : name;
  };
  forEachStep(scenario.steps, [&](const Step& step) {
    if (step.kind == StepKind::Kernel && !step.fields["writes"].empty()) {
      take(step.fields["writes"].children.front(), data.computed);
    } else if (step.kind == StepKind::Copy && step.fields["from"].text == data.computed) {
      data.computed.clear();
    }
    take(step.fields["to"], data.uploaded);
  });
  return data;
}

Node listOf(std::string_view item) {
  Node list = Node::list();
  list.children.push_back(Node::scalar(item));
  return list;
}

/// The values that steps of a kind give a field, as the keys of a map.
Node valuesInUse(const Scenario& scenario, StepKind kind, std::string_view field) {
  Node values = Node::map();
  forEachStep(scenario.steps, [&](const Step& step) {
    if (step.kind == kind) {
      values.set(step.fields[field].text, Node());
    }
  });
  return values;
}

/// It reads what was uploaded and writes a result of its own, so that it races with a copy in
/// another stream, and not with another kernel.
void describeKernel(Node& fields, const Step* neighbour, Scenario& scenario) {
  fields.set("name", unusedName(valuesInUse(scenario, StepKind::Kernel, "name"), "work"));
  fields.set("duration", "1ms");
  // Each round of a loop has its own buffer, such as d$i, and must not share a result.
  if (const std::string chunk = neighbour != nullptr ? neighbour->fields["to"].text : "";
      chunk.find('$') != std::string::npos) {
    fields.set("reads", listOf(chunk));
    fields.set("writes", listOf(chunk));
    return;
  }
  if (const std::string input = dataOf(scenario).uploaded; !input.empty()) {
    fields.set("reads", listOf(input));
  }
  fields.set("writes", listOf(declareBuffer(scenario, "result", "device", {}).key));
}

/// A download if a kernel's result is still on the GPU, and else an upload.
void describeCopy(Node& fields, Scenario& scenario) {
  if (const std::string result = dataOf(scenario).computed; result.empty()) {
    const Node from = bufferOf(scenario, "pinned", {});
    fields.set("from", from.key);
    fields.set("to", bufferOf(scenario, "device", from["size"].text).key);
    fields.set("label", unusedName(valuesInUse(scenario, StepKind::Copy, "label"), "upload"));
  } else {
    const std::string size = scenario.fields["buffers"][result]["size"].text;
    fields.set("from", result);
    fields.set("to", declareBuffer(scenario, "output", "pinned", size).key);
    fields.set("label", unusedName(valuesInUse(scenario, StepKind::Copy, "label"), "download"));
  }
}

std::string streamAfter(const Step* neighbour, const Vocabulary& vocabulary) {
  if (neighbour != nullptr && !neighbour->fields["stream"].empty()) {
    return neighbour->fields["stream"].text;
  }
  constexpr qsizetype kFirstDeclared = 2;
  return vocabulary.streams.value(kFirstDeclared).toStdString();
}

}  // namespace

bool takesStream(StepKind kind) {
  return stepForm(kind).find("stream") != nullptr;
}

Step newStep(StepKind kind, const Step* neighbour, const Vocabulary& vocabulary,
             Scenario& scenario) {
  Step step{.kind = kind};
  Node& fields = step.fields;
  switch (kind) {
    case StepKind::Kernel:
      describeKernel(fields, neighbour, scenario);
      break;
    case StepKind::Copy:
      describeCopy(fields, scenario);
      break;
    case StepKind::Memset:
      fields.set("to", bufferOf(scenario, "device", {}).key);
      break;
    case StepKind::Callback:
    case StepKind::Host:
      fields.set("duration", "200us");
      break;
    case StepKind::Record:
      fields.set("event", unusedName(valuesInUse(scenario, kind, "event"), "ready"));
      break;
    case StepKind::Wait:
      fields.set("event",
                 vocabulary.events.empty() ? "ready" : vocabulary.events.back().toStdString());
      break;
    case StepKind::Alloc:
    case StepKind::Free:
      fields.set("buffer", bufferOf(scenario, "device", {}).key);
      return step;
    case StepKind::RecordStream:
      fields.set("buffer", cachedBufferOf(scenario));
      break;
    case StepKind::Register:
    case StepKind::Unregister:
      fields.set("buffer", bufferOf(scenario, "pageable", {}).key);
      break;
    case StepKind::Prefetch:
    case StepKind::Persist:
      fields.set("region",
                 bufferOf(scenario, kind == StepKind::Prefetch ? "managed" : "device", {}).key);
      break;
    case StepKind::Signal:
    case StepKind::Await:
      fields.set("flag", "go");
      return step;
    case StepKind::Collective:
      fields.set("size", "32MiB");
      break;
    case StepKind::Repeat:
      fields.set("times", "3");
      break;
    case StepKind::Threads:
      step.body.assign(2, {.kind = StepKind::Thread});
      break;
    case StepKind::Batch: {  // CUDA takes none on the legacy stream.
      const std::string stream = streamAfter(neighbour, vocabulary);
      fields.set("stream", stream.empty() || stream == "default" || stream == "legacy"
                               ? "per_thread"
                               : stream);
      return step;
    }
    case StepKind::Sync:
      return step;
    case StepKind::Query:
    case StepKind::Timer:
    case StepKind::Graph:
    case StepKind::Thread:
      break;
  }
  if (takesStream(kind)) {
    setField(fields, stepForm(kind), "stream", Node::scalar(streamAfter(neighbour, vocabulary)));
  }
  return step;
}

void relabelCopy(Step& copy, const Scenario& scenario) {
  const std::string& label = copy.fields["label"].text;
  const std::string stem = label.substr(0, label.find_last_not_of("0123456789") + 1);
  const std::string_view direction = directionOf(copy.fields, scenario);
  if ((stem == "upload" || stem == "download" || stem == "copy") && !direction.empty() &&
      direction != stem) {
    copy.fields.set("label", unusedName(valuesInUse(scenario, copy.kind, "label"), direction));
  }
}

std::string newStreamName(const Node& streams) {
  for (char letter = 'A'; letter <= 'Z'; ++letter) {
    if (streams.find({&letter, 1}) == nullptr) {
      return {letter};
    }
  }
  return unusedName(streams, "stream");
}

}  // namespace streamscope
