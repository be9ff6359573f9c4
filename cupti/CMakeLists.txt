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
  runner/executor.cpp
  runner/gpu.cpp
  runner/kernels.cu
  runner/measure.cpp
  runner/memory_calls.cpp
  runner/resources.cpp)
target_link_libraries(streamscope_runner PUBLIC streamscope_tracer CUDA::cudart_static)
