// The watcher's own kernels, which it puts among the program's work.

#include "cupti/patches/protocol.h"

namespace {

using namespace streamscope::patches;

/// It waits while the ring is full. The earliest entry that is waiting always has room.
__device__ void send(Pool& pool, Word place, Word kind, Word shape) {
  const Word index = atomicAdd(&pool.written, 1);
  while (index - *static_cast<volatile Word*>(&pool.mailbox->read) >= Mailbox::kEntries) {
    __nanosleep(10'000);
  }
  const Word lap = index / Mailbox::kEntries % 2 == 0 ? kTopBit : 0;
  __stwt(reinterpret_cast<ulonglong2*>(&pool.mailbox->ring[index % Mailbox::kEntries]),
         make_ulonglong2(lap | place, lap | kind << Entry::kKindShift | shape));
}

/// Takes the runs of one page in order, and sends those that are evenly spaced as one piece.
class RunSender {
 public:
  __device__ RunSender(Pool& pool, Word key) : pool_(pool), key_(key) {}

  __device__ void add(Word start, Word end) {
    if (rows_ > 0 && end - start == width_ && (rows_ == 1 || start == first_ + rows_ * pitch_)) {
      pitch_ = rows_++ == 1 ? start - first_ : pitch_;
      return;
    }
    flush();
    first_ = start;
    width_ = end - start;
    rows_ = 1;
    pitch_ = 0;
  }

  __device__ void flush() const {
    if (rows_ > 0) {
      const Word unit = (key_ & kCoarseBit) != 0 ? kCoarseBytes : 1;
      const Word page = key_ & (kCoarseBit - 1);
      send(pool_, (key_ & ~kAddressMask & ~kTopBit) | (page * kBitsInSlot + first_) * unit,
           key_ >> kTouchShift & 7,
           rows_ << Entry::kRowsShift | pitch_ * unit << Entry::kPitchShift | width_ * unit);
    }
  }

 private:
  Pool& pool_;
  Word key_;
  Word first_ = 0;
  Word width_ = 0;
  Word rows_ = 0;
  Word pitch_ = 0;
};

__device__ void emptySlot(Pool& pool, Word slot, Word key) {
  Word* const bits = pool.bits + slot * kWordsInSlot;
  RunSender runs(pool, key);
  Word start = 0;
  Word isInRun = 0;
  for (Word place = 0; place < kWordsInSlot; ++place) {
    const Word word = __ldcg(bits + place);
    __stcg(bits + place, Word{0});
    for (Word edges = word ^ (word << 1 | isInRun); edges != 0; edges &= edges - 1) {
      const Word edge = place * 64 + __ffsll(edges) - 1;
      if ((isInRun ^= 1) == 0) {
        runs.add(start, edge);
      }
      start = edge;
    }
  }
  if (isInRun != 0) {
    runs.add(start, kBitsInSlot);
  }
  runs.flush();
  __threadfence();
  atomicExch(&pool.keys[slot], 0);
}

}  // namespace

/// Sends all that the launches with `count` tickets from `first` have touched, and then their ends.
extern "C" __global__ void collect(Pool* pool, unsigned first, unsigned count) {
  for (unsigned slot = blockIdx.x * blockDim.x + threadIdx.x; slot < pool->slots;
       slot += gridDim.x * blockDim.x) {
    const Word key = __ldcg(&pool->keys[slot]);
    if (key != 0 && (key >> kTicketShift & (kTickets - 1)) - first < count) {
      emptySlot(*pool, slot, key);
    }
  }
  __threadfence();
  __syncthreads();
  if (__syncthreads_or(threadIdx.x == 0 &&
                       atomicInc(&pool->blocksDone[first], gridDim.x - 1) == gridDim.x - 1)) {
    for (Word ticket = first + threadIdx.x; ticket < first + count; ticket += blockDim.x) {
      const bool hasOverflowed = atomicExch(&pool->hasOverflowed[ticket], 0) != 0;
      send(*pool, ticket << kTicketShift, hasOverflowed ? Entry::EndOfOverflow : Entry::End, 0);
    }
  }
}

extern "C" __global__ void tellTime(Pool* pool, Word number) {
  Word time;
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(time));
  send(*pool, time & kAddressMask, Entry::Time, number);
}
