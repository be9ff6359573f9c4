#include "cupti/watcher/probe.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <thread>
#include <utility>

// In patches/images.s.
extern "C" [[gnu::visibility("hidden")]] const char kPatchesImage;
extern "C" [[gnu::visibility("hidden")]] const char kKernelsImage;

namespace streamscope::watcher {
namespace {

using namespace patches;

/// They take 512 MiB, and cover 64 GiB that is touched in whole words. A small GPU gets fewer.
constexpr std::size_t kMostSlots = 1 << 19;
constexpr std::size_t kSlotBytes = (kWordsInSlot + 1) * sizeof(Word);

thread_local bool isMakingProbe = false;

template <class Target>
Target* pointerTo(CUdeviceptr address) {
  return std::bit_cast<Target*>(address);
}

Word bitsOf(Word word, unsigned from, unsigned to) {
  return (word & ((Word{1} << to) - 1)) >> from;
}

std::span<Word> tableOf(Mailbox& mailbox, Word dataOfGraph) {
  return {&mailbox.cells[bitsOf(dataOfGraph, kTicketShift, 63) * Mailbox::kCellsForTicket],
          std::size_t{1} << (dataOfGraph & kTableMask)};
}

}  // namespace

void Probe::addPatches(CUcontext context) {
  isMakingProbe = true;
  sanitizer().sanitizerAddPatches(&kPatchesImage, context);
  isMakingProbe = false;
}

std::unique_ptr<Probe> Probe::make(CUcontext context) {
  const InContext current(context);
  std::unique_ptr<Probe> probe(new Probe(context));
  isMakingProbe = true;
  const bool isSetUp = probe->mailbox_ && probe->setUp();
  isMakingProbe = false;
  return isSetUp ? std::move(probe) : nullptr;
}

bool Probe::isBeingMade() {
  return isMakingProbe;
}

bool Probe::setUp() {
  const Driver& cuda = driver();
  std::size_t free = 0;
  std::size_t total = 0;
  cuda.cuMemGetInfo(&free, &total);
  const std::size_t slots = std::min(std::bit_floor(free / 16 / kSlotBytes), kMostSlots);
  const std::size_t bytes = sizeof(Pool) + slots * kSlotBytes;
  CUmodule module = nullptr;
  CUdeviceptr mailbox = 0;
  if (slots == 0 || cuda.cuModuleLoadData(&module, &kKernelsImage) != CUDA_SUCCESS ||
      cuda.cuModuleGetFunction(&collect_, module, "collect") != CUDA_SUCCESS ||
      cuda.cuModuleGetFunction(&tellTime_, module, "tellTime") != CUDA_SUCCESS ||
      cuda.cuEventCreate(&drained_, CU_EVENT_DISABLE_TIMING) != CUDA_SUCCESS ||
      cuda.cuMemAlloc(&pool_, bytes) != CUDA_SUCCESS ||
      cuda.cuMemHostRegister(mailbox_.get(), sizeof(Mailbox), CU_MEMHOSTREGISTER_DEVICEMAP) !=
          CUDA_SUCCESS) {
    return false;
  }
  cuda.cuMemHostGetDevicePointer(&mailbox, mailbox_.get(), 0);
  mailboxOnGpu_ = pointerTo<Mailbox>(mailbox);
  Word* const keys = pointerTo<Word>(pool_ + sizeof(Pool));
  const auto pool = std::make_unique<Pool>();
  pool->mailbox = mailboxOnGpu_;
  pool->keys = keys;
  pool->bits = keys + slots;
  pool->slots = static_cast<std::uint32_t>(slots);
  cuda.cuMemsetD8(pool_, 0, bytes);
  cuda.cuMemcpyHtoD(pool_, pool.get(), sizeof(Pool));
  return cuda.cuStreamSynchronize(nullptr) == CUDA_SUCCESS;
}

std::optional<FlagInstructions> Probe::store(std::uint64_t start,
                                             std::span<const std::uint32_t> bits) {
  if (storedWords_ + bits.size() > Mailbox::kBitWords) {
    return std::nullopt;
  }
  const std::size_t first = std::exchange(storedWords_, storedWords_ + bits.size());
  std::ranges::copy(bits, &mailbox_->bits[first]);
  return FlagInstructions{start, 32 * bits.size(), &mailboxOnGpu_->bits[first]};
}

const void* Probe::dataFor(std::uint32_t ticket, const std::optional<FlagInstructions>& flags) {
  mailbox_->flagInstructions[ticket] = flags.value_or(FlagInstructions());
  return pointerTo<void>(pool_ | Word{ticket} << kTicketShift | (flags ? kTopBit : 0));
}

const void* Probe::dataForGraph(std::uint32_t firstTicket, std::uint32_t count) const {
  const Word bits = std::bit_width(count * Mailbox::kCellsForTicket) - 1;
  const Word data = pool_ | Word{firstTicket} << kTicketShift | bits;
  std::ranges::fill(tableOf(*mailbox_, data), 0);
  return pointerTo<void>(data);
}

void Probe::addToGraph(const void* ofGraph, std::uint64_t grid, const void* own) const {
  const auto data = std::bit_cast<Word>(ofGraph);
  const std::span table = tableOf(*mailbox_, data);
  grid &= kAddressMask;
  Word place = grid * kScatter >> (64 - (data & kTableMask));
  while (table[place] != 0) {
    place = (place + 1) % table.size();
  }
  table[place] = (std::bit_cast<Word>(own) & ~kAddressMask) | grid;
}

void Probe::launch(CUfunction kernel, CUstream stream, unsigned width, void** arguments) {
  driver().cuLaunchKernel(kernel, width, 1, 1, width, 1, 1, 0, stream, arguments, nullptr);
}

void Probe::collect(CUstream stream, std::uint32_t firstTicket, std::uint32_t count) const {
  CUdeviceptr pool = pool_;
  launch(collect_, stream, 256, std::array<void*, 3>{&pool, &firstTicket, &count}.data());
}

void Probe::tellTime(CUstream stream, std::uint64_t number) const {
  CUdeviceptr pool = pool_;
  launch(tellTime_, stream, 1, std::array<void*, 2>{&pool, &number}.data());
}

bool Probe::read(const Listener& listener) {
  const std::atomic_ref taken(mailbox_->read);
  const Word first = taken;
  Word index = first;
  for (; index - first < Mailbox::kEntries; ++index) {
    Entry& entry = mailbox_->ring[index % Mailbox::kEntries];
    const Word place = std::atomic_ref(entry.place).load(std::memory_order_acquire);
    const Word shape = std::atomic_ref(entry.shape).load(std::memory_order_acquire);
    const Word lap = index / Mailbox::kEntries % 2 == 0 ? kTopBit : 0;
    if ((place & kTopBit) != lap || (shape & kTopBit) != lap) {
      break;
    }
    const auto ticket = static_cast<std::uint32_t>(bitsOf(place, kTicketShift, 63));
    if (const Word kind = bitsOf(shape, Entry::kKindShift, 63); kind == Entry::Time) {
      listener.onTime(bitsOf(shape, 0, Entry::kKindShift),
                      static_cast<Nanos>(place & kAddressMask));
    } else if (kind >= Entry::End) {
      listener.onEnd(ticket, kind == Entry::End);
    } else {
      listener.onPiece(ticket, {static_cast<Touch>(kind),
                                {place & kAddressMask, bitsOf(shape, 0, Entry::kPitchShift),
                                 bitsOf(shape, Entry::kRowsShift, Entry::kKindShift),
                                 bitsOf(shape, Entry::kPitchShift, Entry::kRowsShift)}});
    }
  }
  taken = index;
  return index != first;
}

bool Probe::drain(Nanos patience, const std::function<void()>& meanwhile) const {
  const InContext current(context_);
  if (driver().cuCtxRecordEvent(context_, drained_) != CUDA_SUCCESS) {
    return false;
  }
  const Nanos until = spool::now() + patience;
  CUresult state = driver().cuEventQuery(drained_);
  for (; state == CUDA_ERROR_NOT_READY && spool::now() < until;
       state = driver().cuEventQuery(drained_)) {
    meanwhile();
    std::this_thread::sleep_for(std::chrono::microseconds(100));
  }
  return state == CUDA_SUCCESS;
}

}  // namespace streamscope::watcher
