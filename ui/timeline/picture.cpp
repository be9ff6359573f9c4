#include "ui/timeline/picture.h"

#include "ui/picture_file.h"
#include "ui/qt_text.h"
#include "ui/timeline/timeline_plot.h"

namespace streamscope {
namespace {

Scene sceneOf(std::shared_ptr<const TimelineModel> model, const PictureOptions& options) {
  ViewOptions view = options.view;
  view.legend = true;
  const QSize size(options.width,
                   Layout::naturalHeight(*model, view, options.choice, options.width));
  Scene scene{.model = std::move(model),
              .theme = options.theme,
              .choice = options.choice,
              .measured = options.measured};
  scene.setOptions(view);
  scene.viewport = scene.overview();
  if (options.range) {
    scene.viewport.show(*options.range, 0);
  }
  scene.arrange(size, 0);
  return scene;
}

}  // namespace

void exportPicture(std::shared_ptr<const TimelineModel> model, const PictureOptions& options,
                   const std::filesystem::path& path) {
  const QString title = oneLine(heading(model->trace()) + ", " + provenance(model->trace()));
  const Scene scene = sceneOf(std::move(model), options);
  TimelinePlot plot(scene, nullptr);
  writePicture(path, scene.layout.size(), title,
               [&](QPaintDevice& device) { plot.drawOn(device); });
}

QImage renderPicture(std::shared_ptr<const TimelineModel> model, const PictureOptions& options) {
  const Scene scene = sceneOf(std::move(model), options);
  TimelinePlot plot(scene, nullptr);
  return drawImage(scene.layout.size(), [&](QPaintDevice& device) { plot.drawOn(device); });
}

}  // namespace streamscope
