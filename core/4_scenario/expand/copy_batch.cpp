#include "core/4_scenario/expand/copy_batch.h"

#include "core/4_scenario/program/copies.h"

namespace streamscope {

void addToBatch(program::Batch& batch, Index<program::Stream> stream, const program::Call& call,
                const FieldReader& fields, const Program& program) {
  const program::Copy& copy = *call.as<program::Copy>();
  const auto isPinned = [](const program::Region& region) {
    return region.memory == Memory::Pinned || region.memory == Memory::Mapped;
  };
  if (call.stream != stream) {
    fields.fail("stream", "must be the stream of the batch");
  }
  if (copy.from.is2D()) {
    fields.fail("from", "a batch copies plain ranges, without rows");
  }
  const bool isUpload = isPinned(copy.from) && copy.to.memory == Memory::Device;
  const bool isDownload = isPinned(copy.to) && copy.from.memory == Memory::Device;
  if (!isUpload && !isDownload) {
    fields.fail("from",
                "a batch copies between pinned and device memory; CUDA makes other copies one by "
                "one, so put this one outside it");
  }
  if (!batch.copies.empty() &&
      directionOf(copy, program) != directionOf(batch.copies.front(), program)) {
    fields.fail("from", "the copies of a batch all go one way; make a batch for each direction");
  }
  batch.copies.push_back(copy);
  batch.bytes += copy.from.bytes();
}

}  // namespace streamscope
