# The tracer, which can trace any CUDA code, and the runner, which makes a program's calls.

add_library(streamscope_tracer STATIC
  tracer/assemble.cpp
  tracer/record_decoder.cpp
  tracer/tracer.cpp)
target_include_directories(streamscope_tracer SYSTEM
  PUBLIC ${CUPTI_INCLUDE_DIR} ${CUDAToolkit_INCLUDE_DIRS})
target_link_libraries(streamscope_tracer PUBLIC streamscope_core ${CUPTI_LIBRARY})

add_library(streamscope_runner STATIC
  runner/annotate.cpp
  runner/callbacks.cpp
  runner/executor.cpp
  runner/gpu.cpp
  runner/graphs.cpp
  runner/host_threads.cpp
  runner/kernels.cu
  runner/launcher.cpp
  runner/measure.cpp
  runner/memory_calls.cpp
  runner/resources.cpp)
target_link_libraries(streamscope_runner PUBLIC streamscope_tracer CUDA::cudart_static)
# So that registers never limit how many blocks fit on an SM: only what a scenario says does.
set_source_files_properties(runner/kernels.cu PROPERTIES COMPILE_OPTIONS --maxrregcount=32)
