// What the Sanitizer API calls before each access to global memory in a patched kernel.

#include <sanitizer_patching.h>

#include "cupti/patches/protocol.h"

namespace {

using namespace streamscope;
using namespace streamscope::patches;

__device__ __forceinline__ Word ticketIn(Word data) {
  return data >> kTicketShift & (kTickets - 1);
}

/// Zero if this kernel of a graph is not watched.
__device__ __forceinline__ Word cellOfThisGrid(const Pool& pool, Word data) {
  Word grid;
  asm("mov.u64 %0, %%gridid;" : "=l"(grid));
  grid &= kAddressMask;
  const unsigned bits = data & kTableMask;
  const Word* const table = pool.mailbox->cells + ticketIn(data) * Mailbox::kCellsForTicket;
  for (unsigned place = grid * kScatter >> (64 - bits);; ++place) {
    const Word cell = __ldg(table + (place & ((1U << bits) - 1)));
    if (cell == 0 || (cell & kAddressMask) == grid) {
      return cell;
    }
  }
}

struct Launch {
  __device__ explicit Launch(const void* given) : Launch(reinterpret_cast<Word>(given)) {}
  __device__ explicit Launch(Word data)
      : pool(*reinterpret_cast<Pool*>(data & kAddressMask & ~kTableMask)) {
    const Word own = (data & kTableMask) == 0 ? data : cellOfThisGrid(pool, data);
    isWatched = own != 0;
    ticket = ticketIn(own);
    hasFlagInstructions = (own & kTopBit) != 0;
  }

  Pool& pool;
  bool isWatched;
  Word ticket;
  bool hasFlagInstructions;
};

/// Null if the table is too full. A page can get a second slot when another launch frees one, which
/// does no harm.
__device__ __forceinline__ Word* bitsOf(const Pool& pool, Word key) {
  constexpr unsigned kMostTries = 64;
  const unsigned first = key * kScatter >> 40;
  for (unsigned tries = 0; tries < kMostTries; ++tries) {
    const unsigned slot = (first + tries * (tries + 1) / 2) & (pool.slots - 1);
    Word found = __ldcg(&pool.keys[slot]);
    found = found == 0 ? atomicCAS(&pool.keys[slot], 0, key) : found;
    if (found == key || found == 0) {
      return pool.bits + Word{slot} * kWordsInSlot;
    }
  }
  return nullptr;
}

__device__ __forceinline__ void mark(const Launch& launch, Touch touch, Word start, Word end) {
  if (!launch.isWatched) {
    return;
  }
  const bool isCoarse = (start | end) % kCoarseBytes == 0;
  const Word key = kTopBit | launch.ticket << kTicketShift | Word(touch) << kTouchShift |
                   (isCoarse ? kCoarseBit : 0);
  const Word last = isCoarse ? end / kCoarseBytes : end;
  Word* bits = nullptr;
  for (Word bit = isCoarse ? start / kCoarseBytes : start; bit < last; bit = (bit | 63) + 1) {
    bits = bits == nullptr || bit % kBitsInSlot == 0 ? bitsOf(launch.pool, key | bit / kBitsInSlot)
                                                     : bits;
    if (bits == nullptr) {
      launch.pool.hasOverflowed[launch.ticket] = 1;
      return;
    }
    const Word count = min(last - bit, 64 - bit % 64);
    atomicOr(&bits[bit % kBitsInSlot / 64], ~Word{0} >> (64 - count) << bit % 64);
  }
}

/// Joins the accesses of neighbouring threads. Returns false for all but the first of each run.
__device__ __forceinline__ bool leadsRun(Word pc, Word start, Word& end) {
  unsigned lane;
  asm("mov.u32 %0, %%laneid;" : "=r"(lane));
  const unsigned peers = __match_any_sync(__activemask(), pc);
  const unsigned below = peers & ((1U << lane) - 1);
  const unsigned neighbour = below == 0 ? lane : 31 - __clz(below);
  const Word itsStart = __shfl_sync(peers, start, neighbour);
  const Word itsEnd = __shfl_sync(peers, end, neighbour);
  const bool leads = below == 0 || start < itsStart || start > itsEnd || end < itsEnd;
  const unsigned laterLeaders = __ballot_sync(peers, leads) & ~((2U << lane) - 1);
  const unsigned beforeNextRun = (laterLeaders & -laterLeaders) - 1;
  end = __shfl_sync(peers, end, 31 - __clz(peers & beforeNextRun));
  return leads;
}

/// A flag is one word. The same instructions over a longer run are a way round the cache.
__device__ __forceinline__ bool isOnFlag(const Launch& launch, Word pc, Word bytes) {
  if (!launch.hasFlagInstructions || bytes > sizeof(Word)) {
    return false;
  }
  const FlagInstructions& flags = launch.pool.mailbox->flagInstructions[launch.ticket];
  const Word place = (pc - __ldg(&flags.start)) / 16;
  const auto* bits =
      reinterpret_cast<const unsigned*>(__ldg(reinterpret_cast<const Word*>(&flags.bits)));
  return place < __ldg(&flags.count) && (__ldg(bits + place / 32) >> place % 32 & 1) != 0;
}

__device__ __noinline__ SanitizerPatchResult note(const void* data, Word pc, Touch touch,
                                                  Word start, Word bytes) {
  Word end = start + bytes;
  if (start == 0 || !leadsRun(pc, start, end)) {
    return SANITIZER_PATCH_SUCCESS;
  }
  const Launch launch(data);
  if (isOnFlag(launch, pc, end - start)) {
    if (touch == Touch::Update) {
      mark(launch, Touch::Poll, start, end);
    }
    touch = touch == Touch::Read ? Touch::Poll : Touch::Update;
  }
  mark(launch, touch, start, end);
  return SANITIZER_PATCH_SUCCESS;
}

__device__ Word bulkBytes(unsigned blocks) {
  return (blocks & 0xffff) * 16;
}

}  // namespace

