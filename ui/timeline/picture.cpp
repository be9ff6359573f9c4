#include "ui/timeline/picture.h"

#include "ui/common/picture_file.h"
#include "ui/common/qt_text.h"
#include "ui/timeline/timeline_plot.h"

namespace streamscope {
namespace {

/// One timeline, or two above each other.
class Picture {
 public:
  Picture(std::shared_ptr<const TimelineModel> model, const PictureOptions& options) {
    const PictureOptions::Other& other = options.other;
    const Nanos length =
        other.model ? std::max(model->extent().duration(), other.model->extent().duration()) : 0;
    if (other.model) {
      add({.model = other.model,
           .remark = other.remark,
           .choice = other.choice,
           .leastLength = length},
          options);
    }
    add({.model = std::move(model),
         .remark = options.remark,
         .choice = options.choice,
         .leastLength = length,
         .measured = options.measured,
         .flaws = options.flaws},
        options);
  }

  [[nodiscard]] QSize size() const { return size_; }

  void drawOn(QPaintDevice& device) const { TimelinePlot::drawInColumn(scenes_, device); }

 private:
  void add(Scene scene, const PictureOptions& options) {
    ViewOptions view = options.view;
    view.legend = true;
    scene.theme = options.theme;
    scene.setOptions(view);
    scene.viewport = scene.overview();
    if (options.range) {
      scene.viewport.show(*options.range, 0);
    }
    scene.choice.hideEmptyLanes(*scene.model, scene.viewport.range());
    const QSize size(options.width,
                     Layout::naturalHeight(*scene.model, view, scene.choice, options.width));
    scene.arrange(size, 0);
    size_ = {size.width(), size_.height() + size.height()};
    scenes_.push_back(std::move(scene));
  }

  std::vector<Scene> scenes_;
  QSize size_{0, 0};
};

}  // namespace

void exportPicture(std::shared_ptr<const TimelineModel> model, const PictureOptions& options,
                   const std::filesystem::path& path) {
  const QString title = oneLine(heading(model->trace()) + ", " + provenance(model->trace()));
  const Picture picture(std::move(model), options);
  writePicture(path, picture.size(), title, [&](QPaintDevice& device) { picture.drawOn(device); });
}

QImage renderPicture(std::shared_ptr<const TimelineModel> model, const PictureOptions& options) {
  const Picture picture(std::move(model), options);
  return drawImage(picture.size(), [&](QPaintDevice& device) { picture.drawOn(device); });
}

}  // namespace streamscope
