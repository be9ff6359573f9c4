#include "app/cli/output_guard.h"

#include <fmt/core.h>

#include "core/1_base/error.h"
#include "core/1_base/files.h"
#include "core/1_base/frames.h"
#include "core/1_base/input_stream.h"
#include "core/1_base/text.h"
#include "core/4_ingest/foreign_formats.h"
#include "core/4_ingest/text_starts.h"
#include "core/4_ingest/trace_formats.h"
#include "core/4_scenario/document/parse.h"
#include "core/4_scenario/profile/profile_file.h"
#include "core/6_experiment/export/chrome_json_writer.h"
#include "core/6_experiment/export/export.h"
#include "core/7_session/export/export_run.h"
#include "core/7_session/web/page.h"

namespace streamscope::cli {
namespace {

namespace fs = std::filesystem;

bool holdsAnything(const fs::path& path) {
  std::error_code error;
  return fs::is_regular_file(path, error) && !fs::is_empty(path, error);
}

bool canBeReadAs(const fs::path& path, const auto& read) {
  try {
    read(fs::absolute(path));
    return true;
  } catch (const Error& /*somethingElse*/) {
    return false;
  }
}

bool isOwnGzippedJson(const fs::path& path, std::string_view start) {
  std::string text(kSniffedBytes, '\0');
  const auto unpack = [&](const fs::path& file) {
    ReadMonitor unwatched;
    text.resize(InputStream(file, unwatched).read(text.data(), text.size()));
  };
  return start.starts_with("\x1F\x8B") && canBeReadAs(path, unpack) && isOwnJson(text);
}

/// What a file is that must not be replaced unasked, by its contents and then by its name; empty
/// if it may be.
std::string_view whyToKeep(const fs::path& path) {
  const std::string start = readFileStart(path, kSniffedBytes);
  if (start.starts_with(kTraceMagic) || isOwnJson(start) || isOwnGzippedJson(path, start) ||
      isOwnDatabase(start) || web::isOwnPage(start) || start.starts_with("\x89PNG") ||
      start.starts_with("%PDF") || start.starts_with("GIF8")) {
    return {};
  }
  if (canBeReadAs(path, [](const fs::path& file) { parseScenario(readScenarioText(file), {}); })) {
    return "a scenario";
  }
  if (isStartOfTrace(start)) {
    return "another tool's trace";
  }
  const std::optional<ExportFormat> format = formatNamedBy(fs::canonical(path));
  const bool isOutput = format && format != ExportFormat::Yaml && format != ExportFormat::Sqlite &&
                        format != ExportFormat::Html && formatOfStart(start) == nullptr &&
                        describeForeignFormat({}, start).empty();
  return isOutput ? "" : "not a picture, a table or a trace of Streamscope's";
}

[[noreturn]] void refuse(const OutputOptions& options, const std::string& what) {
  throw Error(Fault::BadInput,
              "{} names {}; choose another file, or give --overwrite to replace it", options.option,
              what);
}

}  // namespace

void checkOutput(const OutputOptions& options, const fs::path& input) {
  const fs::path source = input == kStandardInput ? "/dev/stdin" : input;
  checkWritable(options.output);
  refuseDatabaseOverTrace(options.output, source);
  if (options.overwrite || !holdsAnything(options.output)) {
    return;
  }
  if (std::error_code error; fs::equivalent(options.output, source, error)) {
    refuse(options, "the input itself");
  }
  if (const std::string_view what = whyToKeep(options.output); !what.empty()) {
    refuse(options, fmt::format("{}, which exists and is {}", options.output, what));
  }
}

void checkProfileOutput(const OutputOptions& options) {
  checkWritable(options.output);
  if (!options.overwrite && holdsAnything(options.output) &&
      !canBeReadAs(options.output, [](const fs::path& file) { loadProfile(file); })) {
    refuse(options, options.output + ", which exists and is not a profile");
  }
}

void checkTraceName(const std::filesystem::path& output) {
  const std::string extension = lowerCase(output.extension().native());
  if (formatNamedBy(output).value_or(ExportFormat::Sstrace) != ExportFormat::Sstrace ||
      extension == ".cu" || extension == ".py") {
    throw Error(Fault::BadInput,
                "-o writes a trace, so name it NAME.sstrace, not {}; 'streamscope "
                "export' turns a trace into other formats",
                output.native());
  }
}

}  // namespace streamscope::cli
