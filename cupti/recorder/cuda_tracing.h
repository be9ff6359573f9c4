#pragma once

#include <string>

// What CUPTI is asked to trace in a user's program.
namespace streamscope::recorder {

inline constexpr const char* kOtherProfiler =
    "the program uses a profiler of its own, such as torch.profiler, and CUPTI serves only one, so "
    "work is missing; switch that one off, or open its trace instead";

/// Starts on what must be seen as it is made: GPUs, contexts, streams and graphs. Returns why
/// nothing can be traced, or else nothing.
std::string startTracing(bool gpuOnly);

/// Of the runtime's and the driver's calls, and the overheads within them.
void switchCalls(bool on);
/// Of kernels, copies and memsets.
void switchWork(bool on);

/// It can be asked for only once CUDA has started, and before there is a context.
void traceMigrations();

}  // namespace streamscope::recorder
