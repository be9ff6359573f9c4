#pragma once

#include "core/4_analysis/findings/finding.h"

namespace streamscope {

/// What a program is written with, and so the terms in which it gets advice.
enum class Toolkit : std::uint8_t { Cuda, PyTorch, CuPy, Jax, OpenAcc };
constexpr auto enumNames(Toolkit /*tag*/) {
  return makeNames("cuda", "pytorch", "cupy", "jax", "openacc");
}

/// From the names of its kernels and the files in its stacks. O(n).
Toolkit toolkitOf(const Trace& trace);

/// What to change, in sentences.
std::string adviceFor(const Finding& finding, const Trace& trace, Toolkit toolkit);

}  // namespace streamscope
