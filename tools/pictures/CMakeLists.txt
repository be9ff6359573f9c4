set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tools)

add_executable(streamscope-pictures gallery.cpp main.cpp small_png.cpp)
target_link_libraries(streamscope-pictures PRIVATE window_driver)
