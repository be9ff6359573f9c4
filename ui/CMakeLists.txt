# The window and all its parts. It knows nothing of CUDA.

add_library(streamscope_ui STATIC
  analysis/comparison_panel.cpp
  analysis/data_table.cpp
  analysis/findings_panel.cpp
  analysis/operation_columns.cpp
  analysis/why_panel.cpp
  appearance.cpp
  banner.cpp
  composer/composer.cpp
  composer/document.cpp
  composer/entries_page.cpp
  composer/field_editor.cpp
  composer/field_form.cpp
  composer/list_page.cpp
  composer/scalar_editors.cpp
  composer/step_defaults.cpp
  composer/steps_page.cpp
  icons.cpp
  lessons/about_panel.cpp
  picture_file.cpp
  sweep/chart_picture.cpp
  theme.cpp
  timeline/describe.cpp
  timeline/draw_list.cpp
  timeline/lanes.cpp
  timeline/layout.cpp
  timeline/legend.cpp
  timeline/paint_frame.cpp
  timeline/paint_overlay.cpp
  timeline/paint_work.cpp
  timeline/picture.cpp
  timeline/slice_row.cpp
  timeline/timeline_model.cpp
  timeline/timeline_plot.cpp
  timeline/timeline_view.cpp
  window/analysis_panels.cpp
  window/background_job.cpp
  window/compare_commands.cpp
  window/file_commands.cpp
  window/fix_search.cpp
  window/main_window.cpp
  window/run_bar.cpp
  window/status_bar.cpp
  window/workspace.cpp
)
set_target_properties(streamscope_ui PROPERTIES AUTOMOC ON)
target_link_libraries(streamscope_ui
  PUBLIC streamscope_core Qt6::Widgets
  PRIVATE Qt6::Svg QCustomPlotQt6::QCustomPlotQt6)

file(GLOB icons CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/resources/icons/*.svg)
qt_add_resources(streamscope_ui icons PREFIX / BASE ${PROJECT_SOURCE_DIR}/resources FILES ${icons})
