# The folders mirror the source's. Those in gpu/ need a GPU, and say why they skip without one.

find_package(GTest REQUIRED)
include(GoogleTest)

# Beside bin/, so that tests find the programs and the lessons as the programs themselves do.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-O0>) # Optimising the frameworks' macros takes far longer than running them.

add_executable(fake-worker support/fake_worker.cpp)
target_link_libraries(fake-worker PRIVATE streamscope_core)

add_library(test_support STATIC
  support/course.cpp
  support/packing.cpp
  support/simulation.cpp
  support/ssh_server.cpp
  support/support.cpp
  support/trace_builder.cpp
  support/wait_cases.cpp)
target_link_libraries(test_support PUBLIC streamscope_core PRIVATE PkgConfig::Zstd SQLite::SQLite3 ZLIB::ZLIB)
add_dependencies(test_support fake-worker)
target_compile_definitions(test_support PRIVATE
  TEST_DATA="${CMAKE_CURRENT_SOURCE_DIR}/data" FAKE_WORKER="$<TARGET_FILE:fake-worker>")

function(add_google_test name)
  cmake_parse_arguments(ARG "" "" "SOURCES;LIBRARIES;PROPERTIES" ${ARGN})
  add_executable(${name} ${ARG_SOURCES})
  target_link_libraries(${name} PRIVATE test_support GTest::gmock_main ${ARG_LIBRARIES})
  gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES PROPERTIES ${ARG_PROPERTIES})
endfunction()

# What tests do without a GPU must not change on a machine that has one.
set(no_gpu ENVIRONMENT CUDA_VISIBLE_DEVICES=)
set(needs_gpu LABELS gpu RUN_SERIAL TRUE)

add_google_test(core-tests
  SOURCES
    app/analysis_commands_test.cpp
    app/command_line_test.cpp
    app/exports_test.cpp
    app/incomplete_test.cpp
    app/kernel_names_test.cpp
    app/nothing_lost_test.cpp
    app/ordinary_input_test.cpp
    app/overwrite_test.cpp
    app/record_command_test.cpp
    app/record_signals_test.cpp
    app/remote_record_test.cpp
    app/remote_run_test.cpp
    app/saved_files_test.cpp
    app/scenario_commands_test.cpp
    core/accuracy_test.cpp
    core/analysis_test.cpp
    core/assemble_test.cpp
    core/base_test.cpp
    core/check_test.cpp
    core/corpus_test.cpp
    core/cuda_source_test.cpp
    core/edit_test.cpp
    core/expand_test.cpp
    core/expression_test.cpp
    core/false_causes_test.cpp
    core/findings_test.cpp
    core/fix_test.cpp
    core/formats_test.cpp
    core/hard_checks_test.cpp
    core/import_test.cpp
    core/language_test.cpp
    core/lessons_test.cpp
    core/limits_test.cpp
    core/link_test.cpp
    core/occupancy_test.cpp
    core/packed_column_test.cpp
    core/packed_list_test.cpp
    core/parameters_test.cpp
    core/parse_test.cpp
    core/profile_test.cpp
    core/program_analysis_test.cpp
    core/real_recordings_test.cpp
    core/released_files_test.cpp
    core/replica_test.cpp
    core/simulator_test.cpp
    core/snapshot_test.cpp
    core/waits_test.cpp
    core/worker_test.cpp
  LIBRARIES streamscope_accuracy nlohmann_json::nlohmann_json SQLite::SQLite3
  PROPERTIES ${no_gpu})

# The same cases every time. Run by hand, it takes a new seed, or what $RC_PARAMS says.
find_package(rapidcheck REQUIRED)
set(cases 5000)
if(STREAMSCOPE_SANITIZE)
  set(cases 500) # Each takes ten times as long.
endif()
add_google_test(property-tests
  SOURCES property/brute_force.cpp property/properties_test.cpp property/small_scenario.cpp
  LIBRARIES streamscope_accuracy rapidcheck
  PROPERTIES ENVIRONMENT "RC_PARAMS=seed=1 max_success=${cases}")
