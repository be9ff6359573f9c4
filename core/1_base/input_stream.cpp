#include "core/1_base/input_stream.h"

#include <zlib.h>

#include "core/1_base/encoding.h"
#include "core/1_base/file_limits.h"
#include "core/1_base/frames.h"

namespace streamscope {
namespace {

constexpr unsigned kPiece = 1U << 16U;

[[noreturn]] void cannotRead(const std::filesystem::path& path) {
  throw Error(Fault::BadInput, "cannot read {}: {}", path.native(),
              std::generic_category().message(errno));
}

}  // namespace

InputStream::InputStream(const std::filesystem::path& path, ReadMonitor& monitor)
    : path_(path), monitor_(monitor), file_(gzopen(path.c_str(), "rbe"), gzclose), ahead_(2, '\0') {
  if (!file_) {
    cannotRead(path);
  }
  gzbuffer(file_.get(), kPiece);
  std::error_code unknown;
  size_ = std::filesystem::file_size(path, unknown);
  ahead_.resize(readRaw(ahead_.data(), ahead_.size()));
  if (isUtf16(ahead_)) {
    std::string piece(kPiece, '\0');
    while (const std::size_t count = readRaw(piece.data(), piece.size())) {
      ahead_.append(piece, 0, count);
    }
    ahead_.resize(ahead_.size() / 2 * 2);
    ahead_ = decodeText(ahead_, path.native());
  }
}

std::size_t InputStream::read(char* to, std::size_t count) {
  const std::size_t early = ahead_.copy(to, count, aheadUsed_);
  aheadUsed_ += early;
  return early + readRaw(to + early, count - early);
}

std::size_t InputStream::readRaw(char* to, std::size_t count) {
  const std::size_t got = isDamaged_ ? 0 : gzfread(to, 1, count, file_.get());
  int status = Z_OK;
  gzerror(file_.get(), &status);
  if (status == Z_ERRNO) {
    cannotRead(path_);
  }
  isDamaged_ = isDamaged_ || (got < count && status != Z_OK);
  const std::uint64_t read = gzoffset(file_.get());
  checkUnpacked(read, unpacked_ += got, limits::kGzipRatio);
  monitor_.reached(read, size_);
  return got;
}

}  // namespace streamscope
