#pragma once

#include <filesystem>

#include <QImage>

namespace streamscope::pictures {

/// Writes a PNG of 256 colours, which is a third of the size, and makes its folder. Throws `Error`.
void writeSmallPng(const QImage& image, const std::filesystem::path& path);

}  // namespace streamscope::pictures
