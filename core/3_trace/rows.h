#pragma once

#include <cstdint>
#include <tuple>

#include "core/1_base/units.h"
#include "core/2_rules/collectives.h"
#include "core/2_rules/cuda_terms.h"
#include "core/3_trace/step_id.h"
#include "core/3_trace/string_pool.h"
#include "core/3_trace/table.h"

// The rows of a trace. Files store columns by name and enumerators by number: add to them freely,
// but never rename, retype or renumber. Times count from the trace's start. Zero, or none, means
// that a value is not known.
namespace streamscope {

struct Device {
  StringId name;
  std::uint32_t ordinal = 0;
  std::uint32_t computeMajor = 0;
  std::uint32_t computeMinor = 0;
  std::uint32_t multiprocessors = 0;
  std::uint32_t threadsPerMultiprocessor = 0;
  std::uint32_t blocksPerMultiprocessor = 0;
  std::uint32_t registersPerMultiprocessor = 0;
  std::uint32_t sharedMemoryPerMultiprocessor = 0;
  std::uint32_t copyEngines = 0;
  Bytes memory = 0;
  std::uint32_t sharedMemoryPerBlock = 0;  ///< The most that one can ask for.
  std::uint32_t l2Cache = 0;
  std::uint32_t residentKernels = 0;  ///< The most that can run at once.

  static constexpr auto columns() {
    return std::tuple{
        Column{"name", &Device::name},
        Column{"ordinal", &Device::ordinal},
        Column{"compute_major", &Device::computeMajor},
        Column{"compute_minor", &Device::computeMinor},
        Column{"multiprocessors", &Device::multiprocessors},
        Column{"threads_per_multiprocessor", &Device::threadsPerMultiprocessor},
        Column{"blocks_per_multiprocessor", &Device::blocksPerMultiprocessor},
        Column{"registers_per_multiprocessor", &Device::registersPerMultiprocessor},
        Column{"shared_memory_per_multiprocessor", &Device::sharedMemoryPerMultiprocessor},
        Column{"copy_engines", &Device::copyEngines},
        Column{"memory_bytes", &Device::memory},
        Column{"shared_memory_per_block", &Device::sharedMemoryPerBlock},
        Column{"l2_cache_bytes", &Device::l2Cache},
        Column{"resident_kernels", &Device::residentKernels}};
  }
};
using DeviceId = Index<Device>;

/// A process's number in a job of many, as MPI or `torch.distributed` gives it.
using Rank = Index<struct RankTag>;
/// Processes with the same one ran on the same machine.
using HostId = Index<struct HostTag>;

/// Traces of programs name their processes. Those of scenarios have only one, and no row here.
struct Process {
  /// What it is shown as: "python, rank 3".
  StringId name;
  /// As in `Thread` and `Stream`. It is the pid, unless another process has the same pid.
  std::uint32_t process = 0;
  Rank rank;
  HostId host;
  /// The trace's time zero on this process's clock, in microseconds since 1970. Nanoseconds would
  /// not survive a tool that reads JSON numbers as doubles.
  std::uint64_t clockOrigin = 0;
  std::uint32_t worldSize = 0;  ///< How many ranks its job has.
  /// By how much its times can be off from those of the first rank, if they are of another clock.
  Nanos clockError = 0;

  static constexpr auto columns() {
    return std::tuple{Column{"name", &Process::name},
                      Column{"process", &Process::process},
                      Column{"rank", &Process::rank},
                      Column{"host", &Process::host},
                      Column{"clock_origin_us", &Process::clockOrigin},
                      Column{"world_size", &Process::worldSize},
                      Column{"clock_error_ns", &Process::clockError}};
  }
};
using ProcessId = Index<Process>;

struct Thread {
  StringId name;
  std::uint32_t process = 0;
  std::uint32_t systemId = 0;

  static constexpr auto columns() {
    return std::tuple{Column{"name", &Thread::name}, Column{"process", &Thread::process},
                      Column{"system_id", &Thread::systemId}};
  }
};
using ThreadId = Index<Thread>;

struct Stream {
  StringId name;
  DeviceId device;  ///< Always set.
  StreamKind kind = StreamKind::Unknown;
  std::int32_t priority = 0;
  std::uint32_t context = 0;  ///< Streams wait for the legacy stream of their own context only.
  std::uint32_t cudaId = 0;   ///< Unique within the context.
  std::uint32_t process = 0;  ///< Within which the context's number is unique.
  /// How many SMs it may use, if its context is a green one and so has only a part of the GPU.
  std::uint32_t multiprocessors = 0;

