#pragma once

#include <cstddef>
#include <functional>

#include "cupti/runner/resources.h"

namespace streamscope {

/// Captures a graph, instantiates it and uploads it. `issue` is given the call of each node.
/// Throws `Error`.
Owned<cudaGraphExec_t> instantiate(
    const program::Graph& graph,
    const std::function<void(const program::Call&, cudaStream_t)>& issue);

}  // namespace streamscope
