#include "core/4_scenario/codegen/kernel_functions.h"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "core/4_scenario/program/kernel_shape.h"

namespace streamscope::codegen {
namespace {

using program::Kernel;

bool hasRounds(const Kernel& kernel) {
  return kernel.rounds > 1;
}

/// The statements for what it reads, or for what it writes. It adds their parameters.
std::string useOfRegions(const Kernel& kernel, bool writes, std::vector<std::string>& parameters) {
  const std::vector<program::Region>& regions =
      writes ? kernel.accesses.writes : kernel.accesses.reads;
  const std::string_view inFull = writes ? "writeRegion" : "readRegion";
  const std::string function =
      kernel.streamsMemory ? std::string(inFull) : fmt::format("touchEnds<{}>", writes);
  std::string statements;
  for (std::size_t i = 0; i < regions.size(); ++i) {
    if (touches(kernel, regions[i])) {
      const std::string name =
          (writes ? "output" : "input") + (regions.size() > 1 ? std::to_string(i) : "");
      parameters.push_back("Region " + name);
      statements += fmt::format("{}({});\n", function, name);
    }
  }
  return statements;
}

/// From the opening parenthesis on. `launch` gives the arguments in the same order.
std::string parametersAndBody(const Kernel& kernel) {
  std::vector<std::string> parameters;
  std::string start;
  std::string round;
  const auto add = [&](std::string& to, const std::string& parameter, std::string_view statement) {
    parameters.push_back(parameter);
    to += statement;
  };
  if (kernel.prologue > 0) {
    add(start, "size_t prologue", "holdFor(prologue);\n");
  }
  start += kernel.dependence == program::Dependence::Waits ? "waitForPrimary();\n" : "";
  start += kernel.trigger == 0 ? "triggerDependents();\n" : "";
  if (kernel.relays) {
    round += fmt::format("awaitByRelay(awaited, {}, relay);\n",
                         hasRounds(kernel) ? "round + 1, rounds" : "1, 1");
  } else if (kernel.awaited) {
    round += fmt::format("awaitInBlock(awaited, {});\n", hasRounds(kernel) ? "round + 1" : "1");
  }
  if (kernel.loads) {
    add(start, "Region table", "loadShare(table);\n");
  }
  round += useOfRegions(kernel, false, parameters);
  round += useOfRegions(kernel, true, parameters);
  if (kernel.trigger > 0) {
    add(round, "size_t trigger, size_t duration",
        "holdFor(trigger);\ntriggerDependents();\nholdFor(duration - trigger);\n");
  } else if (!kernel.streamsMemory) {
    add(round, "size_t duration", "holdFor(duration);\n");
  }
  if (kernel.awaited) {
    parameters.emplace_back(kernel.relays ? "const Flag* awaited, unsigned* relay"
                                          : "const Flag* awaited");
  }
  if (kernel.signalled) {
    add(round, "Flag* signalled, unsigned* counters",
        fmt::format("signalFromGrid(signalled, counters{});\n",
                    hasRounds(kernel) ? " + round" : ""));
  }
  if (hasRounds(kernel)) {
    parameters.emplace_back("size_t rounds");
    round = "for (size_t round = 0; round < rounds; ++round) {\n" + round + "}\n";
  }
  return fmt::format("({}) {{\n{}{}}}\n", fmt::join(parameters, ", "), start, round);
}

Code listOf(const std::vector<Code>& items) {
  Code list;
  for (const Code& item : items) {
    list += code(list.empty() ? "$" : ", $", item);
  }
  return list;
}

Code attributesOf(const Kernel& kernel) {
  std::vector<Code> attributes;
  if (kernel.dependence != program::Dependence::Ordinary) {
    attributes.emplace_back("dependentLaunch()");
  }
  if (kernel.cluster > 1) {
    attributes.push_back(code("inClustersOf($)", plain(kernel.cluster)));
  }
  if (kernel.cooperative) {
    attributes.emplace_back("cooperativeLaunch()");
  }
  return listOf(attributes);
}

Code allowSharedMemory(const Code& function, std::uint32_t bytes) {
  if (bytes <= kDefaultSharedMemory) {
    return {};
  }
  return checked("cudaFuncSetAttribute($, cudaFuncAttributeMaxDynamicSharedMemorySize, $)",
                 function, size(bytes));
}

}  // namespace

bool touches(const Kernel& kernel, const program::Region& region) {
  constexpr std::size_t kMostArguments = 64;
  const std::size_t count = kernel.accesses.reads.size() + kernel.accesses.writes.size();
  return kernel.streamsMemory ||
         (region.memory == Memory::Device && region.bytes() > 0 && count <= kMostArguments);
}

KernelFunctions::Function& KernelFunctions::functionFor(const program::Call& call,
                                                        std::string_view name) {
  const Kernel& kernel = *call.as<Kernel>();
  const std::string definition = parametersAndBody(kernel);
  const std::string uniqueness = kernel.cold ? std::to_string(++coldLaunches_) : "";
  Function& function = functions_[fmt::format("{}{}{}", name, definition, uniqueness)];
  if (function.name.empty()) {
    function = {names_.claim(name == "kernel" ? "kernel" : fmt::format("kernel_{}", name)), 0,
                kernel.cold};
    definitions_ += "\n";
    if (kernel.cold) {
      definitions_ +=
          "// The warm-up launches another copy, so that CUDA has yet to load the one that is "
          "timed.\ntemplate <bool Cold>\n";
    }
    definitions_ += Code(fmt::format("__global__ void {}{}", function.name, definition)).render();
  }
  function.sharedMemory = std::max(function.sharedMemory, kernel.sharedMemory);
  return function;
}

Code KernelFunctions::launch(const program::Call& call, std::string_view name, const Code& stream,
                             const std::vector<Code>& regions) {
  const Kernel& kernel = *call.as<Kernel>();
  const std::string& function = functionFor(call, name).name;
  const std::string warm = kernel.cold ? function + "<false>" : function;
  const std::string callee =
      kernel.cold ? fmt::format("(warmingUp ? {} : {}<true>)", warm, function) : function;

  const Code grid = code("$, $, $, $", plain(kernel.blocks), plain(kernel.threads),
                         size(kernel.sharedMemory), stream);
  const Code arguments = listOf(argumentsOf(call, warm, regions));
  return (kernel.cold ? allowSharedMemory(callee, kernel.sharedMemory) : Code()) +=
         kernel.hasAttributes()
             ? checked("launchWith({$}, $, $, $)", attributesOf(kernel), callee, grid, arguments)
             : code("$<<<$>>>($);\nCHECK(cudaGetLastError());\n", callee, grid, arguments);
}

Code KernelFunctions::takeCounters(const program::Call& call, std::size_t count) {
  return code("&blocksDone[$][$]", plain(program_[call.stream].device),
              plain(std::exchange(counters_, counters_ + count)));
}

std::vector<Code> KernelFunctions::argumentsOf(const program::Call& call, const std::string& warm,
                                               const std::vector<Code>& regions) {
  const Kernel& kernel = *call.as<Kernel>();
  std::vector<Code> arguments = regions;
  if (kernel.prologue > 0) {
    arguments.emplace(arguments.begin(), duration(kernel.prologue));
  }
  if (const Nanos trigger = kernel.trigger.value_or(0); trigger > 0) {
    arguments.emplace_back(duration(trigger));
  }
  if (kernel.durationIsTotal) {
    arguments.push_back(code("($) / wavesOf($, $, $, $)", duration(kernel.duration / kernel.rounds),
                             warm, plain(kernel.blocks), plain(kernel.threads),
                             size(kernel.sharedMemory)));
  } else if (!kernel.streamsMemory) {
    arguments.emplace_back(duration(kernel.duration));
  }
  if (kernel.awaited) {
    arguments.push_back(names_[kernel.awaited]);
  }
  if (kernel.relays) {
    arguments.push_back(takeCounters(call, 2));
  }
  if (kernel.signalled && kernel.blocks == 1) {
    arguments.push_back(code("$, nullptr", names_[kernel.signalled]));
  } else if (kernel.signalled) {
    arguments.push_back(code("$, $", names_[kernel.signalled], takeCounters(call, kernel.rounds)));
  }
  if (hasRounds(kernel)) {
    arguments.emplace_back(plain(kernel.rounds));
  }
  return arguments;
}

Code KernelFunctions::setUp() const {
  Code all;
  if (!program_.flags.empty() && !functions_.empty()) {
    all =
        "// Loads the kernels now. Loading one later would wait for any that spins on a "
        "flag.\ncudaFuncAttributes attributes;\n";
  }
  for (const auto& [key, function] : functions_) {
    const std::string warm = function.cold ? function.name + "<false>" : function.name;
    all += allowSharedMemory(warm, function.sharedMemory);
    all += program_.flags.empty() ? Code() : checked("cudaFuncGetAttributes(&attributes, $)", warm);
  }
  if (countsBlocks()) {
    const Code bytes = code("$ * sizeof(unsigned)", plain(counters_));
    all += checked("cudaMalloc(&blocksDone[device], $)", bytes);
    all += checked("cudaMemset(blocksDone[device], 0, $)", bytes);
  }
  return all;
}

}  // namespace streamscope::codegen
