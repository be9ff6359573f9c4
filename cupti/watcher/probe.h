#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>

#include "core/3_trace/races/footprint.h"
#include "cupti/patches/protocol.h"
#include "cupti/watcher/libraries.h"

namespace streamscope::watcher {

/// The watcher's memory and kernels in one context. See patches/protocol.h.
class Probe {
 public:
  /// As soon as the context is there, since its first modules follow at once.
  static void addPatches(CUcontext context);
  /// Null if the GPU refuses any of it.
  static std::unique_ptr<Probe> make(CUcontext context);
  /// Whether this thread is in `make`, so that what CUDA reports is not the program's.
  static bool isBeingMade();

  /// Keeps the bits of a kernel for good. Nothing if there is no more room.
  std::optional<patches::FlagInstructions> store(std::uint64_t start,
                                                 std::span<const std::uint32_t> bits);
  /// What the patches of a launch are to be given.
  const void* dataFor(std::uint32_t ticket, const std::optional<patches::FlagInstructions>& flags);

  /// The same for all the kernels of a graph's launch, which have those tickets.
  [[nodiscard]] const void* dataForGraph(std::uint32_t firstTicket, std::uint32_t count) const;
  /// Lets one of them find its own data. It needs no lock.
  void addToGraph(const void* ofGraph, std::uint64_t grid, const void* own) const;

  // These launch a kernel, and so can block. They need no lock.
  void collect(CUstream stream, std::uint32_t firstTicket, std::uint32_t count) const;
  void tellTime(CUstream stream, std::uint64_t number) const;

  struct Listener {
    std::function<void(std::uint32_t ticket, const races::Piece&)> onPiece;
    std::function<void(std::uint32_t ticket, bool isWhole)> onEnd;
    std::function<void(std::uint64_t number, Nanos time)> onTime;
  };
  /// Returns whether anything had arrived.
  bool read(const Listener& listener);

  /// Whether all the work that has been issued so far ends in that time. It calls `meanwhile`
  /// often.
  bool drain(Nanos patience, const std::function<void()>& meanwhile) const;

 private:
  explicit Probe(CUcontext context) : context_(context) {}

  bool setUp();
  static void launch(CUfunction kernel, CUstream stream, unsigned width, void** arguments);

  CUcontext context_;
  /// Not from CUDA, so that it can still be read when the context is gone.
  std::unique_ptr<patches::Mailbox, void (*)(void*)> mailbox_{
      static_cast<patches::Mailbox*>(std::calloc(1, sizeof(patches::Mailbox))), std::free};
  patches::Mailbox* mailboxOnGpu_ = nullptr;
  CUdeviceptr pool_ = 0;
  CUfunction collect_ = nullptr;
  CUfunction tellTime_ = nullptr;
  CUevent drained_ = nullptr;
  std::size_t storedWords_ = 0;
};

}  // namespace streamscope::watcher
