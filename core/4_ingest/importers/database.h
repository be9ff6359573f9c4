#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "core/1_base/scratch.h"

struct sqlite3;
struct sqlite3_stmt;

namespace streamscope {

/// Reads the tables of an SQLite file whose layout varies: any table or column may be missing. It
/// takes in a write-ahead log, writes nothing beside the file, and runs none of the file's views or
/// triggers.
class Database {
 public:
  /// Cells go by the names that were asked for.
  class Row {
   public:
    Row(sqlite3_stmt* statement, const std::vector<std::string_view>& columns)
        : statement_(statement), columns_(columns) {}

    [[nodiscard]] std::optional<std::int64_t> find(std::string_view column) const;
    /// 0, or empty, where it is null or missing.
    template <class T = std::uint32_t>
    [[nodiscard]] T number(std::string_view column) const {
      return static_cast<T>(find(column).value_or(0));
    }
    [[nodiscard]] std::string_view text(std::string_view column) const;

   private:
    [[nodiscard]] int positionOf(std::string_view column) const;

    sqlite3_stmt* statement_;
    const std::vector<std::string_view>& columns_;
  };

  /// Throws `FormatError`.
  explicit Database(const std::filesystem::path& path);

  [[nodiscard]] const std::set<std::string, std::less<>>& tables() const { return tables_; }
  /// About how many rows, at once.
  [[nodiscard]] std::uint64_t sizeOf(std::string_view table) const;
  /// As far as the table is sound.
  void forEachRow(std::string_view table, const std::vector<std::string_view>& columns,
                  const std::function<void(const Row&)>& visit);
  /// Whether the file was found to be cut short or damaged.
  [[nodiscard]] bool isDamaged() const { return isDamaged_; }

 private:
  struct Close {
    void operator()(sqlite3* database) const;
    void operator()(sqlite3_stmt* statement) const;
  };
  using Statement = std::unique_ptr<sqlite3_stmt, Close>;

  void open(const std::filesystem::path& path);
  [[nodiscard]] Statement prepare(const std::string& query) const;

  std::optional<ScratchFolder> copies_;
  std::unique_ptr<sqlite3, Close> database_;
  std::set<std::string, std::less<>> tables_;
  bool isDamaged_ = false;
  /// That fit in the file. Pages that are linked more than once could give any number.
  std::uint64_t mostRows_;
};

}  // namespace streamscope
