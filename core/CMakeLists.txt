# Everything that needs neither Qt nor CUDA, in layers. A layer may use those with a lower number;
# tools/layers.py checks that. docs/architecture.md says what each is for.

function(add_layer folder)
  cmake_parse_arguments(ARG "" "" "ABOVE;LIBRARIES" ${ARGN})
  string(REGEX REPLACE "^[0-9]_" "" name ${folder})
  set(target streamscope_${name})
  add_library(${target} STATIC)
  target_folders(${target} ${folder})
  list(TRANSFORM ARG_ABOVE PREPEND streamscope_)
  target_link_libraries(${target} PUBLIC ${ARG_ABOVE} PRIVATE ${ARG_LIBRARIES})
  target_include_directories(${target} SYSTEM PRIVATE ${generated})
  if(ARG_ABOVE)
    target_common_headers(${target} REUSE_FROM streamscope_base)
  else()
    target_common_headers(${target} PRIVATE ${standard_headers})
  endif()
  # Position-independent code is otherwise never inlined, even within one file.
  target_compile_options(${target} PRIVATE -fno-semantic-interposition)
  # GCC limits how much inlining can enlarge a unit, and a whole folder reaches the usual limit.
  target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:--param=inline-unit-growth=200>)
  if(STREAMSCOPE_FUZZ)
    target_compile_options(${target} PRIVATE -fsanitize=fuzzer-no-link)
  endif()
endfunction()

set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)

add_layer(1_base LIBRARIES PkgConfig::Zstd ZLIB::ZLIB)
add_layer(2_rules ABOVE base)
add_layer(3_trace ABOVE rules)
add_layer(4_analysis ABOVE trace)
add_layer(4_ingest ABOVE trace LIBRARIES PkgConfig::Dw PkgConfig::Zstd simdjson::simdjson SQLite::SQLite3)
add_layer(4_scenario ABOVE trace LIBRARIES PkgConfig::YamlCpp)
add_layer(5_timeline ABOVE analysis scenario)
add_layer(6_experiment ABOVE ingest timeline LIBRARIES PkgConfig::Md4c SQLite::SQLite3)
add_layer(7_session ABOVE experiment LIBRARIES ZLIB::ZLIB)

target_include_directories(streamscope_base PUBLIC ${PROJECT_SOURCE_DIR})
target_include_directories(streamscope_base SYSTEM PRIVATE ${UTF8CPP_INCLUDE_DIR})
target_link_libraries(streamscope_base PUBLIC fmt::fmt nlohmann_json::nlohmann_json Threads::Threads)
set_source_files_properties(1_base/installation.cpp PROPERTIES
  COMPILE_DEFINITIONS STREAMSCOPE_VERSION="${PROJECT_VERSION}")

add_custom_command(
  OUTPUT ${generated}/messages_generated.h
  COMMAND ${FLATC_PROGRAM} --cpp --scoped-enums -o ${generated}
          ${CMAKE_CURRENT_SOURCE_DIR}/3_trace/files/messages.fbs
  DEPENDS 3_trace/files/messages.fbs)
target_sources(streamscope_trace PRIVATE ${generated}/messages_generated.h)

# The parts of exported programs that never vary, as string constants named after their files.
set(snippets "#pragma once\nnamespace streamscope::snippets {\n")
foreach(name Batch Callback Check Clock Dependent Driver Evict Flags Green Hold Launch Pace Pageable Persist Poll
             Prefetch Regions Relay Rows Stopwatch Values Waves Worker)
  string(TOLOWER 4_scenario/codegen/snippets/${name}.cuh file)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
  file(READ ${file} text)
  string(REPLACE "#pragma once\n" "" text "${text}")
  string(APPEND snippets "inline constexpr const char* k${name} = R\"cuda(${text})cuda\";\n")
endforeach()
file(CONFIGURE OUTPUT ${generated}/snippets_generated.h CONTENT "@snippets@}\n" @ONLY)
