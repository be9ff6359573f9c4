// A .sstrace. No mutation gets past a frame's checksum, so an input that lacks the header is taken
// for bare messages, with a separator between them, and is framed here.

#include "core/1_base/frames.h"
#include "tests/fuzz/exercise.h"

void streamscope::fuzz::tryInput(std::string_view bytes) {
  if (bytes.starts_with(kTraceMagic)) {
    return exerciseFile(bytes);
  }
  std::string file;
  FrameWriter frames([&](std::string_view piece) { file += piece; });
  while (!bytes.empty()) {
    const std::string_view message = bytes.substr(0, bytes.find(kSeparator));
    frames.write(message);
    bytes.remove_prefix(std::min(bytes.size(), message.size() + kSeparator.size()));
  }
  exerciseFile(file);
}
