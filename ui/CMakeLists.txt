# The window and all its parts. It knows nothing of CUDA.

add_library(streamscope_ui STATIC
  analysis/comparison_panel.cpp
  analysis/data_table.cpp
  analysis/findings_panel.cpp
  analysis/operation_columns.cpp
  analysis/why_panel.cpp
  appearance.cpp
  banner.cpp
  code/code_view.cpp
  code/cuda_panel.cpp
  code/highlighter.cpp
  code/yaml_panel.cpp
  composer/composer.cpp
  composer/entries_page.cpp
  composer/expectation_editor.cpp
  composer/field_editor.cpp
  composer/field_form.cpp
  composer/list_page.cpp
  composer/parameter_sliders.cpp
  composer/scalar_editors.cpp
  composer/step_defaults.cpp
  composer/step_drag.cpp
  composer/step_list.cpp
  composer/step_look.cpp
  composer/step_palette.cpp
  composer/steps_page.cpp
  composer/timeline_drops.cpp
  icons.cpp
  lessons/lesson_panel.cpp
  lessons/plan.cpp
  lessons/quiz.cpp
  lessons/welcome_view.cpp
  picture_file.cpp
  record/program_log.cpp
  record/record_dialog.cpp
  runs/history_panel.cpp
  runs/playback_panel.cpp
  runs/run_tile.cpp
  runs/snapshot_board.cpp
  runs/tile_row.cpp
  runs/variants_panel.cpp
  style.cpp
  sweep/chart_plot.cpp
  sweep/sweep_panel.cpp
  theme.cpp
  timeline/describe.cpp
  timeline/draw_list.cpp
  timeline/lane_waits.cpp
  timeline/lanes.cpp
  timeline/layout.cpp
  timeline/legend.cpp
  timeline/lookup.cpp
  timeline/matches.cpp
  timeline/miniature.cpp
  timeline/paint_frame.cpp
  timeline/paint_overlay.cpp
  timeline/paint_work.cpp
  timeline/picture.cpp
  timeline/search_bar.cpp
  timeline/slice_row.cpp
  timeline/timeline_input.cpp
  timeline/timeline_model.cpp
  timeline/timeline_plot.cpp
  timeline/timeline_view.cpp
  widgets.cpp
  window/analysis_panels.cpp
  window/compare_commands.cpp
  window/export_commands.cpp
  window/file_commands.cpp
  window/help.cpp
  window/main_window.cpp
  window/run_bar.cpp
  window/status_bar.cpp
  window/timeline_link.cpp
  window/workbench.cpp
  workspace/background_job.cpp
  workspace/document.cpp
  workspace/fix_search.cpp
  workspace/latest_job.cpp
  workspace/recovery.cpp
  workspace/replica_request.cpp
  workspace/runner.cpp
  workspace/shown_run.cpp
  workspace/workspace.cpp
)
set_target_properties(streamscope_ui PROPERTIES AUTOMOC ON)
target_link_libraries(streamscope_ui
  PUBLIC streamscope_core Qt6::Widgets
  PRIVATE Qt6::Svg QCustomPlotQt6::QCustomPlotQt6)

file(GLOB icons CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/resources/icons/*.svg)
qt_add_resources(streamscope_ui icons PREFIX / BASE ${PROJECT_SOURCE_DIR}/resources FILES ${icons})
