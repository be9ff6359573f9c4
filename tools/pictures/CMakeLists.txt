set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tools)

add_executable(streamscope-pictures)
target_folders(streamscope-pictures .)
target_compile_options(streamscope-pictures PRIVATE -O0)
target_compile_definitions(streamscope-pictures PRIVATE SOURCE_FOLDER="${PROJECT_SOURCE_DIR}")
target_link_libraries(streamscope-pictures PRIVATE window_driver)