  static constexpr auto columns() {
    return std::tuple{
        Column{"name", &Stream::name},       Column{"device", &Stream::device},
        Column{"kind", &Stream::kind},       Column{"priority", &Stream::priority},
        Column{"context", &Stream::context}, Column{"cuda_id", &Stream::cudaId},
        Column{"process", &Stream::process}, Column{"multiprocessors", &Stream::multiprocessors}};
  }
};
using StreamId = Index<Stream>;

/// What is unfinished has the time at which the recording stopped for its end. An operation's start
/// is then not measured either: it is when its turn came.
enum class Ending : std::uint8_t { Ended, Unfinished };
constexpr auto enumNames(Ending /*tag*/) {
  return makeNames("ended", "unfinished");
}

/// How it is known what something waits for.
enum class Basis : std::uint8_t { Recorded, Inferred, Missing };
constexpr auto enumNames(Basis /*tag*/) {
  return makeNames("recorded", "inferred", "missing");
}

enum class FrameLanguage : std::uint8_t { Native, Python };
constexpr auto enumNames(FrameLanguage /*tag*/) {
  return makeNames("native", "python");
}

/// Whose code it is. Only the user's own can be a site.
enum class Author : std::uint8_t { Library, User };
constexpr auto enumNames(Author /*tag*/) {
  return makeNames("library", "user");
}

/// A function that was under way, and the line that it had reached. With its callers it is a call
/// stack, so stacks share their outer frames.
struct StackFrame {
  StringId function;
  /// The source file, or else the program or library. A home folder is written as "~".
  StringId file;
  std::uint32_t line = 0;
  Index<StackFrame> caller;  ///< It comes earlier.
  FrameLanguage language = FrameLanguage::Native;
  Author author = Author::Library;

  static constexpr auto columns() {
    return std::tuple{
        Column{"function", &StackFrame::function}, Column{"file", &StackFrame::file},
        Column{"line", &StackFrame::line},         Column{"caller", &StackFrame::caller},
        Column{"language", &StackFrame::language}, Column{"author", &StackFrame::author}};
  }
};
using FrameId = Index<StackFrame>;

/// What a thread was seen to be doing. Samples are stored by thread, and then in order of time.
struct Sample {
  Nanos start = 0;
  Nanos end = 0;
  ThreadId thread;  ///< Always set.
  FrameId stack;    ///< The innermost frame. Always set.

  static constexpr auto columns() {
    return std::tuple{Column{"start_ns", &Sample::start}, Column{"end_ns", &Sample::end},
                      Column{"thread", &Sample::thread}, Column{"stack", &Sample::stack}};
  }
};
using SampleId = Index<Sample>;

enum class CallKind : std::uint8_t { Other, Issue, Sync, HostWork };
constexpr auto enumNames(CallKind /*tag*/) {
  return makeNames("other", "issue", "sync", "host_work");
}

/// Time that a host thread spent in one CUDA call or one `host` step. Calls are stored in the order
/// in which they were made.
struct Call {
  Nanos start = 0;
  Nanos end = 0;
  CallKind kind = CallKind::Other;
  ThreadId thread;  ///< Always set.
  StringId name;    ///< "cudaMemcpyAsync", or a `host` step's label.
  StreamId stream;  ///< That it issued to, or that a sync waited for.
  StepId step;      ///< In the trace's own scenario.
  std::uint32_t correlation = 0;
  CallPosition position;          ///< Among the calls that the scenario expands to.
  std::uint32_t graph = 0;        ///< That it launched, counted from 1, if its edges are known.
  Basis basis = Basis::Recorded;  ///< Of what a sync waited for.
  Ending ending = Ending::Ended;
  FrameId stack;  ///< The innermost frame.

