#include "core/7_session/run/calibrate.h"

#include <chrono>

#include <fmt/core.h>

#include "core/4_scenario/profile/calibration.h"

namespace streamscope {

Profile calibrate(const RunControls& controls) {
  constexpr std::uint32_t kPasses = 15;
  constexpr std::uint32_t kRunsInAPass = 3;
  constexpr std::chrono::seconds kLastStart(18);
  const auto start = std::chrono::steady_clock::now();
  const RunControls quiet = controls.withoutProgress();

  std::vector<Profile> passes;
  bool managed = true;
  while (passes.empty() ||
         (passes.size() < kPasses && std::chrono::steady_clock::now() - start < kLastStart)) {
    if (const auto done = static_cast<std::uint32_t>(passes.size()); controls.onProgress) {
      controls.onProgress(
          {done, kPasses, fmt::format("measuring, pass {} of up to {}", done + 1, kPasses)});
    }
    const RunOutcome outcome = runOnGpu({calibrationScenario(managed), kRunsInAPass}, quiet);
    if (!outcome.failure) {
      passes.push_back(fitProfile(*outcome.trace));
    } else if (outcome.failure->fault() != Fault::Machine || !passes.empty() ||
               !std::exchange(managed, false)) {
      throw Error(*outcome.failure);
    }
  }
  return medianOf(passes);
}

}  // namespace streamscope
