#pragma once

#include <filesystem>

namespace streamscope::pictures {

/// Writes lessons.md, with a timeline of each lesson in images/lessons/.
void writeGallery(const std::filesystem::path& docs);

}  // namespace streamscope::pictures
