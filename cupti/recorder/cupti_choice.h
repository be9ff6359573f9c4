#pragma once

namespace streamscope::recorder {

/// Makes `cupti()` the library that the program has loaded, or if it has none, Streamscope's own.
/// Returns whether there is either.
bool chooseCupti();

}  // namespace streamscope::recorder
