#pragma once

#include <string>
#include <vector>

#include "cupti/guest/stacks/python.h"

namespace streamscope::recorder {

struct LoadedModule {
  std::string path;
  Address bias = 0;
  Address start = 0;
  Address end = 0;

  [[nodiscard]] bool holds(Address address) const { return start <= address && address < end; }
};

/// The program and its libraries.
std::vector<LoadedModule> loadedModules();

/// Sets `points` to the calling thread's frames, with the innermost first. It stops before the
/// first frame in `boundary`.
void walkNative(const LoadedModule& boundary, std::vector<CodePoint>& points);

}  // namespace streamscope::recorder
