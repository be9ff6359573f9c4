#include "core/4_ingest/rank_files.h"

#include <algorithm>
#include <charconv>
#include <cstring>

#include "core/1_base/files.h"
#include "core/1_base/text.h"
#include "core/4_ingest/text_starts.h"
#include "core/4_ingest/trace_formats.h"

namespace streamscope {
namespace {

namespace fs = std::filesystem;

std::vector<fs::path> entriesOf(const fs::path& folder) {
  std::vector<fs::path> entries;
  std::error_code error;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, error)) {
    if (!entry.path().filename().native().starts_with('.')) {
      entries.push_back(entry.path());
    }
  }
  std::ranges::sort(entries, [](const fs::path& a, const fs::path& b) {
    return ::strverscmp(a.c_str(), b.c_str()) < 0;
  });
  return entries;
}

/// An empty one counts, so that a rank that died while writing is not passed over.
bool isTraceFile(const fs::path& path) {
  if (std::error_code error; !fs::is_regular_file(path, error) || !hasTraceEnding(path)) {
    return false;
  }
  const bool isPacked = path.extension() == ".gz" || path.extension() == ".zst";
  if (isPacked && path.stem().has_extension() && path.stem().extension() != ".trace" &&
      !hasTraceEnding(path.stem())) {
    return false;  // A log or an archive.
  }
  const std::string start = readFileStart(path, kSniffedBytes);
  return isStartOfTrace(start) || isBlank(start);
}

}  // namespace

std::vector<fs::path> traceFilesIn(const fs::path& folder) {
  const std::vector<fs::path> entries = entriesOf(folder);
  std::vector<fs::path> files;
  std::ranges::copy_if(entries, std::back_inserter(files), isTraceFile);
  if (files.empty()) {
    for (const fs::path& entry : entries) {
      std::ranges::copy_if(entriesOf(entry), std::back_inserter(files), isTraceFile);
    }
  }
  return files;
}

Rank rankInName(const fs::path& file) {
  constexpr std::string_view kWord = "rank";
  const std::string name = lowerCase((file.parent_path().filename() / file.filename()).native());
  const std::size_t word = name.rfind(kWord);
  if (word == std::string::npos) {
    return {};
  }
  const std::size_t digits =
      std::min(name.find_first_not_of("-_ ", word + kWord.size()), name.size());
  std::uint32_t rank = 0;
  const bool isNumber =
      std::from_chars(name.data() + digits, name.data() + name.size(), rank).ec == std::errc();
  return isNumber ? Rank(rank) : Rank();
}

}  // namespace streamscope
