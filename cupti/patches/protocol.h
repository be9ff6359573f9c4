#pragma once

#include <cstdint>

#include "core/2_rules/cuda_terms.h"

// What the code on the GPU shares with the watcher.
//
// A patched kernel sets a bit for each byte that it touches, in the slots of a hash table of pages.
// Then `collect` runs in the same stream, sends the runs of bits to the host, and frees the slots.
// So nothing waits for a kernel, and kernels that must run together can.
//
// The Sanitizer API gives all the kernels of one branch of a graph the data that was set last. So
// those of a launch are all given the same, and find their own tickets by their grid's id.
//
// NOLINTBEGIN(modernize-avoid-c-arrays): code on the GPU cannot use std::array.
namespace streamscope::patches {

using Word = unsigned long long;

/// Each launch that is watched has a ticket until its pieces have arrived.
inline constexpr std::uint32_t kTickets = 1 << 15;
inline constexpr std::uint32_t kWordsInSlot = 128;
inline constexpr std::uint32_t kBitsInSlot = 64 * kWordsInSlot;
/// Runs that start and end at multiples of this many bytes, as most do, get a bit for each.
inline constexpr std::uint32_t kCoarseBytes = 16;

inline constexpr unsigned kTicketShift = 48;
inline constexpr Word kAddressMask = (Word{1} << kTicketShift) - 1;
inline constexpr Word kTopBit = Word{1} << 63;
inline constexpr Word kTableMask = 0xff;              ///< CUDA aligns allocations to 256 bytes.
inline constexpr Word kScatter = 0x9e3779b97f4a7c15;  ///< The top bits of a product are a hash.

/// One message to the host. Each half has the top bit set in every other lap of the ring.
struct alignas(16) Entry {
  /// Those that are not a `Touch`.
  enum Kind : std::uint8_t { End = 5, EndOfOverflow = 6, Time = 7 };
  static constexpr unsigned kPitchShift = 18;
  static constexpr unsigned kRowsShift = 36;
  static constexpr unsigned kKindShift = 50;

  Word place;  ///< The ticket and the address. For `Time`, the time in place of the address.
  Word shape;  ///< The kind, the rows, the pitch and the width. For `Time`, its number below.
};

/// The instructions of a kernel that can be on flags.
struct FlagInstructions {
  Word start;
  Word count;
  const std::uint32_t* bits;
};

/// In the host's memory.
struct Mailbox {
  static constexpr std::uint32_t kEntries = 1 << 19;
  static constexpr std::uint32_t kBitWords = 1 << 20;
  static constexpr std::uint32_t kCellsForTicket = 4;

  Entry ring[kEntries];
  Word read;  ///< How many entries the host has taken.
  FlagInstructions flagInstructions[kTickets];
  std::uint32_t bits[kBitWords];
  /// The launch of a graph has a hash table in those of its tickets. A cell is zero, or the data of
  /// one kernel with the id of its grid in place of the address.
  Word cells[kTickets * kCellsForTicket];
};

/// In the GPU's memory. A patch is given its address, with the ticket above that, and the top bit
/// if the ticket has flag instructions. For a graph, it is the first ticket, and the lowest bits
/// hold the logarithm of the size of its table.
struct Pool {
  Mailbox* mailbox;
  Word* keys;  ///< Zero for a free slot.
  Word* bits;
  std::uint32_t slots;  ///< A power of two.
  Word written;
  std::uint32_t blocksDone[kTickets];
  std::uint32_t hasOverflowed[kTickets];
};

// A key has the top bit, the ticket, the touch, this, and the number of the page.
inline constexpr Word kCoarseBit = Word{1} << 44;
inline constexpr unsigned kTouchShift = 45;

}  // namespace streamscope::patches
// NOLINTEND(modernize-avoid-c-arrays)
