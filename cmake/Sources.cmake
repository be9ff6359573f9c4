# Gives a target every source file in and under some folders.
#
# The files of one folder are compiled as one unit, because most of the compiler's time goes to
# headers that they share. So two files of one folder cannot define the same private name. The debug
# preset compiles each file by itself.
function(target_folders target)
  foreach(folder ${ARGN})
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}
      ${folder}/*.cpp ${folder}/*.cu)
    target_sources(${target} PRIVATE ${sources})
    foreach(source ${sources})
      cmake_path(GET source PARENT_PATH parent)
      string(REPLACE / _ group ${target}/${parent})
      set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
    endforeach()
  endforeach()
  set_target_properties(${target} PROPERTIES
    UNITY_BUILD ${STREAMSCOPE_UNITY} UNITY_BUILD_MODE GROUP)
endfunction()

# Compiles some headers of other projects once for a whole target, or shares another target's.
# The debug preset does not, and so it notices a file that lacks one of them.
function(target_common_headers target)
  if(STREAMSCOPE_UNITY AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    target_precompile_headers(${target} ${ARGN})
  endif()
endfunction()

set(standard_headers <algorithm> <array> <chrono> <cmath> <deque> <filesystem> <functional> <map>
  <memory> <numeric> <optional> <ranges> <set> <span> <stop_token> <string> <thread> <unordered_map>
  <variant> <vector> <fmt/core.h>)
