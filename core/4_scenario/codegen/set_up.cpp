#include "core/4_scenario/codegen/set_up.h"

#include <algorithm>

#include "core/1_base/overloaded.h"
#include "core/4_scenario/codegen/roll_up.h"

namespace streamscope::codegen {
namespace {

using namespace program;

/// Touching every page now keeps the faults out of the run.
Code allocateAndClear(Index<Buffer> id, const Program& program, const Identifiers& names,
                      const Statements& statements) {
  return statements.allocate(id) +=
         code(program[id].memory == Memory::Device ? "CHECK(cudaMemset($, 0, $));\n"
                                                   : "std::memset($, 0, $);\n",
              names[id], size(program[id].size));
}

Code prepareDevices(const Program& program, const KernelFunctions& kernels) {
  Code each = kernels.setUp();
  if (program.devices > 1) {
    each += code(
        "for (int peer = 0; peer < $; ++peer) {\nint possible = 0;\n"
        "if (peer != device) CHECK(cudaDeviceCanAccessPeer(&possible, device, peer));\n"
        "if (possible) CHECK(cudaDeviceEnablePeerAccess(peer, 0));\n}\n",
        plain(program.devices));
  }
  if (hasStreamCall<Alloc>(program)) {
    each +=
        "// The pool keeps its memory across syncs.\ncudaMemPool_t pool;\nunsigned long long keep "
        "= ~0ULL;\n"
        "CHECK(cudaDeviceGetDefaultMemPool(&pool, device));\n"
        "CHECK(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &keep));\n";
  }
  if (hasStreamCall<Persist>(program)) {
    each +=
        "int persisting = 0;\nCHECK(cudaDeviceGetAttribute(&persisting, "
        "cudaDevAttrMaxPersistingL2CacheSize, device));\n"
        "CHECK(cudaDeviceSetLimit(cudaLimitPersistingL2CacheSize, persisting));\n";
  }
  if (program.devices > 1) {
    return code("for (int device = 0; device < $; ++device) {\nCHECK(cudaSetDevice(device));\n$}\n",
                plain(program.devices), each);
  }
  return each.empty() ? each : code("[[maybe_unused]] const int device = 0;\n$", each);
}

Code createGreenContexts(const Program& program) {
  Code all;
  for (std::uint32_t device = 0; device < program.devices; ++device) {
    Code own;
    for (const auto id : Indices<GreenContext>(program.greenContexts.size())) {
      own += program[id].device == device
                 ? checked("groups.createGreenContext(&greenContexts[$], $)", plain(id.value()),
                           plain(program[id].sms))
                 : Code();
    }
    all += own.empty()
               ? own
               : code("{\nSmGroups groups;\nCHECK(groups.split($));\n$}\n", plain(device), own);
  }
  return all;
}

Code create(const program::Stream& stream, const Code& name) {
  if (stream.greenContext) {
    return checked("createGreenStream(&$, greenContexts[$], $)", name,
                   plain(stream.greenContext.value()), plain(stream.priority));
  }
  const bool blocking = stream.kind == StreamKind::Blocking;
  const char* const flags = blocking ? "cudaStreamDefault" : "cudaStreamNonBlocking";
  if (stream.priority != 0) {
    return checked("cudaStreamCreateWithPriority(&$, $, $)", name, flags, plain(stream.priority));
  }
  return blocking ? checked("cudaStreamCreate(&$)", name)
                  : checked("cudaStreamCreateWithFlags(&$, $)", name, flags);
}

struct BufferAfterRun {
  bool allocated = false;
  bool registered = false;
};

std::vector<BufferAfterRun> buffersAfterARun(const Program& program) {
  std::vector<BufferAfterRun> left(program.buffers.size());
  std::ranges::transform(program.buffers, left.begin(), [](const Buffer& buffer) {
    return BufferAfterRun{!buffer.allocatedByStep};
  });
  for (const program::Call& call : program.calls) {
    std::visit(
        Overloaded{[&](const Alloc& step) { left[step.buffer.value()].allocated = true; },
                   [&](const Free& step) { left[step.buffer.value()].allocated = false; },
                   [&](const Register& step) { left[step.buffer.value()].registered = true; },
                   [&](const Unregister& step) { left[step.buffer.value()].registered = false; },
                   [](const auto& /*other*/) {}},
        call.action);
  }
  return left;
}

}  // namespace

Code captureGraphs(const Program& program, Statements& statements) {
  std::vector<Code> graphs;
  for (const auto id : Indices<Graph>(program.graphs.size())) {
    if (!program[id].updated) {
      graphs.push_back(statements.build({id}));
    }
  }
  return rolledUp(std::move(graphs));
}

Code setUp(const Program& program, const Identifiers& names, const Statements& statements,
           const KernelFunctions& kernels) {
  std::vector<Code> all;
  for (const auto id : Indices<program::Stream>(program.streams.size())) {
    if (program[id].kind == StreamKind::Blocking || program[id].kind == StreamKind::NonBlocking) {
      all.push_back(statements.useDevice(program[id].device) += create(program[id], names[id]));
    }
  }
  for (const auto id : Indices<Event>(program.events.size())) {
    all.push_back(statements.useDevice(program[id].device) += checked(
                      program[id].timing ? "cudaEventCreate(&$)"
                                         : "cudaEventCreateWithFlags(&$, cudaEventDisableTiming)",
                      names[id]));
  }
  const CapturePlan& plan = statements.capturePlan();
  for (std::size_t lane = 0; lane < plan.lanes.size(); ++lane) {
    const program::Stream& like = program[plan.lanes[lane]];
    all.push_back(statements.useDevice(like.device) +=
                  create({.kind = StreamKind::NonBlocking, .priority = like.priority},
                         code("lanes[$]", plain(lane))));
  }
  for (std::size_t mark = 0; mark < plan.marks.size(); ++mark) {
    all.push_back(statements.useDevice(plan.marks[mark]) += checked(
                      "cudaEventCreateWithFlags(&marks[$], cudaEventDisableTiming)", plain(mark)));
  }
  for (const auto id : Indices<Flag>(program.flags.size())) {
    all.push_back(code("CHECK(cudaHostAlloc(&$, sizeof(Flag), cudaHostAllocMapped));\n*$ = {};\n",
                       names[id], names[id]));
  }
  for (const auto id : Indices<Buffer>(program.buffers.size())) {
    if (!program[id].allocatedByStep) {
      all.push_back(allocateAndClear(id, program, names, statements));
    }
  }

  return code("$$$$$", prepareDevices(program, kernels), createGreenContexts(program),
              rolledUp(std::move(all)), program.graphs.empty() ? "" : "captureGraphs();\n",
              statements.waitForAll());
}

Code reset(const Program& program, const Identifiers& names, const Statements& statements) {
  const std::vector<BufferAfterRun> left = buffersAfterARun(program);
  std::vector<Code> all;
  bool addressesChange = false;
  for (const auto id : Indices<Buffer>(program.buffers.size())) {
    const Buffer& buffer = program[id];
    if (left[id.value()].registered) {
      all.push_back(checked("cudaHostUnregister($)", names[id]));
    }
    if (left[id.value()].allocated == buffer.allocatedByStep) {
      all.push_back(buffer.allocatedByStep ? statements.free(id)
                                           : allocateAndClear(id, program, names, statements));
      addressesChange = addressesChange || !buffer.allocatedByStep;
    } else if (buffer.memory == Memory::Managed && !buffer.allocatedByStep) {
      all.push_back(code("std::memset($, 0, $);  // Brings its pages back to the host.\n",
                         names[id], size(buffer.size)));
    }
    if (isEvictedBetweenRuns(buffer)) {
      all.push_back(code("evictFromCaches($, $);\n", names[id], size(buffer.size)));
    }
  }
  for (const auto id : Indices<Flag>(program.flags.size())) {
    all.push_back(code("*$ = {};\n", names[id]));
  }
  for (const std::string& timer : names.timers()) {
    all.push_back(code("$.clear();\n", names.stopwatch(timer)));
  }
  Code result = rolledUp(std::move(all));
  if (addressesChange) {
    (result += program.graphs.empty() ? "" : "captureGraphs();\n") += statements.waitForAll();
  }
  return result;
}

}  // namespace streamscope::codegen
