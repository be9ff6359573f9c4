#include "tests/support/packing.h"

#include <stdexcept>

#include <sqlite3.h>
#include <zlib.h>
#include <zstd.h>

#include "tests/support/support.h"

namespace streamscope::test {

std::string gzipped(std::string_view text) {
  const Folder folder;
  gzFile file = gzopen((folder / "packed").c_str(), "wb");
  gzfwrite(text.data(), 1, text.size(), file);
  gzclose(file);
  return contentsOf(folder / "packed");
}

std::string zstdPacked(std::string_view text) {
  std::string packed(ZSTD_compressBound(text.size()), '\0');
  packed.resize(ZSTD_compress(packed.data(), packed.size(), text.data(), text.size(), 1));
  return packed;
}

std::string database(const std::string& sql) {
  const Folder folder;
  sqlite3* made = nullptr;
  sqlite3_open((folder / "made").c_str(), &made);
  // A pragma counts only outside a transaction.
  const std::string all = sql.starts_with("PRAGMA") ? sql : "BEGIN;" + sql + ";COMMIT";
  const bool failed = sqlite3_exec(made, all.c_str(), nullptr, nullptr, nullptr) != SQLITE_OK;
  const std::string message = sqlite3_errmsg(made);
  sqlite3_close(made);
  if (failed) {
    throw std::runtime_error(message);
  }
  return contentsOf(folder / "made");
}

}  // namespace streamscope::test
