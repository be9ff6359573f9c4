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
            const auto& [from, to, plainCall] = copy;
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
            return checked("$(graphs[$], $)", api, plain(launch.graph.value()), stream);
          },
          [](const OneOf<Fork, Join, StartTimer, StopTimer> auto& /*handledByBlock*/) {
            return Code();
          }},
      call.action);
}

Code Statements::kernel(const program::Call& call, const Code& stream) {
  const Kernel& launched = *call.as<Kernel>();
  std::vector<Code> regions;
  forEachAccess(call, program_, [&](const Region& region, Access /*access*/) {
    if (launched.streamsMemory || (launched.loads && regions.empty())) {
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

Code Statements::sync(const Sync& sync, const Code& stream) const {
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

/// Each stream of the graph gets a lane, forked from the first at the start and joined at the end.
Code Statements::capture(Index<Graph> id) {
  const std::vector<Graph::Node>& nodes = program_[id].nodes;
  std::map<Index<program::Stream>, std::size_t> lanes;
  // By node: the event that is recorded after it, if another lane follows it.
  std::vector<std::optional<std::size_t>> marks(nodes.size());
  std::size_t markCount = 1;
  for (const Graph::Node& node : nodes) {
    lanes.try_emplace(node.call.stream, lanes.size());
    for (const std::uint32_t earlier : node.after) {
      if (nodes[earlier].call.stream != node.call.stream && !marks[earlier]) {
        marks[earlier] = markCount++;
      }
    }
  }
  const auto record = [](std::size_t mark, std::size_t lane) {
    return checked("cudaEventRecord(marks[$], lanes[$])", plain(mark), plain(lane));
  };
  const auto wait = [](std::size_t lane, std::size_t mark) {
    return checked("cudaStreamWaitEvent(lanes[$], marks[$])", plain(lane), plain(mark));
  };

  std::vector<Code> statements;
  for (std::size_t lane = 1; lane < lanes.size(); ++lane) {
    statements.push_back((lane == 1 ? record(0, 0) : Code()) += wait(lane, 0));
  }
  for (std::size_t node = 0; node < nodes.size(); ++node) {
    const std::size_t lane = lanes.at(nodes[node].call.stream);
    for (const std::uint32_t earlier : nodes[node].after) {
      if (nodes[earlier].call.stream != nodes[node].call.stream) {
        statements.push_back(wait(lane, *marks[earlier]));
      }
    }
    statements.push_back(statement(nodes[node].call, code("lanes[$]", plain(lane))));
    if (marks[node]) {
      statements.push_back(record(*marks[node], lane));
    }
  }
  for (std::size_t lane = 1; lane < lanes.size(); ++lane) {
    statements.push_back(record(0, lane) += wait(0, 0));
  }
  return code(
      "{\n$cudaStream_t lanes[$];\n"
      "for (cudaStream_t& lane : lanes) CHECK(cudaStreamCreateWithFlags(&lane, "
      "cudaStreamNonBlocking));\n"
      "$CHECK(cudaStreamBeginCapture(lanes[0], cudaStreamCaptureModeRelaxed));\n"
      "$cudaGraph_t graph;\n"
      "CHECK(cudaStreamEndCapture(lanes[0], &graph));\n"
      "CHECK(cudaGraphInstantiate(&graphs[$], graph, 0));\n"
      "CHECK(cudaGraphDestroy(graph));\n"
      "for (cudaStream_t lane : lanes) CHECK(cudaStreamDestroy(lane));\n}\n",
      useDevice(program_[id].device), plain(lanes.size()),
      lanes.size() == 1
          ? Code()
          : code("std::vector<cudaEvent_t> marks($);\nfor (cudaEvent_t& mark : marks) "
                 "CHECK(cudaEventCreateWithFlags(&mark, cudaEventDisableTiming));\n",
                 plain(markCount)),
      rolledUp(std::move(statements)), plain(id.value()));
}

}  // namespace streamscope::codegen
