#include "core/scenario/schema.h"

#include <algorithm>
#include <array>

#include "core/scenario/limits.h"

namespace streamscope {
namespace {

using enum FieldType;

constexpr std::int64_t kMostInt = std::numeric_limits<std::int32_t>::max();

FieldSpec deviceField() {
  return {.name = "device", .type = Whole, .help = "The GPU that it belongs to.", .fallback = "0"};
}

FieldSpec countField(std::size_t most) {
  return {.name = "count",
          .type = Whole,
          .help = "Declares this many, numbered from 0: s0, s1, s2.",
          .most = static_cast<std::int64_t>(most)};
}

const FormSpec& variantForm() {
  static const FormSpec kForm{
      "variant",
      "The scenario with some parameters changed.",
      {{"set", Bindings, "Parameters and their values in this variant."},
       {"expect", Expectations, "What a run must show."},
       {"choices", Lines, "Answers to the lesson's question to choose from."},
       {"answer", Line, "The right choice; hidden until the variant has run."},
       {"explanation", Prose, "Markdown; hidden until the variant has run."}}};
  return kForm;
}

std::vector<FormSpec> describeSteps() {
  const FieldSpec stream{"stream", Stream, "The stream that it is issued to.", "default"};
  const FieldSpec reads{"reads", Regions, "The memory that it reads."};
  const FieldSpec writes{"writes", Regions, "The memory that it writes."};
  const FieldSpec plain{"sync", Truth, "Make the plain call, without Async, on the default stream.",
                        "false"};
  const FieldSpec event{
      .name = "event", .type = Event, .help = "Any name; it needs no declaring.", .required = true};

  std::vector<FormSpec> forms(kEnumNames<StepKind>.size());
  const auto describe = [&](StepKind kind, std::string_view help, std::vector<FieldSpec> fields) {
    fields.push_back({"label", Text, "Its name on the timeline and in expectations."});
    fields.push_back({"when", Truth, "The step is left out when this is false.", "true"});
    fields.push_back({"note", Line, "A remark for readers."});
    forms[static_cast<std::size_t>(kind)] = {nameOf(kind), help, std::move(fields)};
  };

  describe(StepKind::Kernel, "Launches a kernel: cudaLaunchKernel.",
           {{"name", Text, "The kernel's name.", "kernel"},
            stream,
            {"duration", Time, "How long each block holds its place on an SM."},
            {"total_duration", Time, "Instead: the whole kernel's time with the GPU to itself."},
            {.name = "blocks",
             .type = Whole,
             .help = "Blocks in the grid.",
             .fallback = "1",
             .least = 1,
             .most = kMostInt},
            {.name = "threads",
             .type = Whole,
             .help = "Threads in a block.",
             .fallback = "128",
             .least = 1,
             .most = 1024},
            {.name = "shared_memory",
             .type = Size,
             .help = "Shared memory for each block.",
             .fallback = "0",
             .most = kMostInt},
            reads,
            writes});
  describe(
      StepKind::Copy, "Copies memory: cudaMemcpyAsync, or cudaMemcpy2DAsync with rows.",
      {{.name = "from", .type = Region, .help = "The source; all of it moves.", .required = true},
       {.name = "to", .type = Region, .help = "The destination.", .required = true},
       stream,
       plain});
  describe(
      StepKind::Memset, "Fills memory: cudaMemsetAsync, or cudaMemset2DAsync with rows.",
      {{.name = "to", .type = Region, .help = "What is filled.", .required = true},
       stream,
       {.name = "value", .type = Whole, .help = "The byte written.", .fallback = "0", .most = 255},
       plain});
  describe(StepKind::Callback, "Runs a host function in stream order: cudaLaunchHostFunc.",
           {stream,
            {"duration", Time, "How long the function works.", "0"},
            {.name = "api",
             .type = Choice,
             .help = "cudaLaunchHostFunc, or the older cudaStreamAddCallback.",
             .fallback = "host_func",
             .choices = {"host_func", "add_callback"}},
            reads,
            writes});
  describe(StepKind::Record, "Marks a point in a stream: cudaEventRecord.",
           {event, stream, {"timing", Truth, "False for cudaEventDisableTiming.", "true"}});
  describe(StepKind::Wait, "Holds a stream until an event's latest record: cudaStreamWaitEvent.",
           {event, stream});
  describe(StepKind::Sync, "The host waits for one of these, or for the device if none is given.",
           {{"stream", Stream, "cudaStreamSynchronize."},
            {"event", Event, "cudaEventSynchronize."},
            {"device", Text, "cudaDeviceSynchronize: a GPU's number, or all."}});
  describe(StepKind::Host, "CPU work on the thread that issues the steps.",
           {{"duration", Time, "How long it works. With none, it really copies reads to writes."},
            reads,
            writes});
  describe(StepKind::Repeat, "A loop over the steps inside it.",
           {{.name = "times", .type = Whole, .help = "The number of rounds.", .required = true},
            {"as", Line, "A name for the round, counted from 0."},
            {"let", Bindings, "Names for values, worked out in each round."},
            {"steps", Steps, "The loop's body."}});
  return forms;
}

}  // namespace

const FieldSpec* FormSpec::find(std::string_view field) const {
  const auto found = std::ranges::find(fields, field, &FieldSpec::name);
  return found == fields.end() ? nullptr : &*found;
}

const FormSpec& scenarioForm() {
  static const FormSpec kForm{"scenario",
                              "What the scenario is about.",
                              {{"version", Line, "The version of the format."},
                               {"title", Line, "Shown above the timeline."},
                               {"about", Prose, "Markdown, shown beside the timeline."},
                               {"question", Prose, "What a lesson asks the learner to predict."},
                               {"params", Bindings, "Values that steps use as $name."},
                               {.name = "settings", .type = Record, .form = &settingsForm()},
                               {.name = "streams", .type = Declarations, .form = &streamForm()},
                               {.name = "buffers", .type = Declarations, .form = &bufferForm()},
                               {.name = "steps", .type = Steps, .required = true},
                               {.name = "variants", .type = Declarations, .form = &variantForm()}}};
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
                                .most = 32},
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

const FormSpec& stepForm(StepKind kind) {
  static const std::vector<FormSpec> kForms = describeSteps();
  return kForms[static_cast<std::size_t>(kind)];
}

std::span<const std::string_view> builtInStreams() {
  static constexpr auto kNames = makeNames("default", "legacy", "per_thread");
  return kNames;
}

std::span<const std::string_view> expectationKinds() {
  static constexpr auto kNames = makeNames("overlap", "serial", "cause", "finding", "no_finding",
                                           "problem", "no_problem", "slower_than");
  return kNames;
}

}  // namespace streamscope
