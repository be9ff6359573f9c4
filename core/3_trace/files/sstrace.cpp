#include "core/3_trace/files/sstrace.h"

#include <algorithm>
#include <cstring>
#include <deque>
#include <future>
#include <map>

#include "core/1_base/file_limits.h"
#include "core/1_base/files.h"
#include "core/3_trace/files/wire.h"
#include "core/3_trace/validate.h"

namespace streamscope {
namespace {

using flatbuffers::FlatBufferBuilder;

constexpr std::size_t kRowsPerMessage = 65'536;
constexpr std::size_t kStringBytesPerMessage = std::size_t{4} << 20;

void encodeInfo(const TraceInfo& info, FrameWriter& frames) {
  const StoredWarnings warnings = StoredWarnings::of(info.warnings);
  FlatBufferBuilder builder;
  wire::send(frames, builder,
             wire::CreateInfo(
                 builder, static_cast<std::uint8_t>(info.source), builder.CreateString(info.title),
                 builder.CreateString(info.recordedAt), builder.CreateString(info.producer),
                 info.driverVersion, info.runtimeVersion, info.cuptiVersion,
                 wire::encode(builder, info.scenario), builder.CreateVector(info.runWallTimes),
                 builder.CreateVectorOfStrings(warnings.texts),
                 builder.CreateVectorOfStrings(warnings.losses),
                 builder.CreateVectorOfStrings(warnings.kinds)));
}

/// Copied as bytes, since the verifier lets a vector through that is aligned only for its length.
std::vector<Nanos> decodeTimes(const flatbuffers::Vector<std::int64_t>* stored) {
  if (stored == nullptr || stored->size() == 0) {
    return {};
  }
  std::vector<Nanos> times(stored->size());
  std::memcpy(times.data(), stored->Data(), times.size() * sizeof(Nanos));
  return times;
}

TraceInfo decodeInfo(const wire::Info& info) {
  const StoredWarnings warnings{wire::textsOf(info.warnings()), wire::textsOf(info.losses()),
                                wire::textsOf(info.warning_kinds())};
  return {.source = static_cast<SourceKind>(info.source()),
          .title = wire::textOf(info.title()),
          .recordedAt = wire::textOf(info.recorded_at()),
          .producer = wire::textOf(info.producer()),
          .driverVersion = info.driver_version(),
          .runtimeVersion = info.runtime_version(),
          .cuptiVersion = info.cupti_version(),
          .scenario = wire::decode(info.scenario()),
          .runWallTimes = decodeTimes(info.run_wall_times()),
          .warnings = warnings.restored()};
}

void encodeStrings(const StringPool& strings, FrameWriter& frames) {
  for (std::size_t next = 0; next < strings.size();) {
    FlatBufferBuilder builder;
    std::vector<flatbuffers::Offset<flatbuffers::String>> values;
    while (next < strings.size() && builder.GetSize() < kStringBytesPerMessage) {
      const std::string_view text = strings[StringId(next++)];
      values.push_back(builder.CreateString(text.data(), text.size()));
    }
    wire::send(frames, builder, wire::CreateStringsDirect(builder, &values));
  }
}

void decodeStrings(const wire::Strings& message, StringPool& strings) {
  for (const std::string& text : wire::textsOf(message.values())) {
    if (const StringId expected(strings.size()); strings.intern(text) != expected) {
      throw FormatError("a name is empty or given twice");
    }
  }
}

template <class Row>
void encodeRows(std::string_view name, const Table<Row>& table, std::size_t begin, std::size_t end,
                FrameWriter& frames) {
  for (std::size_t first = begin; first < end; first += kRowsPerMessage) {
    const std::size_t count = std::min(kRowsPerMessage, end - first);
    FlatBufferBuilder builder;
    std::vector<flatbuffers::Offset<wire::Column>> columns;
    table.forEachColumn([&]<class T>(auto column, const PackedColumn<T>& packed) {
      std::vector<T> values(count);
      for (std::size_t i = 0; i < count; ++i) {
        values[i] = packed[first + i];
      }
      columns.push_back(wire::CreateColumn(
          builder, builder.CreateString(column.name.data(), column.name.size()),
          builder.CreateVector(reinterpret_cast<const std::uint8_t*>(values.data()),
                               count * sizeof(T))));
    });
    wire::send(frames, builder,
               wire::CreateRows(builder, builder.CreateString(name.data(), name.size()),
                                static_cast<std::uint32_t>(count), builder.CreateVector(columns)));
  }
}

/// Where the rows from `begin` on end that need no call from `calls` on.
template <class Row>
std::size_t endWithin(const Table<Row>& table, std::size_t begin, std::size_t calls) {
  if constexpr (requires { Row::call; }) {
    while (begin < table.size() &&
           (!table[Index<Row>(begin)].call || table[Index<Row>(begin)].call.value() < calls)) {
      ++begin;
    }
    return begin;
  } else if constexpr (requires { Row::op; }) {  // They can refer to any operation.
    return calls == SIZE_MAX ? table.size() : 0;
  }
  return table.size();
}

/// In rounds, each with some calls and all that came of them. So what comes before a cut in the
/// file is the first part of the run, and not merely the first few tables.
void encodeTables(const Trace& trace, FrameWriter& frames) {
  constexpr std::size_t kFewestCalls = 256;
  constexpr std::size_t kRounds = 16;
  const std::size_t step = std::clamp(trace.calls.size() / kRounds, kFewestCalls, kRowsPerMessage);
  std::map<std::string_view, std::size_t> written;
  std::size_t calls = 0;
  do {
    calls = std::min(calls + step, trace.calls.size());
    // The last round takes all that is left.
    const std::size_t known = calls < trace.calls.size() ? calls : SIZE_MAX;
    forEachTable(trace, [&]<class Row>(std::string_view name, const Table<Row>& table) {
      const std::size_t end =
          std::is_same_v<Row, Call> ? calls : endWithin(table, written[name], known);
      encodeRows(name, table, std::exchange(written[name], end), end, frames);
    });
  } while (calls < trace.calls.size());
}

/// The bytes of the column `name`, or null if the writer did not know it.
const std::uint8_t* findColumn(const wire::Rows& rows, std::string_view name, std::size_t width) {
  for (const wire::Column* column : *rows.columns()) {
    if (column->name()->string_view() == name) {
      if (column->values()->size() != rows.count() * width) {
        throw FormatError("the column '{}' has the wrong size", name);
      }
      return column->values()->data();
    }
  }
  return nullptr;
}

template <class Row>
void decodeRows(const wire::Rows& rows, Table<Row>& table) {
  if (rows.count() > kRowsPerMessage) {
    throw FormatError("a message has too many rows");
  }
  std::vector<const std::uint8_t*> sources;  // Found first, so that an error adds no rows.
  table.forEachColumn([&](auto column, const auto& values) {
    sources.push_back(findColumn(rows, column.name, sizeof(values[0])));
  });
  auto source = sources.begin();
  table.forEachColumn(
      [&](auto /*column*/, auto& values) { values.addMany(*source++, rows.count()); });
}

/// Unpacking is most of the work of reading, so large frames are unpacked ahead on other threads.
/// The decoder gets the messages in order, and all of those that come before any damage.
class ReadAhead {
 public:
  explicit ReadAhead(TraceDecoder& decoder) : decoder_(decoder) {}

