#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace streamscope::races {

inline constexpr std::size_t kInstructionBytes = 16;

/// What a kernel's machine code shows that the Sanitizer API does not report.
struct CodeFacts {
  /// One bit for each instruction, which is set if that can be on a flag: a volatile, relaxed,
  /// acquire or release access, or an atomic operation that swaps or only reads. Empty if there is
  /// none.
  std::vector<std::uint32_t> flagInstructions;
  bool loadsTensors = false;  ///< Through a tensor map.
  bool storesTensors = false;
  bool waitsForPrimary = false;  ///< It calls `cudaGridDependencySynchronize`.

  bool operator==(const CodeFacts&) const = default;
};

using FactsByKernel = std::map<std::string, CodeFacts, std::less<>>;

/// For the kernels of a cubin that have any such fact. Nothing if it is not a cubin. It knows the
/// code of compute capabilities 7.5 to 12.
std::optional<FactsByKernel> readMachineCode(std::string_view cubin);

}  // namespace streamscope::races
