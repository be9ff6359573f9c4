#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>

#include "core/1_base/progress.h"

struct gzFile_s;

namespace streamscope {

/// A text file's bytes in UTF-8, unpacked as they are read if it is compressed with gzip.
class InputStream {
 public:
  /// Throws `Error` or `LimitError`, as does reading.
  InputStream(const std::filesystem::path& path, ReadMonitor& monitor);

  /// Fewer than `count` only at the end.
  std::size_t read(char* to, std::size_t count);
  /// Whether the end came early, because the compressed data was cut short or damaged.
  [[nodiscard]] bool isDamaged() const { return isDamaged_; }

 private:
  std::size_t readRaw(char* to, std::size_t count);

  std::filesystem::path path_;
  ReadMonitor& monitor_;
  std::unique_ptr<gzFile_s, int (*)(gzFile_s*)> file_;
  std::uint64_t size_ = 0;
  std::uint64_t unpacked_ = 0;
  std::string ahead_;  ///< Read already. UTF-16, which PowerShell's ">" makes, is converted whole.
  std::size_t aheadUsed_ = 0;
  bool isDamaged_ = false;
};

}  // namespace streamscope
