#include "core/4_ingest/trace_copies.h"

#include <memory>

#include <zstd.h>

#include "core/1_base/file_limits.h"
#include "core/1_base/files.h"
#include "core/1_base/frames.h"
#include "core/4_ingest/text_starts.h"
#include "core/4_ingest/trace_formats.h"

namespace streamscope {

namespace fs = std::filesystem;

bool isStream(const fs::path& path) {
  std::error_code error;
  return path == kStandardInput || fs::is_other(path, error);
}

fs::path copyOfStream(const fs::path& path, ScratchFolder& folder, ReadMonitor& monitor) {
  const fs::path& copy = folder.add(path == kStandardInput ? "standard input" : path.filename());
  writeDirectly(copy, [&](const ByteSink& sink) {
    std::string start;
    std::uint64_t size = 0;
    readWhile(path, [&](std::string_view piece) {
      size += piece.size();
      checkUnpacked(size, size, 1);
      monitor.received(size);
      sink(piece);
      const std::size_t missing = kSniffedBytes - start.size();
      start += piece.substr(0, missing);
      return missing == 0 || start.size() < kSniffedBytes || formatOfStart(start) != nullptr;
    });
  });
  return copy;
}

Unpacked unpackZstd(const fs::path& path, ScratchFolder& folder, ReadMonitor& monitor) {
  const bool hasEnding = path.extension() == ".zst" || path.extension() == ".zstd";
  Unpacked result{folder.add(hasEnding ? path.stem() : path.filename())};
  const std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> zstd(ZSTD_createDCtx(), ZSTD_freeDCtx);
  const std::uint64_t size = fs::file_size(path);
  std::uint64_t read = 0;
  std::uint64_t unpacked = 0;
  std::string buffer(ZSTD_DStreamOutSize(), '\0');
  writeDirectly(result.path, [&](const ByteSink& sink) {
    readWhile(path, [&](std::string_view piece) {
      monitor.reached(read + piece.size(), size);
      ZSTD_inBuffer in{piece.data(), piece.size(), 0};
      for (bool mayHoldMore = true; in.pos < in.size || mayHoldMore;) {
        ZSTD_outBuffer out{buffer.data(), buffer.size(), 0};
        const std::size_t toCome = ZSTD_decompressStream(zstd.get(), &out, &in);
        result.isWhole = toCome == 0;
        if (ZSTD_isError(toCome) != 0) {
          return false;
        }
        checkUnpacked(read + in.pos, unpacked += out.pos, limits::kSstraceRatio);
        sink({buffer.data(), out.pos});
        mayHoldMore = toCome != 0 && out.pos == out.size;
      }
      read += piece.size();
      return true;
    });
  });
  return result;
}

}  // namespace streamscope
