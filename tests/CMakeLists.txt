# The folders mirror the source's. Those in gpu/ need a GPU, and say why they skip without one.

find_package(GTest REQUIRED)
include(GoogleTest)

# Beside bin/, so that tests find the programs and the lessons as the programs themselves do.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)

add_executable(fake-worker programs/fake_worker.cpp)
target_link_libraries(fake-worker PRIVATE streamscope_session)

add_library(test_support STATIC)
target_folders(test_support support)
target_link_libraries(test_support PUBLIC streamscope_session PRIVATE PkgConfig::Zstd SQLite::SQLite3 ZLIB::ZLIB)
add_dependencies(test_support fake-worker)
target_compile_definitions(test_support PRIVATE
  TEST_DATA="${CMAKE_CURRENT_SOURCE_DIR}/data" FAKE_WORKER="$<TARGET_FILE:fake-worker>")

if(STREAMSCOPE_GUI)
  find_package(Qt6 REQUIRED COMPONENTS Test)
  add_library(window_driver STATIC window_driver/window_driver.cpp)
  target_link_libraries(window_driver PUBLIC test_support streamscope_ui Qt6::Test)
endif()

# Optimising the frameworks' macros takes far longer than running them. The libraries above stay
# optimised: the benchmarks link them, and the linker keeps the first copy of each inline function.
add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-O0>)

function(add_google_test name)
  cmake_parse_arguments(ARG "" "" "FOLDERS;SOURCES;LIBRARIES;PROPERTIES" ${ARGN})
  add_executable(${name} ${ARG_SOURCES})
  target_folders(${name} ${ARG_FOLDERS})
  target_link_libraries(${name} PRIVATE test_support GTest::gmock_main ${ARG_LIBRARIES})
  gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES PROPERTIES ${ARG_PROPERTIES})
endfunction()

# What tests do without a GPU must not change on a machine that has one.
set(no_gpu ENVIRONMENT CUDA_VISIBLE_DEVICES=)
set(needs_gpu LABELS gpu RUN_SERIAL TRUE)

add_google_test(core-tests
  FOLDERS app core
  LIBRARIES streamscope_accuracy nlohmann_json::nlohmann_json SQLite::SQLite3
  PROPERTIES ${no_gpu})

# The same cases every time. Run by hand, it takes a new seed, or what $RC_PARAMS says.
find_package(rapidcheck REQUIRED)
set(cases 5000)
if(STREAMSCOPE_SANITIZE)
  set(cases 500) # Each takes ten times as long.
