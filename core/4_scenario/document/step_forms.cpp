// The part of the schema that describes the steps.

#include "core/2_rules/gpu_limits.h"
#include "core/4_scenario/document/schema.h"
#include "core/4_scenario/program/limits.h"

namespace streamscope {
namespace {

using enum FieldType;

constexpr std::int64_t kMostInt = std::numeric_limits<std::int32_t>::max();

std::vector<FormSpec> describeSteps() {
  const FieldSpec stream{"stream", Stream, "The stream that it is issued to.", "default"};
  const FieldSpec reads{"reads", Regions, "The memory that it reads."};
  const FieldSpec writes{"writes", Regions, "The memory that it writes."};
  const FieldSpec plain{"sync", Truth, "Make the plain call, without Async, on the default stream.",
                        "false"};
  const FieldSpec event{
      .name = "event", .type = Event, .help = "Any name; it needs no declaring.", .required = true};
  const FieldSpec flag{
      .name = "flag", .type = Text, .help = "Any name; it needs no declaring.", .required = true};
  const FieldSpec buffer{.name = "buffer", .type = Buffer, .help = "The buffer.", .required = true};
  const FieldSpec inStreamOrder{"stream", Stream, "If given, it happens in this stream's order."};
  const auto blocks = [](std::string_view fallback, std::int64_t most) {
    return FieldSpec{.name = "blocks",
                     .type = Whole,
                     .help = "Blocks in the grid.",
                     .fallback = fallback,
                     .least = 1,
                     .most = most};
  };
  const auto threads = [](std::string_view fallback) {
    return FieldSpec{.name = "threads",
                     .type = Whole,
                     .help = "Threads in a block.",
                     .fallback = fallback,
                     .least = 1,
                     .most = 1024};
  };
  const FieldSpec sharedMemory{.name = "shared_memory",
                               .type = Size,
                               .help = "Shared memory for each block.",
                               .fallback = "0",
                               .most = limits::kSharedMemory};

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
            blocks("1", kMostInt),
            threads("128"),
            sharedMemory,
            {"reads", Regions, "The memory that it reads; really, if it has no duration."},
            {"writes", Regions, "The memory that it writes; really, if it has no duration."},
            {"loads", Region, "Read into shared memory at the start, a share for each block."},
            {"cold", Truth, "This is its first use, so CUDA loads it lazily.", "false"},
            {.name = "rounds",
             .type = Whole,
             .help = "A persistent kernel works this many times.",
             .fallback = "1",
             .least = 1,
             .most = limits::kExpandedSteps},
            {"awaits", Text, "A flag: round n spins until it reaches n."},
            {"signals", Text, "A flag: it gains one when all blocks have done a round."},
            {"relay", Truth, "One block reads the awaited flag, and tells the others.", "false"},
            {"dependent", Truth, "It may start at the trigger of the kernel before it.", "false"},
            {"prologue", Time, "Work that each block does first, with no memory.", "0"},
            {"grid_wait", Truth, "False leaves out cudaGridDependencySynchronize.", "true"},
            {"trigger", Time, "How far into its duration a block lets a dependent kernel start."},
            {.name = "cluster",
             .type = Whole,
             .help = "Blocks in a thread block cluster, which are placed together.",
             .fallback = "1",
             .least = 1,
             .most = kLargestCluster},
            {"cooperative", Truth, "All its blocks are placed together.", "false"}});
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
  describe(StepKind::Sync,
           "The host waits for one of these; with none, for every GPU: cudaDeviceSynchronize.",
           {{"stream", Stream, "cudaStreamSynchronize."},
            {"event", Event, "cudaEventSynchronize."},
            {"device", Text, "cudaDeviceSynchronize: a GPU's number, or all."}});
  describe(
      StepKind::Query, "Asks whether work has ended: cudaStreamQuery or cudaEventQuery.",
      {{"stream", Stream, "cudaStreamQuery."},
       {"event", Event, "cudaEventQuery."},
       {"until_done", Truth, "Asks until it has. Only then does it order anything.", "false"}});
  describe(StepKind::Host, "CPU work on the thread that issues the steps.",
           {{"duration", Time, "How long it works. With none, it really copies reads to writes."},
            {"paced", Truth, "The duration includes the calls since the last host step.", "false"},
            reads,
            writes});
  describe(StepKind::Alloc, "Allocates a buffer: cudaMalloc and related calls, or cudaMallocAsync.",
           {buffer, inStreamOrder});
  describe(StepKind::Free, "Frees a buffer: cudaFree and related calls, or cudaFreeAsync.",
           {buffer, inStreamOrder});
  describe(StepKind::RecordStream,
           "Tells the caching allocator that a stream uses a cached buffer: record_stream.",
           {buffer, {"stream", Stream, "The stream that uses it.", "default"}});
  describe(StepKind::Register, "Pins a pageable buffer: cudaHostRegister.", {buffer});
  describe(StepKind::Unregister, "Unpins it again: cudaHostUnregister.", {buffer});
  describe(StepKind::Prefetch, "Moves managed memory ahead of its use: cudaMemPrefetchAsync.",
           {{.name = "region", .type = Region, .help = "What is moved.", .required = true},
            {.name = "to",
             .type = Choice,
             .help = "The stream's GPU, or the host.",
             .fallback = "device",
             .choices = {"device", "host"}},
            stream});
  describe(
      StepKind::Persist, "Keeps memory in L2 for a stream's kernels: cudaStreamSetAttribute.",
      {{.name = "region", .type = Region, .help = "The access-policy window.", .required = true},
       stream});
  describe(StepKind::Signal, "Adds one to a flag, from the host or in a stream.",
           {flag,
            inStreamOrder,
            {.name = "api",
             .type = Choice,
             .help = "In a stream: a tiny kernel, or cuStreamWriteValue32.",
             .fallback = "kernel",
             .choices = {"kernel", "write_value"}}});
  describe(
      StepKind::Await, "The nth await of a flag waits until the flag reaches n.",
      {flag, {"stream", Stream, "If given, it waits instead of the host: cuStreamWaitValue32."}});
  describe(StepKind::Collective,
           "One GPU's part in a collective, such as ncclAllReduce. Only the simulator runs it.",
           {{.name = "kind",
             .type = Choice,
             .help = "What it does with the data.",
             .fallback = "all_reduce",
             .choices = {"all_reduce", "all_gather", "reduce_scatter", "all_to_all"}},
            {.name = "size",
             .type = Size,
             .help = "All the data of an all-reduce; of other kinds, one GPU's part.",
             .required = true},
            stream,
            {"communicator", Text, "Any name; it needs no declaring.", "world"},
            {.name = "ranks",
             .type = Whole,
             .help = "How many GPUs the communicator has, if not all. They are those that use it.",
             .least = 1,
             .most = limits::kDevices},
            {"duration", Time, "How long it moves data; by default, what the link allows."},
            blocks("16", limits::kCollectiveBlocks),
            threads("512"),
            sharedMemory,
            reads,
            writes});
  describe(StepKind::Repeat, "A loop over the steps inside it.",
           {{.name = "times", .type = Whole, .help = "The number of rounds.", .required = true},
            {"as", Line, "A name for the round, counted from 0."},
            {"let", Bindings, "Names for values, worked out in each round."},
            {"steps", Steps, "The loop's body."}});
  describe(StepKind::Timer, "A host stopwatch around the steps inside it. It waits for nothing.",
           {{"name", Text, "Its name in reports.", "timer"},
            {"bytes", Size, "The bytes moved, to give GB/s.", "0"},
            {"items", Whole, "The items done, to give the time for each.", "0"},
            {"steps", Steps, "What is timed."}});
  describe(
      StepKind::Graph, "Captures the steps inside it, and launches them: cudaGraphLaunch.",
      {{"stream", Stream, "Where it is launched, and the default stream of its steps.", "default"},
       {"launches", Whole, "How often it is launched.", "1"},
       {.name = "build",
        .type = Choice,
        .help = "Before the run, or here by cudaGraphInstantiate or cudaGraphExecUpdate.",
        .fallback = "beforehand",
        .choices = {"beforehand", "instantiate", "update"}},
       {"node_priorities", Truth, "Each kernel keeps the priority of its own stream.", "false"},
       {"steps", Steps, "Operations, records, waits, signals by a kernel and loops."}});
  describe(
      StepKind::Batch, "Makes the copies inside it with one call: cudaMemcpyBatchAsync.",
      {{"stream", Stream, "Where it is issued, and the default stream of its steps.", "default"},
       {"steps", Steps, "Copies, and loops of them."}});
  describe(StepKind::Threads, "Host threads, started together and joined.",
           {{"each", Threads, "A list of steps for each thread."}});
  forms.back() = {nameOf(StepKind::Thread), "The steps of one host thread."};
  return forms;
}

}  // namespace

const FormSpec& stepForm(StepKind kind) {
  static const std::vector<FormSpec> kForms = describeSteps();
  return kForms[static_cast<std::size_t>(kind)];
}

bool canBeCaptured(StepKind kind) {
  return onlyEnqueues(kind) || kind == StepKind::Signal || kind == StepKind::Repeat;
}

}  // namespace streamscope
