#include "ui/timeline/picture.h"

#include "ui/picture_file.h"
#include "ui/qt_text.h"
#include "ui/timeline/timeline_plot.h"

namespace streamscope {

void exportPicture(std::shared_ptr<const TimelineModel> model, const PictureOptions& options,
                   const std::filesystem::path& path) {
  const QSize size(options.width, Layout::naturalHeight(*model, options.view, options.width));
  const QString title = oneLine(heading(model->trace()) + ", " + provenance(model->trace()));
  Scene scene{.model = std::move(model), .theme = options.theme, .measured = options.measured};
  scene.setOptions(options.view);
  scene.viewport = scene.overview();
  if (options.range) {
    scene.viewport.show(*options.range, 0);
  }
  scene.arrange(size, 0);
  TimelinePlot plot(scene, nullptr);
  writePicture(path, size, title, [&](QPaintDevice& device) { plot.drawOn(device); });
}

}  // namespace streamscope
