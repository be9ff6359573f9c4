# Finds the libraries. Everything but CUDA comes from the distribution: see tools/setup.sh.

find_package(Threads REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(CLI11 REQUIRED)
find_package(FlatBuffers REQUIRED)
find_package(simdjson REQUIRED)
find_package(SQLite3 REQUIRED)
find_package(ZLIB REQUIRED)
find_path(UTF8CPP_INCLUDE_DIR utf8cpp/utf8.h REQUIRED)
find_program(FLATC_PROGRAM flatc REQUIRED)
find_program(ESBUILD_PROGRAM esbuild REQUIRED)

# Their CMake packages name their targets differently from one distribution to the next.
find_package(PkgConfig REQUIRED)
pkg_check_modules(Dw REQUIRED IMPORTED_TARGET libdw)
pkg_check_modules(Md4c REQUIRED IMPORTED_TARGET md4c md4c-html)
pkg_check_modules(YamlCpp REQUIRED IMPORTED_TARGET yaml-cpp)
pkg_check_modules(Zstd REQUIRED IMPORTED_TARGET libzstd)

if(STREAMSCOPE_GUI)
  find_package(Qt6 6.4 REQUIRED COMPONENTS Widgets Svg PrintSupport)
  find_package(QCustomPlotQt6 REQUIRED)
  find_package(GIF 5.1 REQUIRED)
endif()

set(STREAMSCOPE_HAS_CUDA OFF)
if(STREAMSCOPE_CUDA)
  find_package(CUDAToolkit 12 QUIET)
  if(CUDAToolkit_FOUND)
    set(cupti_hints ${CUDAToolkit_LIBRARY_ROOT}/extras/CUPTI ${CUDAToolkit_BIN_DIR}/../extras/CUPTI)
    find_path(CUPTI_INCLUDE_DIR cupti.h
      HINTS ${CUDAToolkit_INCLUDE_DIRS} ${cupti_hints} PATH_SUFFIXES include)
    find_library(CUPTI_LIBRARY cupti
      HINTS ${CUDAToolkit_LIBRARY_DIR} ${cupti_hints} PATH_SUFFIXES lib64)
  endif()
  if(NOT CUDAToolkit_FOUND)
    set(missing "the CUDA Toolkit (12 or 13); put its nvcc on PATH or set CUDAToolkit_ROOT")
  elseif(NOT CUPTI_INCLUDE_DIR OR NOT CUPTI_LIBRARY)
    set(missing "CUPTI, which NVIDIA packages as cuda-cupti-dev")
  else()
    set(STREAMSCOPE_HAS_CUDA ON)
  endif()
  if(NOT STREAMSCOPE_HAS_CUDA)
    message(NOTICE "Building without the GPU worker. Missing: ${missing}.\n"
      "The window, the simulator and the exports work without it.")
  endif()
endif()

if(STREAMSCOPE_HAS_CUDA)
  # Machine code for the common GPUs, and PTX for the oldest, which the driver compiles for any other.
  if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES)
    if(CUDAToolkit_VERSION VERSION_LESS 13)
      set(CMAKE_CUDA_ARCHITECTURES 60 70-real 75-real)
    else()
      set(CMAKE_CUDA_ARCHITECTURES 75)
    endif()
    list(APPEND CMAKE_CUDA_ARCHITECTURES 80-real 86-real 89-real 90-real)
    if(CUDAToolkit_VERSION VERSION_GREATER_EQUAL 12.8)
      list(APPEND CMAKE_CUDA_ARCHITECTURES 100-real 120-real)
    endif()
    set(CMAKE_CUDA_ARCHITECTURES ${CMAKE_CUDA_ARCHITECTURES} CACHE STRING "GPUs to compile for")
  endif()
  if(NOT CMAKE_CUDA_COMPILER)
    set(CMAKE_CUDA_COMPILER ${CUDAToolkit_NVCC_EXECUTABLE})
  endif()
  set(CMAKE_CUDA_STANDARD 17)
  set(CMAKE_CUDA_RUNTIME_LIBRARY None) # Each target names the one that it wants.
  enable_language(CUDA)

  # Only its headers. tools/setup.sh fetches them for a toolkit that has none.
  find_path(SANITIZER_INCLUDE_DIR sanitizer_patching.h
    HINTS ${CUDAToolkit_BIN_DIR}/../compute-sanitizer ${CUDAToolkit_INCLUDE_DIRS}
          ${PROJECT_SOURCE_DIR}/build/sanitizer-api/nvidia/cu13
    PATH_SUFFIXES include)
  if(SANITIZER_INCLUDE_DIR AND CUDAToolkit_VERSION VERSION_GREATER_EQUAL 13)
    set(STREAMSCOPE_HAS_WATCHER ON)
  else()
    message(NOTICE "Building without 'check -- PROGRAM', which needs CUDA 13 and its Sanitizer API.")
  endif()
endif()
