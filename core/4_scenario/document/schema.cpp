#include "core/4_scenario/document/schema.h"

#include <algorithm>

#include "core/2_rules/gpu_limits.h"
#include "core/4_scenario/program/limits.h"

namespace streamscope {
namespace {

using enum FieldType;

FieldSpec deviceField() {
  return {"device", Text, "The number of its GPU. With a count, 'each' puts one on each GPU.", "0"};
}

FieldSpec countField(std::size_t most) {
  return {.name = "count",
          .type = Whole,
          .help = "Declares this many, numbered from 0: s0, s1, s2.",
          .most = static_cast<std::int64_t>(most)};
}

const FormSpec& outcomeForm() {
  static const FormSpec kForm{
      "outcome",
      "When this choice is the right one.",
      {{.name = "expect",
        .type = Expectations,
        .help = "What the run then shows.",
        .required = true},
       {"explanation", Prose, "Markdown, shown in place of the variant's own."}}};
  return kForm;
}

const FormSpec& variantForm() {
  static const FormSpec kForm{
      "variant",
      "The scenario with some parameters changed.",
      {{"about", Line, "What sets it apart, in a line that does not give the answer away."},
       {"set", Bindings, "Parameters and their values in this variant."},
       {"expect", Expectations, "What a run must show."},
       {"choices", Lines, "Answers to the lesson's question to choose from."},
       {"answer", Line, "The right choice; hidden until the variant has run."},
       {"explanation", Prose, "Markdown; hidden until the variant has run."},
       {.name = "otherwise",
        .type = Declarations,
        .help = "Choices that are right on some other GPU.",
        .form = &outcomeForm()}}};
  return kForm;
}

}  // namespace

const FieldSpec* FormSpec::find(std::string_view field) const {
  const auto found = std::ranges::find(fields, field, &FieldSpec::name);
  return found == fields.end() ? nullptr : &*found;
}

const FormSpec& scenarioForm() {
  static const FormSpec kForm{
      "scenario",
      "What the scenario is about.",
      {{"version", Line, "The version of the format."},
       {"title", Line, "Shown above the timeline."},
       {"chapter", Line, "The part of a course that a lesson belongs to."},
       {"about", Prose, "Markdown, shown beside the timeline."},
       {"question", Prose, "What a lesson asks the learner to predict."},
       {.name = "goal", .type = Record, .form = &goalForm()},
       {"hints", Lines, "An exercise's hints, in Markdown, which the window gives one at a time."},
       {"exercise", Line, "The exercise that this scenario is an attempt at: its name or file."},
       {"profile", Text, "The GPU to simulate: a profile's name, or its file."},
       {"machine", Bindings, "Figures of that profile to replace, such as upload_gb_per_s."},
       {"params", Bindings, "Values that steps use as $name."},
       {.name = "settings", .type = Record, .form = &settingsForm()},
       {.name = "streams", .type = Declarations, .form = &streamForm()},
       {.name = "buffers", .type = Declarations, .form = &bufferForm()},
       {.name = "steps", .type = Steps, .required = true},
       {.name = "variants", .type = Declarations, .form = &variantForm()}}};
  return kForm;
}

const FormSpec& goalForm() {
  static const FormSpec kForm{
      "goal",
      "Makes the scenario an exercise: do the same work, with no race or deadlock.",
      {{.name = "faster_than", .type = Time, .help = "The simulated time to beat.", .least = 1},
       {"may_change", Lines,
        "Besides order, streams, events and syncs: memory, settings, or parameters by name."}}};
  return kForm;
}

const FormSpec& settingsForm() {
  static const FormSpec kForm{"settings",
                              "How CUDA is set up for the run.",
                              {{.name = "default_stream",
                                .type = Choice,
                                .help = "What the stream 'default' means: nvcc's --default-stream.",
                                .fallback = "legacy",
                                .choices = {"legacy", "per_thread"}},
                               {.name = "connections",
                                .type = Whole,
                                .help = "Hardware queues: CUDA_DEVICE_MAX_CONNECTIONS.",
                                .fallback = "8",
                                .least = 1,
                                .most = kMostConnections},
                               {"launch_blocking", Truth,
                                "Launches wait for their kernel: CUDA_LAUNCH_BLOCKING.", "false"}}};
  return kForm;
}

const FormSpec& streamForm() {
  static const FormSpec kForm{
      "stream",
      "A queue of work that runs in order: cudaStreamCreateWithPriority.",
      {countField(limits::kStreams),
       {"non_blocking", Truth, "Exempt from waiting for the legacy default stream.", "false"},
       {.name = "priority",
        .type = Whole,
        .help = "Lower is more urgent. CUDA clamps it to the GPU's range.",
        .fallback = "0",
        .least = -100,
        .most = 100},
       {.name = "sms",
        .type = Whole,
        .help = "Puts it in a green context with this many SMs, a multiple of 8. 0 is for none.",
        .fallback = "0",
        .most = limits::kGreenContextSms},
       {"green_context", Text, "Any name. Streams that give the same name share their SMs."},
       deviceField()}};
  return kForm;
}

const FormSpec& bufferForm() {
  static const FormSpec kForm{
      "buffer",
      "Memory, allocated before the measured part begins.",
      {{.name = "memory",
        .type = Choice,
        .help = "malloc, cudaMallocHost, cudaHostAlloc (mapped), cudaMallocManaged or cudaMalloc.",
        .required = true,
        .choices = {"pageable", "pinned", "mapped", "managed", "device"}},
       {.name = "size", .type = Size, .help = "Its size.", .required = true, .least = 1},
       countField(limits::kBuffers),
       {"cached", Truth, "Its 'alloc' and 'free' use a caching allocator, like PyTorch's.",
        "false"},
       deviceField()}};
  return kForm;
}

const FormSpec& regionForm() {
  static const FormSpec kForm{
      "region",
      "A buffer, or a part of one.",
      {{.name = "buffer", .type = Buffer, .help = "The buffer.", .required = true},
       {"offset", Size, "Where the part starts.", "0"},
       {.name = "size", .type = Size, .help = "Its length; by default, all the rest.", .least = 1},
       {.name = "width", .type = Size, .help = "In 2D: the bytes in a row.", .least = 1},
       {.name = "rows", .type = Whole, .help = "In 2D: the number of rows.", .least = 1},
       {.name = "pitch",
        .type = Size,
        .help = "In 2D: from row to row; by default, the width.",
        .least = 1}}};
  return kForm;
}

std::span<const std::string_view> builtInStreams() {
  static constexpr auto kNames = makeNames("default", "legacy", "per_thread");
  return kNames;
}

std::span<const std::string_view> expectationKinds() {
  static constexpr auto kNames = makeNames("overlap", "serial", "cause", "finding", "no_finding",
                                           "problem", "no_problem", "slower_than", "faster_than");
  return kNames;
}

}  // namespace streamscope
