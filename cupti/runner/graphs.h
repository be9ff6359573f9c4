#pragma once

#include <cstddef>
#include <functional>

#include "cupti/runner/resources.h"

namespace streamscope {

/// Captures a graph, instantiates it and uploads it. `issue(n, stream)` must issue its nth node.
/// Throws `Error`.
Owned<cudaGraphExec_t> instantiate(const program::Graph& graph,
                                   const std::function<void(std::size_t, cudaStream_t)>& issue);

}  // namespace streamscope
