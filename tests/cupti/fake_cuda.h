#pragma once

// How a program with no GPU makes calls that fake_cupti.cpp reports to the recorder.

/// Loads the recorder, as `cuInit` does.
extern "C" void fakeInit();

/// Calls "cuLaunchKernel", "cuCtxSynchronize", "cuProfilerStart" or "cuProfilerStop".
extern "C" void fakeCall(const char* function);
