#include "core/5_timeline/source_file.h"

#include <ranges>

#include "core/1_base/environment.h"
#include "core/1_base/error.h"
#include "core/1_base/files.h"
#include "core/1_base/text.h"

namespace streamscope {
namespace {

namespace fs = std::filesystem;

/// A pipe could keep a reader waiting for ever, and so could a file of /proc, which has no size.
bool hasContents(const fs::path& file) {
  std::error_code error;
  return fs::is_regular_file(file, error) && fs::file_size(file, error) > 0 && !error;
}

fs::path withHomeFolder(std::string_view name) {
  const std::string_view home = environmentVariable("HOME");
  return !home.empty() && name.starts_with("~/") ? fs::path(home) / name.substr(2) : name;
}

std::string shownLine(std::string_view line) {
  constexpr std::size_t kLongestLine = 500;
  constexpr std::size_t kTabWidth = 4;
  line.remove_suffix(line.ends_with('\r') ? 1 : 0);
  std::string shown;
  for (const char letter : elided(line, kLongestLine)) {
    const bool isTab = letter == '\t';
    shown.append(isTab ? kTabWidth - shown.size() % kTabWidth : 1, isTab ? ' ' : letter);
  }
  return printable(shown);
}

}  // namespace

std::optional<fs::path> findSourceFile(std::string_view name, std::span<const fs::path> folders) {
  constexpr std::size_t kLongestPath = 4096;
  if (name.size() > kLongestPath) {
    return std::nullopt;
  }
  if (fs::path own = withHomeFolder(name); own.is_absolute() && hasContents(own)) {
    return own;
  }
  for (std::string_view ending = name; !ending.empty();) {
    for (const fs::path& folder : folders) {
      if (!ending.starts_with('/') && hasContents(folder / ending)) {
        return (folder / ending).lexically_normal();
      }
    }
    const std::size_t slash = ending.find('/');
    ending.remove_prefix(slash == std::string_view::npos ? ending.size() : slash + 1);
  }
  return std::nullopt;
}

std::string readSourceFile(const fs::path& file) {
  constexpr Bytes kLargest = 2U << 20U;
  const std::string contents = hasContents(file) ? readFile(file, kLargest) : "";
  if (contents.empty() || contents.find('\0') != std::string::npos) {
    throw Error(Fault::BadInput, "{} is not a source file", file.native());
  }
  std::string text;
  for (const auto line : std::views::split(contents, '\n')) {
    text += shownLine({line.begin(), line.end()}) + '\n';
  }
  text.pop_back();
  return text;
}

}  // namespace streamscope
