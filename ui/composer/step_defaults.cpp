#include "ui/composer/step_defaults.h"

#include "core/4_scenario/document/edit.h"

namespace streamscope {
namespace {

/// A buffer of that memory and, unless that is empty, of that size. Its key is a name to use.
Node bufferOf(Scenario& scenario, std::string_view memory, std::string_view size) {
  Node& buffers = section(scenario, "buffers");
  for (Node buffer : buffers.children) {
    if (buffer["memory"].text == memory && (size.empty() || buffer["size"].text == size)) {
      buffer.key += buffer["count"].empty() ? "" : "0";
      return buffer;
    }
  }
  Node buffer = Node::map();
  buffer.set("memory", memory);
  buffer.set("size", size.empty() ? "32MiB" : size);
  return buffers.set(unusedName(buffers, memory == "device" ? "gpu" : "host"), buffer);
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
      fields.set("name", unusedName(valuesInUse(scenario, kind, "name"), "work"));
      fields.set("duration", "1ms");
      break;
    case StepKind::Copy: {
      const Node from = bufferOf(scenario, "pinned", {});
      fields.set("from", from.key);
      fields.set("to", bufferOf(scenario, "device", from["size"].text).key);
      break;
    }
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
    case StepKind::Repeat:
      fields.set("times", "3");
      break;
    case StepKind::Threads:
      step.body.assign(2, {.kind = StepKind::Thread});
      break;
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

std::string newStreamName(const Node& streams) {
  for (char letter = 'A'; letter <= 'Z'; ++letter) {
    if (streams.find({&letter, 1}) == nullptr) {
      return {letter};
    }
  }
  return unusedName(streams, "stream");
}

}  // namespace streamscope
