#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "core/1_base/byte_sink.h"
#include "core/1_base/error.h"

// The container of trace files and of the worker's input and output: a header, and then
// length-prefixed zstd frames with checksums, each of which holds one message.
namespace streamscope {

inline constexpr std::string_view kTraceMagic{"SSTRACE\0", 8};

/// Rises only when an older reader would misread a newer file; new columns and tables need no rise.
inline constexpr std::uint32_t kTraceVersion = 1;

/// Refuses a version of the trace format that this release cannot read.
void checkTraceVersion(std::uint64_t version);

class FrameWriter {
 public:
  /// Writes the header.
  explicit FrameWriter(ByteSink sink);

  /// Hands the sink one whole frame.
  void write(std::string_view message);

 private:
  ByteSink sink_;
};

/// Takes bytes as they arrive, cut anywhere, and gives back whole messages.
class FrameReader {
 public:
  void feed(std::string_view bytes);

  /// The next message, valid until the next call, or nothing until more bytes come.
  /// Throws `FormatError`.
  std::optional<std::string_view> next();

  /// As `next`, but the message is left in its frame, for `unpackFrame`.
  std::optional<std::string_view> nextFrame();

 private:
  [[nodiscard]] std::string_view unread() const { return std::string_view(input_).substr(used_); }
  bool readHeader();

  std::string input_;
  std::size_t used_ = 0;
  bool headerRead_ = false;
  std::string message_;
};

/// The length of the message that a frame holds. Throws `FormatError`.
std::size_t unpackedSize(std::string_view frame);

/// Throws `LimitError` if a file has unpacked to more than `ratio` lets it.
void checkUnpacked(std::uint64_t read, std::uint64_t unpacked, std::uint64_t ratio);

/// The message that a frame holds. `message` can be an earlier one, whose memory it then takes
/// over. Throws `FormatError`.
std::string unpackFrame(std::string_view frame, std::string message = {});

}  // namespace streamscope
