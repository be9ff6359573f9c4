#pragma once

#include <map>
#include <string>
#include <vector>

#include "core/4_scenario/codegen/identifiers.h"

namespace streamscope::codegen {

/// Whether its function gets a region that it reads or writes. One that only takes time gets those
/// in device memory, since touching any other would change its time.
bool touches(const program::Kernel& kernel, const program::Region& region);

/// The `__global__` functions of an exported program: one for each name of a kernel,
/// with only the parts that it uses.
class KernelFunctions {
 public:
  KernelFunctions(const Program& program, Identifiers& identifiers)
      : program_(program), names_(identifiers) {}

  /// `regions` has, for a kernel that really touches memory, what it loads, reads and writes.
  Code launch(const program::Call& call, std::string_view name, const Code& stream,
              const std::vector<Code>& regions);

  /// These are complete once every launch has been asked for.
  [[nodiscard]] const std::string& definitions() const { return definitions_; }
  /// Allocates the counters, and lets kernels have their shared memory. Run it on each GPU.
  [[nodiscard]] Code setUp() const;
  [[nodiscard]] bool countsBlocks() const { return counters_ > 0; }

 private:
  struct Function {
    std::string name;
    std::uint32_t sharedMemory = 0;
    bool cold = false;
  };

  Function& functionFor(const program::Call& call, std::string_view name);
  /// `warm` is the function that the warm-up launches.
  std::vector<Code> argumentsOf(const program::Call& call, const std::string& warm,
                                const std::vector<Code>& regions);
  Code takeCounters(const program::Call& call, std::size_t count);

  const Program& program_;
  Identifiers& names_;
  std::map<std::string, Function> functions_;  ///< By name and definition.
  std::string definitions_;
  std::size_t counters_ = 0;
  std::size_t coldLaunches_ = 0;
};

}  // namespace streamscope::codegen
