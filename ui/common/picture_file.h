#pragma once

#include <filesystem>
#include <functional>

#include <QImage>
#include <QPaintDevice>
#include <QSize>
#include <QString>

namespace streamscope {

/// Writes what `draw` paints as a PNG, an SVG or a PDF, as the path's extension says; all or
/// nothing. A PNG has twice as many pixels; the other two are vectors, with real text. Needs a
/// `QApplication`, but no display. Throws `Error`.
void writePicture(const std::filesystem::path& path, QSize size, const QString& title,
                  const std::function<void(QPaintDevice&)>& draw);

/// What a PNG from `writePicture` would hold. Throws `Error`.
QImage drawImage(QSize size, const std::function<void(QPaintDevice&)>& draw);

}  // namespace streamscope
