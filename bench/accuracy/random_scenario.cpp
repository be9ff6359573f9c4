#include "bench/accuracy/random_scenario.h"

#include <array>

#include "bench/accuracy/draft.h"

namespace streamscope::accuracy {

ScenarioSource randomScenario(std::uint64_t seed) {
  constexpr std::array kDrawers{drawContention, drawPipeline,  drawOrdering, drawQueues,
                                drawMemory,     drawPlacement, drawInference};
  Draft draft(seed);
  kDrawers.at(static_cast<std::size_t>(familyOf(seed)))(draft);
  const std::string name = fmt::format("{}-{}", nameOf(familyOf(seed)), seed);
  return {name, draft.text(name)};
}

ScenarioSource randomMixture(std::uint64_t seed) {
  Draft draft(seed);
  drawMixture(draft);
  const std::string name = fmt::format("mixture-{}", seed);
  return {name, draft.text(name)};
}

}  // namespace streamscope::accuracy
