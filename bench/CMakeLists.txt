# docs/performance.md gives the method and the figures.

if(NOT STREAMSCOPE_GUI)
  return()
endif()

find_package(benchmark REQUIRED)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bench)
add_executable(streamscope-bench core_bench.cpp main.cpp synthetic.cpp timeline_bench.cpp)
target_link_libraries(streamscope-bench
  PRIVATE streamscope_ui benchmark::benchmark QCustomPlotQt6::QCustomPlotQt6)
