# The three programs: the command line, the GPU worker and the desktop program.

add_executable(streamscope)
target_folders(streamscope cli)
target_link_libraries(streamscope PRIVATE streamscope_session CLI11::CLI11)
install(TARGETS streamscope)

if(STREAMSCOPE_HAS_CUDA)
  add_executable(streamscope-worker worker_main.cpp)
  target_link_libraries(streamscope-worker PRIVATE streamscope_runner)
  set_target_properties(streamscope-worker PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
  install(TARGETS streamscope-worker)
endif()

if(STREAMSCOPE_GUI)
  add_executable(streamscope-gui gui_main.cpp)
  target_link_libraries(streamscope-gui PRIVATE streamscope_ui)
  install(TARGETS streamscope-gui)
endif()

# What a user needs, without the tests and benchmarks.
get_directory_property(programs BUILDSYSTEM_TARGETS)
add_custom_target(programs DEPENDS ${programs})
if(STREAMSCOPE_HAS_CUDA)
  add_dependencies(streamscope streamscope-recorder)
endif()
if(STREAMSCOPE_HAS_WATCHER)
  add_dependencies(streamscope streamscope-watcher)
endif()