  static constexpr auto columns() {
    return std::tuple{
        Column{"start_ns", &Call::start},    Column{"end_ns", &Call::end},
        Column{"kind", &Call::kind},         Column{"thread", &Call::thread},
        Column{"name", &Call::name},         Column{"stream", &Call::stream},
        Column{"step", &Call::step},         Column{"correlation", &Call::correlation},
        Column{"position", &Call::position}, Column{"graph", &Call::graph},
        Column{"basis", &Call::basis},       Column{"ending", &Call::ending},
        Column{"stack", &Call::stack}};
  }
};
using CallId = Index<Call>;

enum class OpKind : std::uint8_t { Kernel, Copy, Memset, Callback };
constexpr auto enumNames(OpKind /*tag*/) {
  return makeNames("kernel", "copy", "memset", "callback");
}

enum class ChannelKind : std::uint8_t { Unknown, Compute, Copy };
constexpr auto enumNames(ChannelKind /*tag*/) {
  return makeNames("unknown", "compute", "copy");
}

/// Why the driver moved pages of managed memory. Such a copy has no call, and no order in a stream.
enum class Migration : std::uint8_t { None, Prefetch, Fault, Other };
constexpr auto enumNames(Migration /*tag*/) {
  return makeNames("none", "prefetch", "fault", "other");
}

/// Work that a stream did. Operations are stored in the order of their calls; one that has none
/// comes where its stream ran it.
struct Op {
  Nanos start = 0;
  Nanos end = 0;
  OpKind kind = OpKind::Kernel;
  StringId label;
  StreamId stream;  ///< Always set.
  CallId call;
  ChannelKind channelKind = ChannelKind::Unknown;
  std::uint32_t channel = 0;    ///< The hardware queue, if `channelKind` is known.
  std::uint32_t graphNode = 0;  ///< If its call launched a graph: which node, counted from 1.
  std::uint32_t graphExec = 0;  ///< CUDA's number for the executable graph that has that node.
  Ending ending = Ending::Ended;

  // Of a copy or a memset.
  Bytes bytes = 0;
  std::uint32_t rows = 0;  ///< If it is 2D.
  CopyDirection direction = CopyDirection::Unknown;
  Memory from = Memory::Unknown;
  Memory to = Memory::Unknown;
  Migration migration = Migration::None;

  // Of a kernel.
  std::uint32_t blocks = 0;
  std::uint16_t threads = 0;
  std::uint16_t registers = 0;
  std::uint32_t sharedMemory = 0;
  /// How many blocks must find room at once, if more than one: a cluster, or a cooperative grid.
  std::uint32_t placedTogether = 0;
  CollectiveKind collective = CollectiveKind::None;

  static constexpr auto columns() {
    return std::tuple{Column{"start_ns", &Op::start},
                      Column{"end_ns", &Op::end},
                      Column{"kind", &Op::kind},
                      Column{"label", &Op::label},
                      Column{"stream", &Op::stream},
                      Column{"call", &Op::call},
                      Column{"channel_kind", &Op::channelKind},
                      Column{"channel", &Op::channel},
                      Column{"graph_node", &Op::graphNode},
                      Column{"bytes", &Op::bytes},
                      Column{"rows", &Op::rows},
                      Column{"direction", &Op::direction},
                      Column{"from", &Op::from},
                      Column{"to", &Op::to},
                      Column{"blocks", &Op::blocks},
                      Column{"threads", &Op::threads},
                      Column{"registers", &Op::registers},
                      Column{"shared_memory", &Op::sharedMemory},
                      Column{"ending", &Op::ending},
                      Column{"migration", &Op::migration},
                      Column{"graph_exec", &Op::graphExec},
                      Column{"collective", &Op::collective},
                      Column{"placed_together", &Op::placedTogether}};
  }
};
using OpId = Index<Op>;

/// The arguments of a call of NCCL, where the tracer saw them. One kernel can serve several calls.
/// They are stored by kernel, within each process.
struct Collective {
  OpId op;  ///< Always set.
  CollectiveKind kind = CollectiveKind::Other;
  StringId group;  ///< The communicator, by a name that is the same in all its ranks.
  std::uint32_t groupSize = 0;
  Rank place;  ///< The number of this rank within the group.
  Rank peer;   ///< The place of the other rank, in a send or a receive.
  /// The message. Where each rank gives or gets a part of the data, the size of one part.
  Bytes bytes = 0;