#define PATCH extern "C" __device__ __noinline__ SanitizerPatchResult

PATCH onAccess(void* data, uint64_t pc, void* address, uint32_t bytes, uint32_t flags,
               const void*) {
  const bool reads = (flags & SANITIZER_MEMORY_DEVICE_FLAG_READ) != 0;
  const bool writes = (flags & SANITIZER_MEMORY_DEVICE_FLAG_WRITE) != 0;
  if (data == nullptr || (flags & SANITIZER_MEMORY_DEVICE_FLAG_PREFETCH) != 0) {
    return SANITIZER_PATCH_SUCCESS;
  }
  const Touch touch = !writes ? Touch::Read : reads ? Touch::Update : Touch::Write;
  return note(data, pc, touch, reinterpret_cast<Word>(address), bytes);
}

PATCH onCopyToShared(void* data, uint64_t pc, void* from, uint32_t, uint32_t bytes) {
  return data == nullptr ? SANITIZER_PATCH_SUCCESS
                         : note(data, pc, Touch::Read, reinterpret_cast<Word>(from), bytes);
}

PATCH onBulkLoad(void* data, uint64_t pc, uint64_t from, uint32_t, uint32_t, uint32_t blocks,
                 uint32_t) {
  return data == nullptr ? SANITIZER_PATCH_SUCCESS
                         : note(data, pc, Touch::Read, from, bulkBytes(blocks));
}

PATCH onBulkStore(void* data, uint64_t pc, uint64_t to, uint32_t, uint32_t blocks) {
  return data == nullptr ? SANITIZER_PATCH_SUCCESS
                         : note(data, pc, Touch::Write, to, bulkBytes(blocks));
}

PATCH onBulkReduction(void* data, uint64_t pc, uint64_t to, uint32_t, uint32_t blocks) {
  return data == nullptr ? SANITIZER_PATCH_SUCCESS
                         : note(data, pc, Touch::Update, to, bulkBytes(blocks));
}

PATCH onMalloc(void* data, uint64_t, void* block, uint64_t bytes) {
  const Word start = reinterpret_cast<Word>(block);
  if (data != nullptr && block != nullptr) {
    const Launch launch(data);
    mark(launch, Touch::Free, start, start + 1);
    mark(launch, Touch::Free, start + bytes, start + bytes + 1);
  }
  return SANITIZER_PATCH_SUCCESS;
}
