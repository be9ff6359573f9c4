#include <algorithm>
#include <array>
#include <istream>

#include "core/1_base/input_stream.h"
#include "core/3_trace/files/json_rows.h"
#include "core/3_trace/validate.h"
#include "core/4_ingest/importers/importers.h"

namespace streamscope {
namespace {

class InputBuffer : public std::streambuf {
 public:
  InputBuffer(const std::filesystem::path& path, ReadMonitor& monitor) : input_(path, monitor) {}

 private:
  int_type underflow() override {
    const std::size_t count = input_.read(bytes_.data(), bytes_.size());
    setg(bytes_.data(), bytes_.data(), bytes_.data() + count);
    return count == 0 ? traits_type::eof() : traits_type::to_int_type(bytes_.front());
  }

  InputStream input_;
  std::array<char, 65'536> bytes_{};
};

/// Tools that rewrite JSON may reorder the events, so each says which row it is.
void readRow(const Json& event, std::size_t mostRows, Trace& trace) {
  const auto category = event.find("cat");
  if (category == event.end() || !category->is_string()) {
    return;
  }
  forEachTable(trace, [&]<class Row>(std::string_view name, Table<Row>& table) {
    if (category->get_ref<const std::string&>() != name) {
      return;
    }
    const Json& args = event.at("args");
    const std::size_t id = wholeFromJson<std::uint32_t>(args.at("id"));
    if (id >= mostRows) {
      throw FormatError("the id {} is beyond the events in the file", id);
    }
    table.growTo(id + 1);
    table.set(Index<Row>(id), rowFromJson<Row>(args, trace.strings));
  });
}

void readInfo(const Json& object, Trace& trace) {
  checkTraceVersion(wholeFromJson<std::uint64_t>(object.at("version")));
  const Json& scenario = object.at("scenario");
  const StoredWarnings warnings{object.at("warnings"), object.value("losses", Json::array()),
                                object.value("warning_kinds", Json::array())};
  trace.info = {.source = enumFromJson<SourceKind>(object.at("source")),
                .title = object.at("title"),
                .recordedAt = object.at("recorded_at"),
                .producer = object.at("producer"),
                .driverVersion = wholeFromJson<std::uint32_t>(object.at("driver_version")),
                .runtimeVersion = wholeFromJson<std::uint32_t>(object.at("runtime_version")),
                .cuptiVersion = wholeFromJson<std::uint32_t>(object.at("cupti_version")),
                .scenario = {scenario.at("name"),
                             scenario.at("text"),
                             {scenario.at("variant"), scenario.at("overrides")}},
                .runWallTimes = object.at("run_wall_ns"),
                .warnings = warnings.restored()};
  forEachTable(trace, [&]<class Row>(const char* name, Table<Row>& table) {
    for (const Json& row : object.value(name, Json::array())) {
      table.add(rowFromJson<Row>(row, trace.strings));
    }
  });
}

/// Parses the file, adding each event to `trace` and dropping it, so that memory follows the trace
/// and not the text.
Json parseDroppingEvents(const std::filesystem::path& path, ReadMonitor& monitor, Trace& trace) {
  constexpr int kDeepest = 64;
  constexpr std::size_t kShortestEvent = 4;  // When compressed.
  const std::size_t mostRows = std::filesystem::file_size(path) / kShortestEvent;
  bool inEvents = false;
  const auto onParsed = [&](int depth, Json::parse_event_t what, const Json& value) {
    if (depth > kDeepest) {
      throw FormatError("it is nested too deeply; the limit is {} levels", kDeepest);
    }
    if (depth == 1 && what == Json::parse_event_t::key) {
      inEvents = value == "traceEvents";
    }
    if (inEvents && depth == 2 && what == Json::parse_event_t::object_end) {
      readRow(value, mostRows, trace);
      return false;
    }
    return true;
  };
  InputBuffer buffer(path, monitor);
  return Json::parse(std::istream(&buffer), onParsed);
}

}  // namespace

Trace readChromeJson(const std::filesystem::path& path, ReadMonitor monitor) {
  Trace trace;
  try {
    const Json root = parseDroppingEvents(path, monitor, trace);
    if (!root.contains("streamscope")) {
      throw FormatError("it is JSON, but not a trace that Streamscope exported");
    }
    readInfo(root["streamscope"], trace);
  } catch (const Json::exception& error) {
    const std::string_view message = error.what();  // "[json.exception.NAME.NUMBER] message"
    throw FormatError("its JSON is wrong: {:.200}", message.substr(message.find(' ') + 1));
  }
  return validated(std::move(trace));
}

}  // namespace streamscope
