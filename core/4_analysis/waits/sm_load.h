#pragma once

#include <cstdint>
#include <tuple>

#include "core/1_base/packed_list.h"
#include "core/4_analysis/waits/engines.h"

namespace streamscope {

/// What an operation asks of a GPU's SMs.
struct SmDemand {
  std::int64_t blocks = 0;
  std::int64_t blocksPerSm = 1;
  std::int64_t sharedMemory = 0;  ///< That so many blocks take on one SM.
  double share = 0;               ///< Of the whole GPU, at most 1.
};

/// Nothing if the trace does not describe the GPU. `mostSms` is for work in a green context.
SmDemand smDemandOf(const Op& op, const Device& device, std::uint32_t mostSms = 0);

/// How full one GPU's SMs were, from the shapes of the kernels that had started and not ended.
/// Traces have no record of single blocks, so this says only whether a kernel can have had to wait.
class SmLoad {
 public:
  static constexpr std::uint32_t kMixed = ~0U;

  enum class Room : std::uint8_t {
    Enough,
    /// Each SM had blocks of other shapes. A kernel joins those only if the SM's split of its
    /// memory between shared and L1 suits it, and only after earlier kernels have had their blocks
    /// placed.
    Doubtful,
    None,
  };

  struct Moment {
    Nanos time = 0;
    Nanos crowdedSince = 0;  ///< Since when there have been as many blocks as SMs.
    OpId heaviest;
    float share = 0;
    std::uint32_t kernels = 0;
    std::uint32_t sharedMemory = 0;  ///< What each of them asks of an SM; `kMixed` if they differ.
    bool crowded = false;

    static auto fields(auto& moment) {
      return std::tie(moment.time, moment.crowdedSince, moment.heaviest, moment.share,
                      moment.kernels, moment.sharedMemory, moment.crowded);
    }
  };

  /// Of a GPU, or of the part that a green context has, and of the work in `log`. O(n log n).
  SmLoad(const Trace& trace, const Device& shape, std::span<const EngineLog::Entry> log);

  [[nodiscard]] const Device& shape() const { return shape_; }

  /// O(log n).
  [[nodiscard]] Moment at(Nanos time) const;
  static Room roomFor(const SmDemand& demand, const Moment& moment);

  /// The most kernels that the GPU runs at once.
  [[nodiscard]] std::uint32_t kernelLimit() const { return kernelLimit_; }

 private:
  Device shape_;
  PackedList<Moment> moments_;
  TimeIndex<Moment, &Moment::time> index_;
  std::uint32_t kernelLimit_;
};

}  // namespace streamscope
