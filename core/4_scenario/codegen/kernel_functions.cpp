#include "core/4_scenario/codegen/kernel_functions.h"

#include <algorithm>

#include <fmt/format.h>

#include "core/4_scenario/program/kernel_shape.h"

namespace streamscope::codegen {
namespace {

using program::Kernel;

bool hasRounds(const Kernel& kernel) {
  return kernel.rounds > 1;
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
  const auto addRegions = [&](const std::vector<program::Region>& regions, std::string_view stem,
                              std::string_view function) {
    for (std::size_t i = 0; kernel.streamsMemory && i < regions.size(); ++i) {
      const std::string name =
          fmt::format("{}{}", stem, regions.size() > 1 ? std::to_string(i) : "");
      add(round, "Region " + name, fmt::format("{}({});\n", function, name));
    }
  };
  if (kernel.awaited) {
    round += fmt::format("awaitInBlock(awaited, {});\n", hasRounds(kernel) ? "round + 1" : "1");
  }
  if (kernel.loads) {
    add(start, "Region table", "loadShare(table);\n");
  }
  addRegions(kernel.accesses.reads, "input", "readRegion");
  addRegions(kernel.accesses.writes, "output", "writeRegion");
  if (!kernel.streamsMemory) {
    add(round, "size_t duration", "holdFor(duration);\n");
  }
  if (kernel.awaited) {
    parameters.emplace_back("const Flag* awaited");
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

Code allowSharedMemory(const Code& function, std::uint32_t bytes) {
  if (bytes <= kDefaultSharedMemory) {
    return {};
  }
  return checked("cudaFuncSetAttribute($, cudaFuncAttributeMaxDynamicSharedMemorySize, $)",
                 function, size(bytes));
}

}  // namespace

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

  std::vector<Code> arguments = regions;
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
  if (kernel.signalled && kernel.blocks == 1) {
    arguments.push_back(code("$, nullptr", names_[kernel.signalled]));
  } else if (kernel.signalled) {
    arguments.push_back(code("$, &blocksDone[$][$]", names_[kernel.signalled],
                             plain(program_[call.stream].device), plain(counters_)));
    counters_ += kernel.rounds;
  }
  if (hasRounds(kernel)) {
    arguments.emplace_back(plain(kernel.rounds));
  }
  Code list;
  for (const Code& argument : arguments) {
    list += code(list.empty() ? "$" : ", $", argument);
  }
  return code("$$<<<$, $, $, $>>>($);\nCHECK(cudaGetLastError());\n",
              kernel.cold ? allowSharedMemory(callee, kernel.sharedMemory) : Code(), callee,
              plain(kernel.blocks), plain(kernel.threads), size(kernel.sharedMemory), stream, list);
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
