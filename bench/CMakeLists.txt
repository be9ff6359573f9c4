# docs/benchmarks.md gives the methods and the figures.

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bench)

# The tests draw on the same scenarios and scores.
add_library(streamscope_accuracy STATIC)
target_folders(streamscope_accuracy accuracy)
target_link_libraries(streamscope_accuracy PUBLIC streamscope_session)

if(STREAMSCOPE_SANITIZE)
  return() # No test runs the programs below.
endif()

foreach(name accuracy causes export-timing fixes)
  string(REPLACE - _ file programs/${name}.cpp)
  add_executable(streamscope-${name} ${file})
  target_link_libraries(streamscope-${name} PRIVATE streamscope_accuracy CLI11::CLI11)
  target_compile_options(streamscope-${name} PRIVATE -O0) # They only read options and print.
endforeach()

if(STREAMSCOPE_GUI)
  find_package(benchmark REQUIRED)
  add_executable(streamscope-bench)
  target_folders(streamscope-bench speed)
  target_link_libraries(streamscope-bench
    PRIVATE window_driver benchmark::benchmark QCustomPlotQt6::QCustomPlotQt6)
endif()
