# Everything that needs neither Qt nor CUDA.

set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)
add_custom_command(
  OUTPUT ${generated}/messages_generated.h
  COMMAND ${FLATC_PROGRAM} --cpp --scoped-enums -o ${generated}
          ${CMAKE_CURRENT_SOURCE_DIR}/formats/messages.fbs
  DEPENDS formats/messages.fbs)

add_library(streamscope_core STATIC
  ${generated}/messages_generated.h
  activity/absurd_times.cpp
  activity/assemble.cpp
  activity/captures.cpp
  activity/graph_records.cpp
  activity/graph_work.cpp
  activity/infer_links.cpp
  activity/op_order.cpp
  activity/program_trace.cpp
  activity/tidy_records.cpp
  activity/unfinished.cpp
  analysis/analysis.cpp
  analysis/call_roles.cpp
  analysis/comparison.cpp
  analysis/contention.cpp
  analysis/critical_path.cpp
  analysis/dependencies.cpp
  analysis/dependencies_of_calls.cpp
  analysis/dependencies_of_graphs.cpp
  analysis/dependencies_of_streams.cpp
  analysis/early_starts.cpp
  analysis/engines.cpp
  analysis/expectations.cpp
  analysis/findings.cpp
  analysis/host_blocks.cpp
  analysis/host_detectors.cpp
  analysis/kept_waits.cpp
  analysis/kernel_totals.cpp
  analysis/link_speed.cpp
  analysis/mark_times.cpp
  analysis/occupancy.cpp
  analysis/order_detectors.cpp
  analysis/page_faults.cpp
  analysis/program_delays.cpp
  analysis/queue_heads.cpp
  analysis/range_statistics.cpp
  analysis/rule_waits.cpp
  analysis/sentences.cpp
  analysis/sm_load.cpp
  analysis/snapshot.cpp
  analysis/summary.cpp
  analysis/timers.cpp
  analysis/transfer_detectors.cpp
  analysis/unlinked_waits.cpp
  analysis/waits.cpp
  analysis/what_if.cpp
  base/encoding.cpp
  base/files.cpp
  base/installation.cpp
  base/packed_list.cpp
  base/plain_text.cpp
  base/scratch.cpp
  base/text.cpp
  base/units.cpp
  check/access_log.cpp
  check/check.cpp
  check/clock.cpp
  check/event_book.cpp
  check/lanes.cpp
  check/memory_watch.cpp
  check/overlap.cpp
  check/problem_list.cpp
  check/walk.cpp
  check/walker.cpp
  codegen/cuda_source.cpp
  codegen/identifiers.cpp
  codegen/kernel_functions.cpp
  codegen/listing.cpp
  codegen/roll_up.cpp
  codegen/set_up.cpp
  codegen/statements.cpp
  fix/fix.cpp
  fix/remedy.cpp
  fix/reorder.cpp
  formats/chrome_json_reader.cpp
  formats/chrome_json_writer.cpp
  formats/csv.cpp
  formats/export.cpp
  formats/foreign_formats.cpp
  formats/frames.cpp
  formats/migrations.cpp
  formats/open_trace.cpp
  formats/range_choice.cpp
  formats/slice_rows.cpp
  formats/sstrace.cpp
  formats/trace_copies.cpp
  formats/trace_kinds.cpp
  formats/wire.cpp
  import/database.cpp
  import/input_stream.cpp
  import/json_events.cpp
  import/json_repair.cpp
  import/kineto.cpp
  import/kineto_events.cpp
  import/nsight.cpp
  lessons/lessons.cpp
  profile/calibration.cpp
  profile/calibration_scenario.cpp
  profile/profile_fields.cpp
  profile/profile_file.cpp
  record/command_name.cpp
  record/group_witness.cpp
  record/spool.cpp
  record/spool_folder.cpp
  record/watched_program.cpp
  remote/bundle.cpp
  remote/descendants.cpp
  remote/link.cpp
  remote/remote_program.cpp
  remote/serve.cpp
  remote/ssh.cpp
  replica/fidelity.cpp
  replica/graph_steps.cpp
  replica/host_schedule.cpp
  replica/machine.cpp
  replica/replica.cpp
  replica/replicator.cpp
  replica/stand_ins.cpp
  replica/work_steps.cpp
  run/backend.cpp
  run/calibrate.cpp
  run/child_process.cpp
  run/protocol.cpp
  run/running_program.cpp
  run/warm_worker.cpp
  run/worker_client.cpp
  scenario/arithmetic.cpp
  scenario/comments.cpp
  scenario/edit.cpp
  scenario/expand.cpp
  scenario/expression.cpp
  scenario/field_reader.cpp
  scenario/graph_capture.cpp
  scenario/json_schema.cpp
  scenario/link.cpp
  scenario/node.cpp
  scenario/parameters.cpp
  scenario/parse.cpp
  scenario/print.cpp
  scenario/program.cpp
  scenario/rename.cpp
  scenario/resolve_memory.cpp
  scenario/resolve_step.cpp
  scenario/scalars.cpp
  scenario/scenario_error.cpp
  scenario/schema.cpp
  scenario/scope.cpp
  scenario/sharing.cpp
  scenario/step_forms.cpp
  scenario/symbols.cpp
  scenario/value.cpp
  scenario/variants.cpp
  scenario/yaml_comments.cpp
  scenario/yaml_reader.cpp
  scenario/yaml_slips.cpp
  scenario/yaml_writer.cpp
  semantics/api_names.cpp
  semantics/host_waits.cpp
  semantics/kernel_shape.cpp
  semantics/stream_order.cpp
  sim/agenda.cpp
  sim/block_scheduler.cpp
  sim/driver.cpp
  sim/driver_graphs.cpp
  sim/driver_host_copies.cpp
  sim/gpu.cpp
  sim/hang_search.cpp
  sim/hold_log.cpp
  sim/host.cpp
  sim/memory_system.cpp
  sim/multiprocessors.cpp
  sim/placement_order.cpp
  sim/recorder.cpp
  sim/shared_rate.cpp
  sim/simulate.cpp
  sim/streams.cpp
  sweep/chart.cpp
  sweep/figures.cpp
  sweep/sweep.cpp
  trace/distinct_names.cpp
  trace/excerpt.cpp
  trace/labels.cpp
  trace/merge.cpp
  trace/names.cpp
  trace/packed_column.cpp
  trace/scenario_info.cpp
  trace/string_pool.cpp
  trace/trace.cpp
  trace/validate.cpp
)
target_include_directories(streamscope_core PUBLIC ${PROJECT_SOURCE_DIR})
target_include_directories(streamscope_core SYSTEM PRIVATE ${generated})
# Position-independent code is otherwise never inlined, even within one file.
target_compile_options(streamscope_core PRIVATE -fno-semantic-interposition)
if(STREAMSCOPE_SANITIZE)
  target_compile_options(streamscope_core PRIVATE -fsanitize=fuzzer-no-link)
endif()
target_link_libraries(streamscope_core
  PUBLIC fmt::fmt Threads::Threads
  PRIVATE PkgConfig::YamlCpp PkgConfig::Zstd nlohmann_json::nlohmann_json simdjson::simdjson
          SQLite::SQLite3 ZLIB::ZLIB)
set_source_files_properties(base/installation.cpp PROPERTIES
  COMPILE_DEFINITIONS STREAMSCOPE_VERSION="${PROJECT_VERSION}")

# The parts of exported programs that never vary, as string constants named after their files.
set(snippets "#pragma once\nnamespace streamscope::snippets {\n")
foreach(name Callback Check Clock Evict Flags Hold Pace Pageable Persist Prefetch Regions Rows Stopwatch Waves Worker)
  string(TOLOWER codegen/snippets/${name}.cuh file)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
  file(READ ${file} text)
  string(REPLACE "#pragma once\n" "" text "${text}")
  string(APPEND snippets "inline constexpr const char* k${name} = R\"cuda(${text})cuda\";\n")
endforeach()
file(CONFIGURE OUTPUT ${generated}/snippets_generated.h CONTENT "@snippets@}\n" @ONLY)
