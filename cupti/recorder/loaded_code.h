#pragma once

// Changes to the tables by which the dynamic loader joins a program to its libraries. Preloading a
// library would do the same, but would also reach every other process that the program starts, and
// stops programs built with AddressSanitizer from starting.
namespace streamscope::recorder {

/// From now on, whatever calls `function` through the loader calls `replacement`, be it loaded
/// already or later. The recorder's own calls stay as they are.
void redirect(const void* function, const void* replacement);

/// Keeps the loader from handing a library, which was opened by its path, to whatever asks for one
/// of the same name.
void hideName(void* library);

}  // namespace streamscope::recorder
