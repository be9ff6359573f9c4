#include "core/4_scenario/codegen/statements.h"

#include "core/4_scenario/codegen/roll_up.h"
#include "core/4_scenario/document/schema.h"
#include "core/4_scenario/program/accesses.h"
#include "core/4_scenario/program/api_calls.h"

namespace streamscope::codegen {

using namespace program;

Statements::Statements(const Program& program, const Identifiers& names, KernelFunctions& kernels)
    : program_(program), names_(names), kernels_(kernels) {
  program.forEachCallAndNode([&](const program::Call& call) {
    auto& label = labels_.try_emplace(call.step, call.label).first->second;
    label = label == call.label ? label : std::nullopt;
    hasPacedWork_ = hasPacedWork_ || (call.is<HostWork>() && call.as<HostWork>()->isPaced);
  });
}

std::string_view Statements::nameOf(const program::Call& call) const {
  return labels_.at(call.step) ? call.label : stemOf(call.label);
}

Code Statements::address(const Region& region) const {
  return code("$$", names_[region.buffer],
              Number{static_cast<std::int64_t>(region.offset), Number::Style::Offset});
}

Code Statements::useDevice(std::uint32_t device) const {
  return program_.devices > 1 ? checked("cudaSetDevice($)", plain(device)) : Code();
}

Code Statements::block(std::size_t begin, std::size_t end) {
  std::vector<Code> statements;
  for (std::size_t position = begin; position < end; ++position) {
    const program::Call& call = program_.calls[position];
    if (const auto* fork = call.as<Fork>()) {
      statements.push_back(threads(*fork));
      position = fork->joinPosition();
    } else if (call.is<StartTimer>()) {
      const std::size_t start = position;
      while (!program_.calls[position].is<StopTimer>() ||
             program_.calls[position].as<StopTimer>()->start != CallPosition(start)) {
        ++position;
      }
      const StopTimer& stop = *program_.calls[position].as<StopTimer>();
      statements.push_back(
          code("{\nconst Clock::time_point start = Clock::now();\n$$.add(start, $, $);\n}\n",
               block(start + 1, position), names_.stopwatch(call.label), size(stop.bytes),
               plain(stop.items)));
    } else if (call.stream) {
      statements.push_back(useDevice(program_[call.stream].device) +=
                           statement(call, names_[call.stream]));
    } else {
      statements.push_back(statement(call, {}));
    }
  }
  return rolledUp(std::move(statements));
}

Code Statements::threads(const Fork& fork) {
  Code starts;
  Code joins;
  for (const Fork::Branch& branch : fork.branches) {
    const Number worker = plain(branch.thread.value() - 1);
    starts += code("workers[$].start([&] {\n$});\n", worker, block(branch.begin, branch.end));
    joins += code("workers[$].join();\n", worker);
  }
  return starts += joins;
}

/// A label of the user's own becomes a comment; a kernel's is its function's name.
Code Statements::statement(const program::Call& call, const Code& stream) {
  const std::string_view name = nameOf(call);
  const bool saysMore =
      !call.is<Kernel>() && !name.empty() && name != "end" && !enumFromName<StepKind>(name);
  Code lines = saysMore ? code("// $\n", commentText(name)) : Code();
  (lines += action(call, stream)).from(call.step);
  return lines;
}

Code Statements::action(const program::Call& call, const Code& stream) {
  const std::string_view api = apiNameOf(call, program_);
  return std::visit(
      Overloaded{
          [&](const Kernel&) { return kernel(call, stream); },
          [&](const Copy& copy) {
            const auto& [from, to, plainCall, copies] = copy;
            if (copies) {
              return batch(program_[copies], stream);
            }
            return transfer(call,
                            from.is2D() ? code("$, $, $, $, $, $, cudaMemcpyDefault", address(to),
                                               size(to.pitch), address(from), size(from.pitch),
                                               size(from.width), plain(from.rows))
                                        : code("$, $, $, cudaMemcpyDefault", address(to),
                                               address(from), size(from.width)),
                            plainCall, stream);
          },
          [&](const Memset& fill) {
            const auto& [to, value, plainCall] = fill;
            return transfer(call,
                            to.is2D() ? code("$, $, $, $, $", address(to), size(to.pitch),
                                             plain(value), size(to.width), plain(to.rows))
                                      : code("$, $, $", address(to), plain(value), size(to.width)),
                            plainCall, stream);
          },
          [&](const Callback& callback) {
            return checked(callback.addCallback
                               ? "$($, busyCallback, reinterpret_cast<void*>($), 0)"
                               : "$($, busyHostFunc, reinterpret_cast<void*>($))",
                           api, stream, duration(callback.duration));
          },
          [&](const Record& record) {
            return checked("$($, $)", api, names_[record.event], stream);
          },
          [&](const Wait& wait) { return checked("$($, $)", api, stream, names_[wait.event]); },
          [&](const Sync& wait) { return sync(wait, stream); },
          [&](const Query& query) {
            return code(
                "if (const cudaError_t state = $($); state != cudaErrorNotReady) CHECK(state);\n",
                api, query.event ? names_[query.event] : stream);
          },
          [&](const HostWork& work) { return hostWork(work); },
          [&](const Alloc& alloc) {
            return call.stream ? checked("$(&$, $, $)", api, names_[alloc.buffer],
                                         size(program_[alloc.buffer].size), stream)
                               : allocate(alloc.buffer);
          },
          [&](const Free& release) {
            return call.stream ? checked("$($, $)", api, names_[release.buffer], stream)
                               : free(release.buffer);
          },
          [&](const Register& pin) {
            return checked("$($, $, cudaHostRegisterPortable)", api, names_[pin.buffer],
                           size(program_[pin.buffer].size));
          },
          [&](const Unregister& unpin) { return checked("$($)", api, names_[unpin.buffer]); },
          [&](const Prefetch& prefetch) {
            const Code to =
                prefetch.toHost ? Code("cudaCpuDeviceId") : plain(program_[call.stream].device);
            return checked("prefetch($, $, $, $)", address(prefetch.region),
                           size(prefetch.region.width), to, stream);
          },
          [&](const Persist& persist) {
            return checked("keepInL2($, $, $)", address(persist.region), size(persist.region.width),
                           stream);
          },
          [&](const Signal& signal) { return code("signalFromHost($);\n", names_[signal.flag]); },
          [&](const Await& await) {
            return code("spinUntil($, $);\n", names_[await.flag], plain(await.count));
          },
          [&](const LaunchGraph& launch) {
            return checked("$(graphs[$], $)", api,
                           plain(executableOf(launch.graph, program_).value()), stream);
          },
          [&](const BuildGraph& graph) { return build(graph); },
          [&](const WaitValue& wait) {
            return checked("waitForValue($, $, $)", stream, wordOf(wait.flag), plain(wait.count));
          },
          [&](const WriteValue& write) {
            return checked("writeValue($, $, $)", stream, wordOf(write.flag), plain(write.count));
          },
          [&](const CacheCall& cache) { return remark(cache); },
          [](const OneOf<Fork, Join, StartTimer, StopTimer> auto& /*handledByBlock*/) {
            return Code();
          }},
      call.action);
}

Code Statements::kernel(const program::Call& call, const Code& stream) {
  const Kernel& launched = *call.as<Kernel>();
  std::vector<Code> regions;
  forEachAccess(call, program_, [&](const Region& region, Access /*access*/) {
    if ((launched.loads && regions.empty()) || touches(launched, region)) {
      regions.push_back(region.is2D() ? code("{$, $, $, $}", address(region), size(region.width),
                                             plain(region.rows), size(region.pitch))
                                      : code("{$, $}", address(region), size(region.width)));
    }
  });
  return kernels_.launch(call, nameOf(call), stream, regions);
}

Code Statements::transfer(const program::Call& call, const Code& arguments, bool plainCall,
                          const Code& stream) {
  const std::string api(apiNameOf(call, program_));
  if (!plainCall) {
    return checked("$($, $)", api, arguments, stream);
  }
  if (program_[call.stream].kind == StreamKind::PerThread) {
    perThreadCalls_.insert(api);
    return checked("$_ptds($)", api, arguments);
  }
  return checked("$($)", api, arguments);
}

Code Statements::batch(const Batch& batch, const Code& stream) const {
  std::vector<Code> copies;
  copies.reserve(batch.copies.size());
  for (const Copy& copy : batch.copies) {
    copies.push_back(
        code("batch.add($, $, $);\n", address(copy.to), address(copy.from), size(copy.from.width)));
  }
  return code("{\nCopyBatch batch;\n$CHECK(batch.issue($));\n}\n", rolledUp(std::move(copies)),
              stream);
}

Code Statements::wordOf(Index<Flag> flag) const {
  return code(program_[flag].isSignalledByHost ? "&$->byHost" : "&$->byDevice", names_[flag]);
}

/// Its blocks are known beforehand, so the program needs no allocator.
Code Statements::remark(const CacheCall& call) const {
  constexpr auto kPatterns =
      makeNames("// The caching allocator lends '$' the block $.\n",
                "// '$' gives $ back to the caching allocator.\n",
                "// Another stream uses '$', so $ will not be lent again before a sync.\n");
  return code(kPatterns.at(static_cast<std::size_t>(call.kind)),
              commentText(stemOf(program_[call.buffer].name)), names_[call.block]);
}

Code Statements::sync(const Sync& sync, const Code& stream) const {
  if (sync.polls) {
    return sync.event ? checked("pollUntilDone(cudaEventQuery, $)", names_[sync.event])
                      : checked("pollUntilDone(cudaStreamQuery, $)", stream);
  }
  if (sync.event) {
    return checked("cudaEventSynchronize($)", names_[sync.event]);
  }
  if (!stream.empty()) {
    return checked("cudaStreamSynchronize($)", stream);
  }
  Code all;
  for (std::uint32_t device = 0; device < program_.devices; ++device) {
    if (sync.device.value_or(device) == device) {
      (all += useDevice(device)) += checked("cudaDeviceSynchronize()");
    }
  }
  return all;
}

Code Statements::hostWork(const HostWork& work) const {
  if (work.duration && hasPacedWork_) {
    return code(work.isPaced ? "workOn($, /*paced=*/true);\n" : "workOn($, /*paced=*/false);\n",
                duration(*work.duration));
  }
  if (work.duration) {
    return code("busyFor($);\n", duration(*work.duration));
  }
  Code all;
  for (std::size_t i = 0; i < work.accesses.reads.size(); ++i) {
    const Region& from = work.accesses.reads[i];
    const Region& to = work.accesses.writes[i];
    all +=
        from.is2D() || to.is2D()
            ? code("copyRows($, $, $, $, $, $, $);\n", address(to), size(to.width), size(to.pitch),
                   address(from), size(from.width), size(from.pitch), size(from.bytes()))
            : code("std::memmove($, $, $);\n", address(to), address(from), size(from.width));
  }
  return all;
}

Code Statements::allocate(Index<Buffer> id) const {
  const Buffer& buffer = program_[id];
  if (buffer.memory == Memory::Pageable) {
    return checked("allocatePageable(&$, $)", names_[id], size(buffer.size));
  }
  return useDevice(buffer.device) +=
         checked("$(&$, $$)", apiNameOf({.action = Alloc{id}}, program_), names_[id],
                 size(buffer.size), buffer.memory == Memory::Mapped ? ", cudaHostAllocMapped" : "");
}

Code Statements::free(Index<Buffer> id) const {
  return program_[id].memory == Memory::Pageable
             ? code("std::free($);\n", names_[id])
             : checked("$($)", apiNameOf({.action = Free{id}}, program_), names_[id]);
}

Code Statements::build(const BuildGraph& build) {
  const Graph& graph = program_[build.graph];
  const auto& [origin, moves] = plan_.captures[build.graph.value()];
  std::vector<Code> statements;
  for (const auto& [kind, lane, item] : moves) {
    const Code stream = code("lanes[$]", plain(lane));
    if (kind == CapturePlan::Move::Kind::Node) {
      statements.push_back(statement(graph.nodes[item].call, stream));
    } else if (kind == CapturePlan::Move::Kind::Record) {
      statements.push_back(checked("cudaEventRecord(marks[$], $)", plain(item), stream));
    } else {
      statements.push_back(checked("cudaStreamWaitEvent($, marks[$])", stream, plain(item)));
    }
  }
  const Code executable = code("graphs[$]", plain(executableOf(build.graph, program_).value()));
  return code(
      "{\n$CHECK(cudaStreamBeginCapture(lanes[$], cudaStreamCaptureModeRelaxed));\n"
      "$cudaGraph_t graph;\nCHECK(cudaStreamEndCapture(lanes[$], &graph));\n"
      "$CHECK(cudaGraphDestroy(graph));\n}\n",
      useDevice(graph.device), plain(origin), rolledUp(std::move(statements)), plain(origin),
      build.updates
          ? code("cudaGraphExecUpdateResultInfo result;\nCHECK(cudaGraphExecUpdate($, graph, "
                 "&result));\n",
                 executable)
          : code("if ($) CHECK(cudaGraphExecDestroy($));\nCHECK(cudaGraphInstantiate(&$, graph, "
                 "$));\n",
                 executable, executable, executable,
                 graph.hasNodePriorities ? "cudaGraphInstantiateFlagUseNodePriority" : "0"));
}

}  // namespace streamscope::codegen