set_source_files_properties(property/brute_force.cpp PROPERTIES COMPILE_OPTIONS -O2)

add_subdirectory(fuzz)

if(NOT STREAMSCOPE_SANITIZE)
  # The distribution's Python, as that is the one which has its libraries.
  find_program(SYSTEM_PYTHON python3 HINTS /usr/bin)
  foreach(name Bundle Debian Installed Schema)
    add_test(NAME Package.${name}
      COMMAND ${SYSTEM_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/package/package_test.py ${PROJECT_BINARY_DIR} ${name})
  endforeach()
endif()

if(STREAMSCOPE_HAS_CUDA)
  set_source_files_properties(core/cuda_source_test.cpp PROPERTIES
    COMPILE_DEFINITIONS NVCC="${CMAKE_CUDA_COMPILER}")
  add_executable(cuda-program programs/cuda_program.cu programs/graph_modes.cu programs/order_modes.cu)
  target_link_libraries(cuda-program PRIVATE CUDA::cudart_static ${CMAKE_DL_LIBS})
  add_executable(signals-program programs/signals_program.cpp)
  target_include_directories(signals-program SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
  target_link_libraries(signals-program PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
  configure_file(programs/frameworks.py . COPYONLY)
  # The test compiles it anew for each version. Here it is only kept sound.
  add_library(fake-cupti OBJECT cupti/fake_cupti.cpp)
  target_include_directories(fake-cupti SYSTEM PRIVATE ${CUPTI_INCLUDE_DIR} ${CUDAToolkit_INCLUDE_DIRS})
  target_compile_definitions(fake-cupti PRIVATE
    KERNEL=CUpti_ActivityKernel9 DEVICE=CUpti_ActivityDevice4 CONTEXT=CUpti_ActivityContext)
  add_test(NAME Cupti.Versions
    COMMAND ${SYSTEM_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/cupti/versions_test.py
            ${PROJECT_BINARY_DIR} ${CMAKE_CXX_COMPILER} ${CUDAToolkit_BIN_DIR}/../include)
  set_tests_properties(Cupti.Versions PROPERTIES SKIP_RETURN_CODE 77)
  add_google_test(cupti-tests
    SOURCES cupti/record_decoder_test.cpp
    LIBRARIES streamscope_tracer
    PROPERTIES ${no_gpu})
  add_google_test(gpu-tests
    SOURCES
      gpu/causes_test.cpp
      gpu/course_test.cpp
      gpu/failures_test.cpp
      gpu/kills_test.cpp
      gpu/language_test.cpp
      gpu/memory_test.cpp
      gpu/record_test.cpp
      gpu/timeline_test.cpp
      gpu/untraced_test.cpp
      gpu/warm_worker_test.cpp
    LIBRARIES streamscope_runner
    PROPERTIES ${needs_gpu})
endif()

if(STREAMSCOPE_GUI)
  add_google_test(timeline-tests SOURCES ui/timeline_model_test.cpp LIBRARIES streamscope_ui)

  find_package(Qt6 REQUIRED COMPONENTS Test)
  add_library(window_driver STATIC support/window_driver.cpp)
  target_link_libraries(window_driver PUBLIC test_support streamscope_ui Qt6::Test)

  function(add_qt_test name source)
    add_executable(${name} ${source})
    set_target_properties(${name} PROPERTIES AUTOMOC ON)
    target_link_libraries(${name} PRIVATE window_driver)
    add_test(NAME ${name} COMMAND ${name})
    set_tests_properties(${name} PROPERTIES ${ARGN})
  endfunction()

  add_qt_test(analysis-window-test ui/analysis_window_test.cpp ${no_gpu})
  foreach(name code composer course desktop drag journey opening program record remote search window)
    add_qt_test(${name}-test ui/${name}_test.cpp ${no_gpu})
  endforeach()
  add_qt_test(gpu-window-test gpu/window_test.cpp ${needs_gpu} SKIP_REGULAR_EXPRESSION "SKIP  ")
endif()
