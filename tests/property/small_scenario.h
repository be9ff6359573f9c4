#pragma once

#include <string>
#include <vector>

namespace streamscope::test {

/// A valid scenario of a few steps on buffers of a few bytes, with every kind of fault likely. Each
/// number makes one choice, and zero the simplest, so shrinking them shrinks the scenario.
std::string smallScenario(const std::vector<unsigned>& choices);

}  // namespace streamscope::test
