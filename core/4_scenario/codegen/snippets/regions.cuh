#pragma once

// `rows` runs of `width` bytes, each starting `pitch` after the last.
struct Region {
  char* address;
  size_t width;
  size_t rows = 1;
  size_t pitch = 0;
};

// Shares a region out among the grid's threads, a word at a time.
template <class Word, class Touch>
__device__ void forEachWord(Region region, Touch touch) {
  const size_t perRow = region.width / sizeof(Word);
  const size_t first = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  const size_t threads = size_t{gridDim.x} * blockDim.x;
  if (region.rows == 1) {
    for (size_t i = first; i < perRow; i += threads) {
      touch(reinterpret_cast<Word*>(region.address) + i);
    }
    return;
  }
  for (size_t i = first; i < perRow * region.rows; i += threads) {
    touch(reinterpret_cast<Word*>(region.address + i / perRow * region.pitch) + i % perRow);
  }
}

__device__ inline bool isAligned(Region region) {
  return (reinterpret_cast<size_t>(region.address) | region.width | region.pitch) % 16 == 0;
}

__device__ unsigned checksum;  // Written to, in theory, so that the compiler keeps the reads.

__device__ inline void readRegion(Region region) {
  unsigned sum = 0;
  if (isAligned(region)) {
    forEachWord<uint4>(region, [&](const uint4* at) {
      const uint4 word = __ldcg(at);
      sum += word.x + word.y + word.z + word.w;
    });
  } else {
    forEachWord<char>(region, [&](const char* at) { sum += __ldcg(at); });
  }
  if (sum == 0x12345678) {
    checksum = sum;
  }
}

__device__ inline void writeRegion(Region region) {
  if (isAligned(region)) {
    forEachWord<uint4>(region, [](uint4* at) { *at = {}; });
  } else {
    forEachWord<char>(region, [](char* at) { *at = 0; });
  }
}

// A kernel that only takes time touches just the two ends of what it stands for, which is enough
// for a check of this program to find its races. The last thread does that while the first spins.
template <bool Writes>
__device__ void touchEnds(Region region) {
  if (blockIdx.x == 0 && threadIdx.x == blockDim.x - 1) {
    char* const last = region.address + (region.rows - 1) * region.pitch + region.width - 1;
    if (Writes) {
      *region.address = *last = 0;
    } else if (*region.address == 0x12 && *last == 0x34) {
      checksum = 1;
    }
  }
}

// Each block copies its share of a plain range into its shared memory.
__device__ inline void loadShare(Region region) {
  extern __shared__ uint4 shared[];
  const size_t share = (region.width + gridDim.x - 1) / gridDim.x;
  const size_t begin = min(blockIdx.x * share, region.width);
  const Region mine{region.address + begin, min(share, region.width - begin)};
  if (isAligned(mine)) {
    for (size_t i = threadIdx.x; i < mine.width / sizeof(uint4); i += blockDim.x) {
      shared[i] = __ldcg(reinterpret_cast<const uint4*>(mine.address) + i);
    }
  } else {
    for (size_t i = threadIdx.x; i < mine.width; i += blockDim.x) {
      reinterpret_cast<char*>(shared)[i] = __ldcg(mine.address + i);
    }
  }
}
