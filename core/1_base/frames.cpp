#include "core/1_base/frames.h"

#include <bit>
#include <cstring>
#include <memory>
#include <utility>

#include <zstd.h>

#include "core/1_base/file_limits.h"
#include "core/1_base/units.h"

namespace streamscope {
namespace {

static_assert(std::endian::native == std::endian::little, "numbers are written as they are held");

constexpr std::size_t kWordBytes = sizeof(std::uint32_t);

/// Far above what a writer makes, and a bound on what a damaged length can make a reader allocate.
constexpr std::size_t kLargestMessage = std::size_t{256} << 20;

std::string encodeWord(std::size_t value) {
  const auto word = static_cast<std::uint32_t>(value);
  std::string bytes(kWordBytes, '\0');
  std::memcpy(bytes.data(), &word, kWordBytes);
  return bytes;
}

std::uint32_t decodeWord(std::string_view bytes) {
  std::uint32_t word = 0;
  std::memcpy(&word, bytes.data(), kWordBytes);
  return word;
}

}  // namespace

void checkTraceVersion(std::uint64_t version) {
  if (version != kTraceVersion) {
    throw FormatError(
        "it has format version {}, and this Streamscope reads version {}; a later version needs a "
        "newer Streamscope",
        version, kTraceVersion);
  }
}

FrameWriter::FrameWriter(ByteSink sink) : sink_(std::move(sink)) {
  sink_(std::string(kTraceMagic) + encodeWord(kTraceVersion));
}

void FrameWriter::write(std::string_view message) {
  const std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context(ZSTD_createCCtx(),
                                                                     ZSTD_freeCCtx);
  ZSTD_CCtx_setParameter(context.get(), ZSTD_c_checksumFlag, 1);
  std::string frame(kWordBytes + ZSTD_compressBound(message.size()), '\0');
  const std::size_t size = ZSTD_compress2(
      context.get(), &frame[kWordBytes], frame.size() - kWordBytes, message.data(), message.size());
  if (ZSTD_isError(size) != 0) {
    throw std::bad_alloc();  // With room for the worst case, nothing else can go wrong.
  }
  frame.resize(kWordBytes + size);
  sink_(frame.replace(0, kWordBytes, encodeWord(size)));
}

void FrameReader::feed(std::string_view bytes) {
  input_.erase(0, std::exchange(used_, 0));
  input_ += bytes;
}

bool FrameReader::readHeader() {
  const std::string_view magic = unread().substr(0, kTraceMagic.size());
  if (!kTraceMagic.starts_with(magic)) {
    throw FormatError("it is not in Streamscope's format");
  }
  if (unread().size() < kTraceMagic.size() + kWordBytes) {
    return false;
  }
  checkTraceVersion(decodeWord(unread().substr(kTraceMagic.size())));
  used_ += kTraceMagic.size() + kWordBytes;
  return true;
}

std::optional<std::string_view> FrameReader::next() {
  const std::optional<std::string_view> frame = nextFrame();
  if (!frame) {
    return std::nullopt;
  }
  message_ = unpackFrame(*frame, std::move(message_));
  return message_;
}

std::optional<std::string_view> FrameReader::nextFrame() {
  headerRead_ = headerRead_ || readHeader();
  if (!headerRead_ || unread().size() < kWordBytes) {
    return std::nullopt;
  }
  const std::size_t length = decodeWord(unread());
  if (length > kLargestMessage) {
    throw FormatError("a frame has an impossible length");
  }
  if (unread().size() < kWordBytes + length) {
    return std::nullopt;
  }
  const std::string_view frame = unread().substr(kWordBytes, length);
  used_ += kWordBytes + length;
  return frame;
}

void checkUnpacked(std::uint64_t read, std::uint64_t unpacked, std::uint64_t ratio) {
  if (unpacked > limits::kTraceBytes) {
    throw LimitError("it holds more than the limit of {}", formatBytes(limits::kTraceBytes));
  }
  if (unpacked > limits::kFreelyUnpacked + read * ratio) {
    throw LimitError("it unpacks to over {} times its size, which is the limit", ratio);
  }
}

std::size_t unpackedSize(std::string_view frame) {
  const auto size = ZSTD_getFrameContentSize(frame.data(), frame.size());
  if (size > kLargestMessage) {  // zstd's error values are the largest numbers.
    throw FormatError("a frame is damaged");
  }
  return size;
}

std::string unpackFrame(std::string_view frame, std::string message) {
  const std::size_t size = unpackedSize(frame);
  message.resize(size);
  if (ZSTD_decompress(message.data(), size, frame.data(), frame.size()) != size) {
    throw FormatError("a frame fails its checksum");
  }
  return message;
}

}  // namespace streamscope