endif()
add_google_test(property-tests
  FOLDERS property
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
  foreach(name source wheel)
    add_test(NAME Python.${name} COMMAND ${SYSTEM_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/python/${name}_test.py ${PROJECT_BINARY_DIR})
    set_tests_properties(Python.${name} PROPERTIES TIMEOUT 1200 COST 100) # They compile what ccache lacks.
  endforeach()
  foreach(name timeline site)
    add_test(NAME Web.${name} COMMAND ${SYSTEM_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/web/${name}_test.py)
    set_tests_properties(Web.${name} PROPERTIES
      ENVIRONMENT STREAMSCOPE=$<TARGET_FILE:streamscope> SKIP_RETURN_CODE 77)
  endforeach()
  add_test(NAME Tools.Layers COMMAND ${SYSTEM_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/tools/layers_test.py)
endif()

if(STREAMSCOPE_HAS_CUDA)
  target_compile_definitions(core-tests PRIVATE NVCC="${CMAKE_CUDA_COMPILER}")
  add_executable(cuda-program programs/cuda_program.cu programs/graph_modes.cu programs/order_modes.cu)
  target_compile_options(cuda-program PRIVATE -g) # For the lines of its stacks.
  target_link_libraries(cuda-program PRIVATE CUDA::cudart_static ${CMAKE_DL_LIBS})
  add_executable(signals-program programs/signals_program.cpp)
  target_include_directories(signals-program SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
  target_link_libraries(signals-program PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
  configure_file(programs/frameworks.py . COPYONLY)
  # The test of versions compiles it anew for each.
  add_library(fake-cupti SHARED cupti/fake_cupti.cpp)
  set_target_properties(fake-cupti PROPERTIES
    OUTPUT_NAME cupti SOVERSION ${CUDAToolkit_VERSION_MAJOR} LIBRARY_OUTPUT_DIRECTORY fake)
  target_include_directories(fake-cupti SYSTEM PRIVATE ${CUPTI_INCLUDE_DIR} ${CUDAToolkit_INCLUDE_DIRS})
  target_include_directories(fake-cupti PRIVATE cupti)
  target_compile_definitions(fake-cupti PRIVATE
    KERNEL=CUpti_ActivityKernel9 DEVICE=CUpti_ActivityDevice4 CONTEXT=CUpti_ActivityContext)
  add_test(NAME Cupti.Versions
    COMMAND ${SYSTEM_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/cupti/versions_test.py
            ${PROJECT_BINARY_DIR} ${CMAKE_CXX_COMPILER} ${CUDAToolkit_BIN_DIR}/../include)
  set_tests_properties(Cupti.Versions PROPERTIES SKIP_RETURN_CODE 77)
  add_test(NAME Cupti.Stacks
    COMMAND ${SYSTEM_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/cupti/stacks_test.py
            $<TARGET_FILE:streamscope> $<TARGET_FILE:fake-cupti> ${CMAKE_CXX_COMPILER})
  set_tests_properties(Cupti.Stacks PROPERTIES RUN_SERIAL TRUE) # Its sampler needs a free core.
  add_test(NAME Cupti.Launchers
    COMMAND ${SYSTEM_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/cupti/launchers_test.py
            $<TARGET_FILE:streamscope> $<TARGET_FILE:fake-cupti>)
  set_tests_properties(Cupti.Launchers PROPERTIES SKIP_RETURN_CODE 77)
  # The test of stacks compiles it in several ways. Here it is only kept sound.
  add_library(stacks-program OBJECT cupti/stacks_program.cpp)
  target_include_directories(stacks-program PRIVATE cupti)
  add_google_test(cupti-tests
    SOURCES cupti/record_decoder_test.cpp
    LIBRARIES streamscope_tracer
    PROPERTIES ${no_gpu})
  add_google_test(gpu-tests
    FOLDERS gpu
    LIBRARIES streamscope_runner
    PROPERTIES ${needs_gpu})
endif()

if(STREAMSCOPE_HAS_WATCHER)
  add_executable(cuda-races races/cuda_races.cu races/graph_races.cu)
  target_compile_options(cuda-races PRIVATE -g)
  target_link_libraries(cuda-races PRIVATE CUDA::cudart_static Threads::Threads ${CMAKE_DL_LIBS})
  add_test(NAME Races.Verdicts
    COMMAND python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/races/verdicts.py $<TARGET_FILE:streamscope> $<TARGET_FILE:cuda-races>)
  add_test(NAME Races.Lessons COMMAND python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/races/lessons.py $<TARGET_FILE:streamscope>)
  set_tests_properties(Races.Verdicts Races.Lessons PROPERTIES ${needs_gpu} SKIP_RETURN_CODE 77 TIMEOUT 900)
endif()

if(STREAMSCOPE_GUI)
  add_executable(window-tests)
  target_folders(window-tests ui)
  set_target_properties(window-tests PROPERTIES AUTOMOC ON)
  # GCC takes the files of a unit for headers, and then objects to lambdas that use private types.
  target_compile_options(window-tests PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
  target_link_libraries(window-tests PRIVATE window_driver)
  file(GLOB files CONFIGURE_DEPENDS ui/*_test.cpp)
  foreach(file ${files})
    cmake_path(GET file STEM name)
    add_test(NAME Window.${name} COMMAND window-tests ${name})
    if(name MATCHES ^gpu_)
      set_tests_properties(Window.${name} PROPERTIES ${needs_gpu} SKIP_REGULAR_EXPRESSION "SKIP  ")
    else()
      set_tests_properties(Window.${name} PROPERTIES ${no_gpu})
    endif()
  endforeach()
endif()
