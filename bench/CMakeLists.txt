# docs/simulator.md and docs/measurement.md give the methods and the figures.

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bench)

# The tests draw on the same scenarios and scores.
add_library(streamscope_accuracy STATIC
  accuracy/cause_score.cpp
  accuracy/draw_compute.cpp
  accuracy/draw_transfers.cpp
  accuracy/random_scenario.cpp
  accuracy/score.cpp)
target_link_libraries(streamscope_accuracy PUBLIC streamscope_core)

add_executable(streamscope-accuracy accuracy/main.cpp)
add_executable(streamscope-causes accuracy/causes_main.cpp)
add_executable(streamscope-fixes accuracy/fixes_main.cpp)
foreach(program streamscope-accuracy streamscope-causes streamscope-fixes)
  target_link_libraries(${program} PRIVATE streamscope_accuracy CLI11::CLI11)
endforeach()

add_executable(streamscope-export-timing accuracy/exports_main.cpp)
target_link_libraries(streamscope-export-timing PRIVATE streamscope_accuracy)

if(STREAMSCOPE_GUI)
  find_package(benchmark REQUIRED)
  add_executable(streamscope-bench
    core_bench.cpp main.cpp opening_bench.cpp scenario_bench.cpp synthetic.cpp timeline_bench.cpp
    window_bench.cpp)
  target_link_libraries(streamscope-bench
    PRIVATE window_driver benchmark::benchmark QCustomPlotQt6::QCustomPlotQt6)
endif()
