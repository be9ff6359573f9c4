#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include <cuda_runtime_api.h>

#include "core/4_scenario/program/program.h"

namespace streamscope {

/// A program's green contexts, which must outlive their streams. Everything here throws `Error` if
/// the GPU, the driver or this build has none.
class GreenContexts {
 public:
  GreenContexts() = default;
  explicit GreenContexts(const Program& program);

  /// How many of a GPU's SMs they can have in all.
  static std::int64_t smsAvailable(std::uint32_t device);

  [[nodiscard]] cudaStream_t createStream(const program::Stream& stream) const;

 private:
  std::vector<std::shared_ptr<void>> contexts_;
};

}  // namespace streamscope