  static constexpr auto columns() {
    return std::tuple{
        Column{"op", &Collective::op},       Column{"kind", &Collective::kind},
        Column{"group", &Collective::group}, Column{"group_size", &Collective::groupSize},
        Column{"place", &Collective::place}, Column{"peer", &Collective::peer},
        Column{"bytes", &Collective::bytes}};
  }
};
using CollectiveId = Index<Collective>;

/// Where the order is missing.
enum class RaceKind : std::uint8_t { BetweenStreams, WithinGraph, DependentLaunch };
constexpr auto enumNames(RaceKind /*tag*/) {
  return makeNames("between_streams", "within_graph", "dependent_launch");
}

/// Two operations of a checked program that touched the same memory with no guaranteed order. The
/// first was issued first. The operations and the bytes are those of one of the times.
struct Race {
  OpId firstOp;  ///< If the trace has the program's work.
  OpId secondOp;
  StringId firstLabel;
  StringId secondLabel;
  StreamId firstStream;  ///< Always set.
  StreamId secondStream;
  FrameId firstStack;  ///< Within a graph, of the call that made the node.
  FrameId secondStack;
  FrameId firstNodeStack;  ///< Where the stack is that of a graph's launch.
  FrameId secondNodeStack;
  Touch firstTouch = Touch::Read;
  Touch secondTouch = Touch::Read;
  RaceKind kind = RaceKind::BetweenStreams;
  Basis basis = Basis::Recorded;  ///< `Inferred` if the memory of one is known only from arguments.
  Bytes bytes = 0;
  std::uint64_t count = 0;

  static constexpr auto columns() {
    return std::tuple{Column{"first_op", &Race::firstOp},
                      Column{"second_op", &Race::secondOp},
                      Column{"first_label", &Race::firstLabel},
                      Column{"second_label", &Race::secondLabel},
                      Column{"first_stream", &Race::firstStream},
                      Column{"second_stream", &Race::secondStream},
                      Column{"first_stack", &Race::firstStack},
                      Column{"second_stack", &Race::secondStack},
                      Column{"first_node_stack", &Race::firstNodeStack},
                      Column{"second_node_stack", &Race::secondNodeStack},
                      Column{"first_touch", &Race::firstTouch},
                      Column{"second_touch", &Race::secondTouch},
                      Column{"kind", &Race::kind},
                      Column{"basis", &Race::basis},
                      Column{"bytes", &Race::bytes},
                      Column{"count", &Race::count}};
  }
};
using RaceId = Index<Race>;

/// How a check knew what memory a kernel touched.
enum class Coverage : std::uint8_t { Unknown, Instrumented, ByArguments };
constexpr auto enumNames(Coverage /*tag*/) {
  return makeNames("unknown", "instrumented", "by_arguments");
}

struct CheckedKernel {
  StringId label;
  Coverage coverage = Coverage::Unknown;
  std::uint64_t launches = 0;

  static constexpr auto columns() {
    return std::tuple{Column{"label", &CheckedKernel::label},
                      Column{"coverage", &CheckedKernel::coverage},
                      Column{"launches", &CheckedKernel::launches}};
  }
};

enum class MarkKind : std::uint8_t { Record, Wait, HostWait };
constexpr auto enumNames(MarkKind /*tag*/) {
  return makeNames("record", "wait", "host_wait");
}

/// What a record covers, and what a wait holds back: one stream, or all of that stream's context.
enum class MarkScope : std::uint8_t { Stream, Context };
constexpr auto enumNames(MarkScope /*tag*/) {
  return makeNames("stream", "context");
}

/// A use of an event, stored in the order of the calls. It has no time of its own, since asking the
/// GPU for one can add false dependencies; see order/mark_times.h.
struct Mark {
  MarkKind kind = MarkKind::Record;
  StringId event;
  StreamId stream;     ///< Set unless it is the host that waits.
  CallId call;         ///< Always set.
  Index<Mark> record;  ///< The earlier record that a wait is bound to; none if there was none.
  Basis basis = Basis::Recorded;  ///< Of that bond, and of a record's stream.
  MarkScope scope = MarkScope::Stream;
  std::uint32_t graphNode = 0;  ///< If its call launched a graph: as in `Op::graphNode`.

  static constexpr auto columns() {
    return std::tuple{Column{"kind", &Mark::kind},     Column{"event", &Mark::event},
                      Column{"stream", &Mark::stream}, Column{"call", &Mark::call},
                      Column{"record", &Mark::record}, Column{"basis", &Mark::basis},
                      Column{"scope", &Mark::scope},   Column{"graph_node", &Mark::graphNode}};
  }
};
using MarkId = Index<Mark>;

enum class OverheadKind : std::uint8_t {
  Other,
  Tracer,
  Compiler,
  ModuleLoad,
  LaunchQueueFull,
  PageFaults,
};
constexpr auto enumNames(OverheadKind /*tag*/) {
  return makeNames("other", "tracer", "compiler", "module_load", "launch_queue_full",
                   "page_faults");
}

/// Time that the driver or the tracer itself took.
struct Overhead {
  Nanos start = 0;
  Nanos end = 0;
  OverheadKind kind = OverheadKind::Other;
  CallId call;      ///< During which it arose.
  DeviceId device;  ///< Whose page faults were served, with no pause to speak of.

