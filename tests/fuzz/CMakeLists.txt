# Every build compiles the fuzzers, so that they are kept up. One with sanitizers links them too.

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/fuzz)

add_executable(fuzz-seeds seeds.cpp)
target_link_libraries(fuzz-seeds PRIVATE test_support)

add_library(fuzz_exercise OBJECT exercise.cpp)
target_link_libraries(fuzz_exercise PUBLIC test_support)

foreach(name expression import scenario sstrace)
  add_library(fuzz_${name} OBJECT ${name}.cpp)
  target_link_libraries(fuzz_${name} PUBLIC fuzz_exercise)
  if(STREAMSCOPE_SANITIZE)
    add_executable(fuzz-${name})
    target_link_libraries(fuzz-${name} PRIVATE fuzz_${name} fuzz_exercise)
    target_link_options(fuzz-${name} PRIVATE -fsanitize=fuzzer)
  endif()
endforeach()

if(STREAMSCOPE_SANITIZE)
  # The seeds, and each input that has ever been a finding.
  foreach(name expression json scenario sqlite sstrace)
    add_test(NAME Fuzzed.${name} COMMAND ${PROJECT_SOURCE_DIR}/tools/fuzz.sh ${PROJECT_BINARY_DIR} ${name} 0)
  endforeach()
endif()
