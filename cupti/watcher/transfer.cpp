#include "cupti/watcher/transfer.h"

#include <algorithm>
#include <bit>

namespace streamscope::watcher {

void Transfer::add(const Sanitizer_MemcpyData& copy, const MemoryMap& memory) {
  const bool fromHost = copy.direction == SANITIZER_MEMCPY_DIRECTION_HOST_TO_HOST ||
                        copy.direction == SANITIZER_MEMCPY_DIRECTION_HOST_TO_DEVICE;
  const bool toHost = copy.direction == SANITIZER_MEMCPY_DIRECTION_HOST_TO_HOST ||
                      copy.direction == SANITIZER_MEMCPY_DIRECTION_DEVICE_TO_HOST;
  const std::uint64_t rows = std::max<std::uint64_t>(copy.height, 1);
  const std::uint64_t layers = std::max<std::uint64_t>(copy.depth, 1);
  const auto addSide = [&](Touch touch, races::Address address, Bytes pitch,
                           std::uint64_t rowsInLayer, bool isOnHost) {
    const Memory known = memory.kindAt(address);
    const Memory usual = isOnHost ? Memory::Pageable : Memory::Device;
    const Memory kind = known == Memory::Unknown ? usual : known;
    if (copy.size == 0 || kind == Memory::Pageable ||
        address == 0) {  // A CUDA array has no address.
      return kind;
    }
    if (layers == 1) {
      footprint.push_back(
          races::Access::to(touch, {address, rows == 1 ? copy.size : copy.width, rows, pitch}));
      return kind;
    }
    std::vector<races::Piece> pieces;
    pieces.reserve(layers);
    for (std::uint64_t layer = 0; layer < layers; ++layer) {
      pieces.push_back({touch, {address + layer * rowsInLayer * pitch, copy.width, rows, pitch}});
    }
    std::ranges::move(races::footprintOf(std::move(pieces), {}), std::back_inserter(footprint));
    return kind;
  };
  op.kind = OpKind::Copy;
  op.from = addSide(Touch::Read, copy.srcAddress, copy.srcPitch, rowsInLayers.first, fromHost);
  op.to = addSide(Touch::Write, copy.dstAddress, copy.dstPitch, rowsInLayers.second, toHost);
  op.bytes += copy.size;
  op.rows = rows == 1 ? 0 : static_cast<std::uint32_t>(rows);
  if (isHostMemory(op.from)) {
    op.direction = isHostMemory(op.to) ? CopyDirection::HostToHost : CopyDirection::HostToDevice;
  } else {
    op.direction =
        isHostMemory(op.to) ? CopyDirection::DeviceToHost : CopyDirection::DeviceToDevice;
  }
}

void Transfer::add(const CUDA_MEMCPY3D& copy, const MemoryMap& memory) {
  const auto addressOf = [](CUmemorytype type, const void* host, CUdeviceptr device, Bytes offset) {
    const races::Address start =
        type == CU_MEMORYTYPE_HOST ? std::bit_cast<races::Address>(host) : device;
    return type == CU_MEMORYTYPE_ARRAY ? 0 : start + offset;
  };
  const bool fromHost = copy.srcMemoryType == CU_MEMORYTYPE_HOST;
  const auto toHost = fromHost ? SANITIZER_MEMCPY_DIRECTION_HOST_TO_HOST
                               : SANITIZER_MEMCPY_DIRECTION_DEVICE_TO_HOST;
  const auto toDevice = fromHost ? SANITIZER_MEMCPY_DIRECTION_HOST_TO_DEVICE
                                 : SANITIZER_MEMCPY_DIRECTION_DEVICE_TO_DEVICE;
  rowsInLayers = {copy.srcHeight, copy.dstHeight};
  add({.srcAddress =
           addressOf(copy.srcMemoryType, copy.srcHost, copy.srcDevice,
                     (copy.srcZ * copy.srcHeight + copy.srcY) * copy.srcPitch + copy.srcXInBytes),
       .dstAddress =
           addressOf(copy.dstMemoryType, copy.dstHost, copy.dstDevice,
                     (copy.dstZ * copy.dstHeight + copy.dstY) * copy.dstPitch + copy.dstXInBytes),
       .size = copy.WidthInBytes * copy.Height * copy.Depth,
       .width = copy.WidthInBytes,
       .height = copy.Height,
       .depth = copy.Depth,
       .srcPitch = copy.srcPitch,
       .dstPitch = copy.dstPitch,
       .direction = copy.dstMemoryType == CU_MEMORYTYPE_HOST ? toHost : toDevice},
      memory);
}

void Transfer::add(races::Address from, races::Address to, Bytes bytes, const MemoryMap& memory) {
  add({.srcAddress = from,
       .dstAddress = to,
       .size = bytes,
       .direction = SANITIZER_MEMCPY_DIRECTION_HOST_TO_HOST},
      memory);
}

void Transfer::add(const Sanitizer_MemsetData& fill, const MemoryMap& memory) {
  const Stripes bytes{fill.address, fill.width * fill.elementSize,
                      std::max<std::uint64_t>(fill.height, 1), fill.pitch};
  op.kind = OpKind::Memset;
  op.to = memory.kindAt(fill.address);
  op.bytes += bytes.width * bytes.rows;
  if (bytes.width > 0) {
    footprint.push_back(races::Access::to(Touch::Write, bytes));
  }
}

std::string_view Transfer::label() const {
  if (op.kind == OpKind::Memset) {
    return "memset";
  }
  if (op.direction == CopyDirection::HostToDevice) {
    return "upload";
  }
  return op.direction == CopyDirection::DeviceToHost ? "download" : "copy";
}

races::Footprint footprintOfValues(std::span<const CUstreamBatchMemOpParams> operations) {
  races::Footprint footprint;
  for (const CUstreamBatchMemOpParams& each : operations) {
    const bool isLong = each.operation == CU_STREAM_MEM_OP_WAIT_VALUE_64 ||
                        each.operation == CU_STREAM_MEM_OP_WRITE_VALUE_64;
    const Bytes bytes = isLong ? 8 : 4;
    if (each.operation == CU_STREAM_MEM_OP_WAIT_VALUE_32 ||
        each.operation == CU_STREAM_MEM_OP_WAIT_VALUE_64) {
      footprint.push_back(races::Access::to(Touch::Poll, {each.waitValue.address, bytes}));
    } else if (isLong || each.operation == CU_STREAM_MEM_OP_WRITE_VALUE_32) {
      footprint.push_back(races::Access::to(Touch::Update, {each.writeValue.address, bytes}));
    }
  }
  return footprint;
}

}  // namespace streamscope::watcher
