#include "core/6_experiment/export/export.h"

#include "core/1_base/error.h"
#include "core/1_base/files.h"
#include "core/1_base/gzip.h"
#include "core/1_base/text.h"
#include "core/3_trace/files/sstrace.h"
#include "core/4_analysis/waits/kept_waits.h"
#include "core/4_scenario/syntax/sharing.h"
#include "core/6_experiment/export/chrome_json_writer.h"
#include "core/6_experiment/export/csv.h"
#include "core/6_experiment/replica/race_scenario.h"
#include "core/6_experiment/replica/replica.h"

namespace streamscope {

namespace {

void saveForOthers(const Trace& trace, const std::filesystem::path& path) {
  std::string text = withoutFolders(trace.info.scenario.text);
  if (text == trace.info.scenario.text) {
    return saveTrace(trace, path);
  }
  Trace copy = trace;
  copy.info.scenario.text = std::move(text);
  saveTrace(copy, path);
}

/// Of the races of a whole trace, if it has any, and otherwise a replica. Returns the warnings.
std::vector<std::string> exportScenario(const Trace& trace, std::optional<TimeRange> range,
                                        const std::filesystem::path& path) {
  if (!range && !trace.races.empty()) {
    if (const std::vector<ReportedRace> races = racesOf(trace, toolkitOf(trace)); !races.empty()) {
      writeAtomically(path, scenarioOfRaces(trace, races));
      return {};
    }
  }
  Replica replica = replicate(trace, range);
  writeAtomically(path, replica.text);
  return std::move(replica.warnings);
}

}  // namespace

std::optional<ExportFormat> formatNamedBy(const std::filesystem::path& path) {
  std::string extension = lowerCase(path.extension().native());
  if (extension == ".gz") {
    extension.insert(0, lowerCase(path.stem().extension().native()));
  }
  extension.erase(0, 1);
  return enumFromName<ExportFormat>(extension == "yml" ? "yaml" : extension);
}

ExportFormat exportFormatOf(const std::filesystem::path& path) {
  if (const std::optional<ExportFormat> format = formatNamedBy(path)) {
    return *format;
  }
  throw Error(Fault::BadInput,
              "cannot export to {}: the name must end in {}, or in cu for a scenario",
              path.native(), listOfChoices(kEnumNames<ExportFormat>));
}

std::vector<std::string> exportData(const Trace& trace, std::optional<TimeRange> range,
                                    const std::filesystem::path& path) {
  const ExportFormat format = exportFormatOf(path);
  if (format == ExportFormat::Csv) {
    writeAtomically(path, [&](const ByteSink& sink) { writeCsv(trace, range, sink); });
  } else if (format == ExportFormat::Yaml) {
    return exportScenario(trace, range, path);
  } else if (range) {
    exportData(explainedExcerpt(trace, *range), std::nullopt, path);
  } else if (format == ExportFormat::ChromeJson) {
    writeAtomically(path, [&](const ByteSink& sink) { writeChromeJson(trace, sink); });
  } else if (format == ExportFormat::GzippedJson) {
    writeAtomically(path, [&](const ByteSink& file) {
      writeGzip(file, [&](const ByteSink& sink) { writeChromeJson(trace, sink); });
    });
  } else if (format == ExportFormat::Sstrace) {
    saveForOthers(trace, path);
  } else {
    throw std::logic_error("this format needs the analysis, or the desktop program");
  }
  return {};
}

}  // namespace streamscope
