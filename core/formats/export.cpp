#include "core/formats/export.h"

#include <fmt/core.h>

#include "core/base/error.h"
#include "core/base/files.h"
#include "core/base/text.h"
#include "core/formats/chrome_json.h"
#include "core/formats/csv.h"
#include "core/formats/sstrace.h"
#include "core/replica/replica.h"
#include "core/trace/excerpt.h"

namespace streamscope {

ExportFormat exportFormatOf(const std::filesystem::path& path) {
  const std::string extension = lowerCase(path.extension().native()).erase(0, 1);
  if (const auto format = enumFromName<ExportFormat>(extension == "yml" ? "yaml" : extension)) {
    return *format;
  }
  throw Error(Fault::BadInput,
              fmt::format("cannot export to {}: the name must end in {}, or in cu for a scenario",
                          path.native(), listOfChoices(kEnumNames<ExportFormat>)));
}

std::vector<std::string> exportData(const Trace& trace, std::optional<TimeRange> range,
                                    const std::filesystem::path& path) {
  const ExportFormat format = exportFormatOf(path);
  if (format == ExportFormat::Csv) {
    writeAtomically(path, [&](const ByteSink& sink) { writeCsv(trace, range, sink); });
  } else if (format == ExportFormat::Yaml) {
    Replica replica = replicate(trace, range);
    writeAtomically(path, replica.text);
    return std::move(replica.warnings);
  } else if (range) {
    exportData(excerpt(trace, *range), std::nullopt, path);
  } else if (format == ExportFormat::Json) {
    writeAtomically(path, [&](const ByteSink& sink) { writeChromeJson(trace, sink); });
  } else if (format == ExportFormat::Sstrace) {
    saveTrace(trace, path);
  } else {
    throw std::logic_error("pictures are drawn by the desktop program");
  }
  return {};
}

}  // namespace streamscope
