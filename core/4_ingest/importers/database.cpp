#include "core/4_ingest/importers/database.h"

#include <algorithm>

#include <fmt/core.h>
#include <sqlite3.h>

#include "core/1_base/file_limits.h"
#include "core/1_base/files.h"
#include "core/1_base/frames.h"

namespace streamscope {
namespace {

std::string_view textIn(sqlite3_stmt* statement, int column) {
  const auto* text = reinterpret_cast<const char*>(sqlite3_column_text(statement, column));
  return text == nullptr ? "" : text;
}

std::string uriOf(const std::filesystem::path& path) {
  std::string uri = "file://";
  for (const unsigned char c : std::filesystem::absolute(path).string()) {
    uri += c == '/' ? "/" : fmt::format("%{:02X}", c);
  }
  return uri + "?immutable=1";
}

/// The header gives the size of a page, and their number, in big-endian.
bool isShorterThanItSays(const std::filesystem::path& path) {
  const std::string header = readFileStart(path, 32);
  const auto number = [&](std::size_t at, std::size_t bytes) {
    std::uint64_t value = 0;
    for (const unsigned char byte : std::string_view(header).substr(at, bytes)) {
      value = value << 8U | byte;
    }
    return value;
  };
  return header.size() < 32 || std::filesystem::file_size(path) <
                                   (number(16, 2) == 1 ? 65'536 : number(16, 2)) * number(28, 4);
}

}  // namespace

int Database::Row::positionOf(std::string_view column) const {
  const auto found = std::ranges::find(columns_, column);
  if (found == columns_.end()) {
    throw std::logic_error(fmt::format("the column {} was not asked for", column));
  }
  return static_cast<int>(found - columns_.begin());
}

std::optional<std::int64_t> Database::Row::find(std::string_view column) const {
  sqlite3_value* const value = sqlite3_column_value(statement_, positionOf(column));
  return sqlite3_value_type(value) == SQLITE_NULL
             ? std::nullopt
             : std::optional<std::int64_t>(sqlite3_value_int64(value));
}

std::string_view Database::Row::text(std::string_view column) const {
  return textIn(statement_, positionOf(column));
}

void Database::Close::operator()(sqlite3* database) const {
  sqlite3_close(database);
}

void Database::Close::operator()(sqlite3_stmt* statement) const {
  sqlite3_finalize(statement);
}

/// SQLite reads a log only with files of its own beside it, so both are copied first.
void Database::open(const std::filesystem::path& path) {
  const std::filesystem::path log = std::filesystem::canonical(path).native() + "-wal";
  sqlite3* opened = nullptr;
  if (std::error_code error; is_regular_file(log, error) && !is_empty(log, error)) {
    ScratchFolder& folder = copies_.emplace();
    const std::filesystem::path copy = folder.add("trace");
    folder.add("trace-shm");
    for (const auto& [from, to] : {std::pair(path, copy), {log, folder.add("trace-wal")}}) {
      writeDirectly(to, [&file = from](const ByteSink& sink) { readInPieces(file, sink); });
    }
    mostRows_ += file_size(log) / 4;
    sqlite3_open_v2(copy.c_str(), &opened, SQLITE_OPEN_READONLY | SQLITE_OPEN_NOMUTEX, nullptr);
  } else {
    isDamaged_ = isShorterThanItSays(path);
    sqlite3_open_v2(uriOf(path).c_str(), &opened,
                    SQLITE_OPEN_READONLY | SQLITE_OPEN_URI | SQLITE_OPEN_NOMUTEX, nullptr);
  }
  database_.reset(opened);
}

Database::Database(const std::filesystem::path& path)
    : mostRows_(std::filesystem::file_size(path) / 4) {
  open(path);
  sqlite3* const opened = database_.get();
  sqlite3_db_config(opened, SQLITE_DBCONFIG_TRUSTED_SCHEMA, 0, nullptr);
  sqlite3_limit(opened, SQLITE_LIMIT_LENGTH, limits::kTraceValueBytes);
  // Otherwise SQLite refuses all of a file that is cut short.
  sqlite3_db_config(opened, SQLITE_DBCONFIG_WRITABLE_SCHEMA, 1, nullptr);
  const Statement names =
      prepare("SELECT name FROM sqlite_master WHERE type = 'table' AND rootpage > 0");
  int status = SQLITE_CORRUPT;
  while (names && (status = sqlite3_step(names.get())) == SQLITE_ROW) {
    tables_.emplace(textIn(names.get(), 0));
  }
  isDamaged_ = isDamaged_ || status != SQLITE_DONE;
  if (tables_.empty() && isDamaged_) {
    throw FormatError("it is an SQLite database that is cut short or damaged, with no table left");
  }
}

Database::Statement Database::prepare(const std::string& query) const {
  sqlite3_stmt* statement = nullptr;
  sqlite3_prepare_v2(database_.get(), query.c_str(), -1, &statement, nullptr);
  return Statement(statement);
}

std::uint64_t Database::sizeOf(std::string_view table) const {
  const Statement last =
      tables_.contains(table) ? prepare(fmt::format("SELECT max(rowid) FROM {}", table)) : nullptr;
  return last && sqlite3_step(last.get()) == SQLITE_ROW ? sqlite3_column_int64(last.get(), 0) : 0;
}

void Database::forEachRow(std::string_view table, const std::vector<std::string_view>& columns,
                          const std::function<void(const Row&)>& visit) {
  if (!tables_.contains(table)) {
    return;
  }
  std::string list;
  for (const std::string_view column : columns) {
    const bool exists = prepare(fmt::format("SELECT [{}] FROM {}", column, table)) != nullptr;
    list += (list.empty() ? "" : ", ") + (exists ? fmt::format("[{}]", column) : "NULL");
  }
  const Statement rows = prepare(fmt::format("SELECT {} FROM {}", list, table));
  int status = SQLITE_CORRUPT;
  for (std::uint64_t left = mostRows_;
       rows && (status = sqlite3_step(rows.get())) == SQLITE_ROW && left > 0; --left) {
    visit(Row(rows.get(), columns));
  }
  isDamaged_ = isDamaged_ || status != SQLITE_DONE;
}

}  // namespace streamscope
