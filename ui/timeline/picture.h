#pragma once

#include <filesystem>
#include <memory>
#include <optional>

#include <QImage>

#include "core/5_timeline/flaws.h"
#include "core/5_timeline/lane_choice.h"
#include "core/5_timeline/view_options.h"
#include "ui/common/theme.h"

namespace streamscope {

struct PictureOptions {
  int width = 1400;  ///< A PNG has twice as many pixels. The height follows from the lanes.
  const Theme* theme = &Theme::light();
  std::optional<TimeRange> range;     ///< By default, the whole trace.
  std::optional<TimeRange> measured;  ///< Drawn as in the window.
  ViewOptions view;
  LaneChoice choice;
  QString remark;
  std::vector<Flaw> flaws;

  /// A run to compare with, which is drawn above on the same axis.
  struct Other {
    std::shared_ptr<const TimelineModel> model;
    LaneChoice choice;
    QString remark;
  };
  Other other;
};

/// See `writePicture`.
void exportPicture(std::shared_ptr<const TimelineModel> model, const PictureOptions& options,
                   const std::filesystem::path& path);

/// What a PNG from `exportPicture` would hold.
QImage renderPicture(std::shared_ptr<const TimelineModel> model, const PictureOptions& options);

}  // namespace streamscope