  static constexpr auto columns() {
    return std::tuple{Column{"start_ns", &Overhead::start}, Column{"end_ns", &Overhead::end},
                      Column{"kind", &Overhead::kind}, Column{"call", &Overhead::call},
                      Column{"device", &Overhead::device}};
  }
};
using OverheadId = Index<Overhead>;

/// One pass through a `timer` step.
struct Timer {
  Nanos start = 0;
  Nanos end = 0;
  StringId name;
  StepId step;
  Bytes bytes = 0;
  std::uint64_t items = 0;

  static constexpr auto columns() {
    return std::tuple{Column{"start_ns", &Timer::start}, Column{"end_ns", &Timer::end},
                      Column{"name", &Timer::name},      Column{"step", &Timer::step},
                      Column{"bytes", &Timer::bytes},    Column{"items", &Timer::items}};
  }
};
using TimerId = Index<Timer>;

/// In each launch of a graph, one node waits for an earlier one.
struct GraphEdge {
  std::uint32_t graph = 0;  ///< As in `Call::graph`.
  std::uint32_t from = 0;   ///< As in `Op::graphNode`.
  std::uint32_t to = 0;     ///< As in `Op::graphNode`.

  static constexpr auto columns() {
    return std::tuple{Column{"graph", &GraphEdge::graph}, Column{"from", &GraphEdge::from},
                      Column{"to", &GraphEdge::to}};
  }
};

enum class RangeKind : std::uint8_t {
  Annotation,  ///< By NVTX, or by PyTorch's `record_function`.
  Operator,    ///< Of a framework.
  Graph,       ///< A launch that was traced as a whole, and so has no operations.
};
constexpr auto enumNames(RangeKind /*tag*/) {
  return makeNames("annotation", "operator", "graph");
}

/// A named stretch of a thread's time, or of a stream's.
struct Range {
  Nanos start = 0;
  Nanos end = 0;
  RangeKind kind = RangeKind::Annotation;
  StringId name;
  ThreadId thread;  ///< Set unless the range is a graph launch.
  StreamId stream;  ///< Set only for a graph launch.
  CallId call;      ///< Set only for a graph launch whose call was traced.
  Ending ending = Ending::Ended;
  Index<Range> parent;  ///< The innermost range of its thread that contains it. It comes earlier.

  static constexpr auto columns() {
    return std::tuple{Column{"start_ns", &Range::start}, Column{"end_ns", &Range::end},
                      Column{"kind", &Range::kind},      Column{"name", &Range::name},
                      Column{"thread", &Range::thread},  Column{"stream", &Range::stream},
                      Column{"call", &Range::call},      Column{"ending", &Range::ending},
                      Column{"parent", &Range::parent}};
  }
};
using RangeId = Index<Range>;

/// In an excerpt: a wait as the whole trace explained it, where the excerpt alone would not. They
/// are stored by waiter, and replace all of that waiter's own. The members are those of `Wait`.
struct KeptWait {
  Nanos start = 0;
  Nanos end = 0;
  OpId op;          ///< The operation that waited, if it was not a call.
  CallId hostCall;  ///< The call that waited, if it was not an operation.
  StringId cause;   ///< A name of `Cause`.
  Basis basis = Basis::Recorded;
  OpId blocker;    ///< None if there was none, or if it is outside the excerpt.
  CallId through;  ///< None if there was none, or if it is outside the excerpt.

  static constexpr auto columns() {
    return std::tuple{
        Column{"start_ns", &KeptWait::start},  Column{"end_ns", &KeptWait::end},
        Column{"op", &KeptWait::op},           Column{"host_call", &KeptWait::hostCall},
        Column{"cause", &KeptWait::cause},     Column{"basis", &KeptWait::basis},
        Column{"blocker", &KeptWait::blocker}, Column{"through", &KeptWait::through}};
  }
};
using KeptWaitId = Index<KeptWait>;

}  // namespace streamscope
