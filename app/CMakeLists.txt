# The three programs: the command line, the GPU worker and the desktop program.

add_executable(streamscope
  cli/check_command.cpp
  cli/compare_command.cpp
  cli/completions.cpp
  cli/deploy_command.cpp
  cli/doctor_command.cpp
  cli/explain_command.cpp
  cli/export_command.cpp
  cli/interruption.cpp
  cli/json_report.cpp
  cli/lessons_command.cpp
  cli/main.cpp
  cli/manual_page.cpp
  cli/output_guard.cpp
  cli/painter.cpp
  cli/profile_commands.cpp
  cli/progress_line.cpp
  cli/record_command.cpp
  cli/recording_output.cpp
  cli/remote_record_command.cpp
  cli/run_command.cpp
  cli/scenario_input.cpp
  cli/sweep_command.cpp
  cli/terminal.cpp
  cli/text_analysis.cpp
  cli/text_comparison.cpp
  cli/text_report.cpp
  cli/text_timeline.cpp
  cli/window_command.cpp)
target_link_libraries(streamscope
  PRIVATE streamscope_core CLI11::CLI11 nlohmann_json::nlohmann_json)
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