  void feed(std::string_view bytes) {
    frames_.feed(bytes);
    while (const auto frame = nextFrame()) {
      checkUnpacked(read_, unpacked_, limits::kSstraceRatio);
      const auto where = frame->size() < kWorthAThread ? std::launch::deferred : std::launch::async;
      ahead_.push_back(std::async(where, unpackFrame, std::string(*frame), std::move(decoded_)));
      decodeAllBut(kFramesAhead);
    }
  }

  void finish() { decodeAllBut(0); }

 private:
  static constexpr std::size_t kFramesAhead = 3;
  static constexpr std::size_t kWorthAThread = 65'536;

  std::optional<std::string_view> nextFrame() {
    try {
      const std::optional<std::string_view> frame = frames_.nextFrame();
      read_ += frame ? frame->size() : 0;
      unpacked_ += frame ? unpackedSize(*frame) : 0;
      return frame;
    } catch (const FormatError&) {
      finish();
      throw;
    }
  }

  void decodeAllBut(std::size_t count) {
    for (; ahead_.size() > count; ahead_.pop_front()) {
      decoded_ = ahead_.front().get();
      const wire::Message& message = wire::verified(decoded_);
      if (const wire::Rows* rows = message.body_as_Rows();
          rows != nullptr && rows->count() > decoded_.size()) {
        // Columns can be left out, and rows then take no room until they are used.
        checkUnpacked(read_, unpacked_ += rows->count() * sizeof(Op), limits::kSstraceRatio);
      }
      decoder_.add(message);
    }
  }

  TraceDecoder& decoder_;
  FrameReader frames_;
  std::uint64_t read_ = 0;
  std::uint64_t unpacked_ = 0;
  std::deque<std::future<std::string>> ahead_;
  std::string decoded_;  ///< Kept for its memory, which is slow to map afresh.
};

}  // namespace

void encodeTrace(const Trace& trace, FrameWriter& frames) {
  encodeInfo(trace.info, frames);
  encodeStrings(trace.strings, frames);
  encodeTables(trace, frames);
  FlatBufferBuilder builder;
  wire::send(frames, builder, wire::CreateEnd(builder));
}

void TraceDecoder::add(const wire::Message& message) {
  if (const wire::Info* info = message.body_as_Info()) {
    trace_.info = decodeInfo(*info);
    started_ = true;
  } else if (const wire::Strings* strings = message.body_as_Strings()) {
    decodeStrings(*strings, trace_.strings);
  } else if (const wire::Rows* rows = message.body_as_Rows()) {
    forEachTable(trace_, [&](std::string_view name, auto& table) {
      if (rows->table_name()->string_view() == name) {
        decodeRows(*rows, table);
      }
    });
  } else if (message.body_as_End() != nullptr) {
    complete_ = started_;
  }
}

Trace TraceDecoder::take() {
  return validated(std::move(trace_));
}

void saveTrace(const Trace& trace, const std::filesystem::path& path) {
  writeAtomically(path, [&](const ByteSink& sink) {
    FrameWriter frames(sink);
    encodeTrace(trace, frames);
  });
}

Trace readSstrace(const std::filesystem::path& path, ReadMonitor monitor) {
  std::error_code unknown;
  const std::uint64_t size = std::filesystem::file_size(path, unknown);
  std::uint64_t done = 0;
  TraceDecoder decoder;
  std::string damage = "it is cut short";
  try {
    ReadAhead reader(decoder);
    readInPieces(path, [&](std::string_view piece) {
      monitor.reached(done += piece.size(), size);
      reader.feed(piece);
    });
    reader.finish();
  } catch (const LimitError&) {
    throw;
  } catch (const FormatError& error) {
    damage = error.what();
  }
  if (!decoder.started()) {
    throw FormatError(damage);
  }
  Trace trace = decoder.take();
  if (!decoder.complete()) {
    trace.info.warn(WarningKind::DamagedFile,
                    "only the first part of the file could be read: " + damage);
  }
  return trace;
}

}  // namespace streamscope
