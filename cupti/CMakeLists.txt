# The tracer, which can trace any CUDA code; the runner, which makes a scenario's calls; and the
# recorder and the watcher, which are loaded into users' programs.

add_library(streamscope_tracer STATIC)
target_folders(streamscope_tracer tracer)
target_include_directories(streamscope_tracer SYSTEM
  PUBLIC ${CUPTI_INCLUDE_DIR} ${CUDAToolkit_INCLUDE_DIRS})
target_link_libraries(streamscope_tracer PUBLIC streamscope_trace ${CUPTI_LIBRARY})

add_library(streamscope_runner STATIC)
target_folders(streamscope_runner runner)
# The shared runtime, so that no program of ours holds a copy of NVIDIA's library.
target_link_libraries(streamscope_runner PUBLIC streamscope_tracer streamscope_session CUDA::cudart)
# So that registers never limit how many blocks fit on an SM: only what a scenario says does.
set_source_files_properties(runner/kernels.cu PROPERTIES COMPILE_OPTIONS --maxrregcount=32)

# What the recorder and the watcher share: stacks, and the writing of spools.
add_library(streamscope_guest STATIC)
target_folders(streamscope_guest guest)
target_include_directories(streamscope_guest SYSTEM PRIVATE ${UTF8CPP_INCLUDE_DIR})
target_link_libraries(streamscope_guest PUBLIC streamscope_trace ${CMAKE_DL_LIBS})

# Such a library must suit whatever a program has loaded, so it needs only the C library, and shows
# only its entry points. Its own calls are bound at once, before it redirects the program's.
function(add_injected_library folder)
  set(target streamscope-${folder})
  add_library(${target} MODULE)
  target_folders(${target} ${folder})
  target_link_libraries(${target} PRIVATE streamscope_guest)
  target_link_options(${target} PRIVATE -static-libstdc++ -static-libgcc
    LINKER:--no-undefined,-z,nodelete,-z,now
    LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/${folder}/exports.map)
  set_target_properties(${target} PROPERTIES
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/streamscope SKIP_BUILD_RPATH ON)
  install(TARGETS ${target} DESTINATION lib/streamscope)
endfunction()

add_injected_library(recorder)
cmake_path(GET CUPTI_LIBRARY PARENT_PATH cupti_folder)
target_compile_definitions(streamscope-recorder PRIVATE
  CUPTI_FOLDER="${cupti_folder}" CUPTI_NAME="libcupti.so.${CUDAToolkit_VERSION_MAJOR}")
target_link_libraries(streamscope-recorder PRIVATE streamscope_tracer)

if(NOT STREAMSCOPE_HAS_WATCHER)
  return()
endif()

add_injected_library(watcher)
target_include_directories(streamscope-watcher SYSTEM PRIVATE
  ${CUPTI_INCLUDE_DIR} ${CUDAToolkit_INCLUDE_DIRS} ${SANITIZER_INCLUDE_DIR})

# The watcher holds its code for the GPU, and loads it itself.
foreach(architecture ${CMAKE_CUDA_ARCHITECTURES})
  string(REGEX MATCH "^[0-9]+" number ${architecture})
  if(number)
    list(APPEND machine_codes -gencode=arch=compute_${number},code=sm_${number})
  else()
    list(APPEND machine_codes -arch=${architecture})
  endif()
endforeach()
set(patches_options --compile-as-tools-patch --keep-device-functions)
foreach(name patches kernels)
  add_custom_command(OUTPUT ${name}.fatbin
    COMMAND ${CMAKE_CUDA_COMPILER} --fatbin -std=c++20 ${machine_codes} ${${name}_options}
            -I${PROJECT_SOURCE_DIR} -isystem ${SANITIZER_INCLUDE_DIR}
            ${CMAKE_CURRENT_SOURCE_DIR}/patches/${name}.cu -o ${name}.fatbin
    DEPENDS patches/${name}.cu patches/protocol.h)
endforeach()
# No cache of compiled files sees what `.incbin` reads, so this file is assembled by itself.
add_custom_command(OUTPUT images.o
  COMMAND ${CMAKE_CXX_COMPILER} -c ${CMAKE_CURRENT_SOURCE_DIR}/patches/images.s -o images.o
  DEPENDS patches/images.s patches.fatbin kernels.fatbin)
target_sources(streamscope-watcher PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/images.o)
