#include "tools/pictures/small_png.h"

#include <algorithm>
#include <map>

#include <QBuffer>

#include "core/1_base/files.h"

namespace streamscope::pictures {
namespace {

/// The commonest colours, leaving out any that is much like a commoner one unless it is a fill's.
QList<QRgb> paletteOf(const QImage& image) {
  constexpr qsizetype kColours = 256;
  constexpr int kLeastInAFill = 3000;
  constexpr int kLeastDistance = 20;
  std::map<QRgb, int> counts;
  for (int y = 0; y < image.height(); ++y) {
    for (int x = 0; x < image.width(); ++x) {
      ++counts[image.pixel(x, y)];
    }
  }
  std::vector<std::pair<QRgb, int>> ranked(counts.begin(), counts.end());
  std::ranges::stable_sort(ranked, std::greater(), &std::pair<QRgb, int>::second);

  QList<QRgb> palette;
  for (const auto& [colour, count] : ranked) {
    const auto isAlike = [own = colour](QRgb other) {
      return std::abs(qRed(own) - qRed(other)) + std::abs(qGreen(own) - qGreen(other)) +
                 std::abs(qBlue(own) - qBlue(other)) <
             kLeastDistance;
    };
    if (palette.size() < kColours &&
        (count >= kLeastInAFill || std::ranges::none_of(palette, isAlike))) {
      palette << colour;
    }
  }
  return palette;
}

}  // namespace

void writeSmallPng(const QImage& image, const std::filesystem::path& path) {
  const QImage opaque = image.convertToFormat(QImage::Format_RGB32);
  QBuffer bytes;
  opaque.convertToFormat(QImage::Format_Indexed8, paletteOf(opaque)).save(&bytes, "PNG", 0);
  std::filesystem::create_directories(path.parent_path());
  writeAtomically(path, bytes.data().toStdString());
}

}  // namespace streamscope::pictures
