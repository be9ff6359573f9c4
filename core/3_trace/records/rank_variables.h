#pragma once

#include <array>
#include <charconv>
#include <string_view>

#include "core/3_trace/rows.h"

namespace streamscope {

struct PlaceInJob {
  Rank rank;
  std::uint32_t worldSize = 0;
};

/// What a launcher has told a process. `valueOf` gives an environment variable, or nothing.
PlaceInJob placeInJob(const auto& valueOf) {
  const auto numberIn = [&](const char* variable) {
    const std::string_view text = valueOf(variable);
    std::uint32_t number = 0;
    const bool isNumber = std::from_chars(text.begin(), text.end(), number).ec == std::errc();
    return isNumber ? Rank(number) : Rank();
  };
  // The innermost launcher comes first, as torchrun can be started by mpirun or by srun.
  for (const auto& [rank, size] : {std::pair("RANK", "WORLD_SIZE"),
                                   {"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"},
                                   {"PMI_RANK", "PMI_SIZE"},
                                   {"PMIX_RANK", "SLURM_STEP_NUM_TASKS"},
                                   {"SLURM_PROCID", "SLURM_STEP_NUM_TASKS"}}) {
    if (numberIn(rank)) {
      return {numberIn(rank), numberIn(size) ? numberIn(size).value() : 0};
    }
  }
  return {};
}

}  // namespace streamscope
