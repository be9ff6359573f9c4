#pragma once

#include <string>
#include <string_view>

// The contents of files in other programs' formats.
namespace streamscope::test {

std::string gzipped(std::string_view text);
std::string zstdPacked(std::string_view text);

/// An SQLite database, as `sql` leaves it.
std::string database(const std::string& sql);

}  // namespace streamscope::test
