// The copies in which the calling thread moves the bytes.

#include <algorithm>
#include <cmath>

#include "core/semantics/host_waits.h"
#include "core/sim/driver.h"
#include "core/sim/staging.h"

namespace streamscope::sim {

using namespace program;

/// The CPU's prefetcher must start afresh in each row, which costs about the root of the row's
/// width, up to a page. To write part of a cache line, the CPU must fetch it first.
Nanos rowStagingTime(const Profile& profile, Bytes width, Bytes bytes, bool upload) {
  constexpr Bytes kCacheLine = 64;
  constexpr Bytes kPage = 4096;
  constexpr double kProfiledWidth = 256;
  const double rows =
      static_cast<double>(bytes) / static_cast<double>(width) *
      std::sqrt(static_cast<double>(std::clamp(width, kCacheLine, kPage)) / kProfiledWidth);
  if (!upload && width < kCacheLine) {
    return timeFor(2 * rows, profile.stageUpRowRate);
  }
  return timeFor(rows, upload ? profile.stageUpRowRate : profile.stageDownRowRate);
}

Nanos Driver::stagingTime(const Region& host, Bytes bytes, bool upload) const {
  const bool liesApart = host.is2D() && host.pitch != host.width;
  return timeFor(bytes, upload ? profile_.stageUpRate : profile_.stageDownRate) +
         (liesApart ? rowStagingTime(profile_, host.width, bytes, upload) : 0);
}

/// Pageable memory goes piece by piece through two pinned buffers: the host fills or empties one
/// while the engine has the other.
Task Driver::issueStaged(Site site, OpId op) {
  const program::Call& call = world_.program[site.position];
  const Copy& copy = *call.as<Copy>();
  Gpu& gpu = streams.gpuOf(call.stream);
  const Unit unit = gpu.unitFor(call);
  const bool upload = unit == Unit::Upload;
  const Region& host = upload ? copy.from : copy.to;
  if (hostWaitOf(call, world_.program, Certainty::Guaranteed) == HostWait::EarlierWork) {
    co_await streams.drainPredecessors(call.stream);
  }
  HardwareQueue& queue = streams.chooseQueue(call.stream, unit);
  world_.recorder.setQueue(op, queue.kind, queue.number);
  co_await agenda_.after(profile_.copyCall + (upload ? profile_.stageCall : 0));

  constexpr Bytes kMostPieces =
      16'384;  // Larger ones stand for more, or terabytes would take hours.
  const Bytes pieceSize =
      std::max(static_cast<Bytes>(profile_.stagingBuffer), host.bytes() / kMostPieces);
  const Bytes pieces = (host.bytes() + pieceSize - 1) / pieceSize;
  const auto sizeOf = [&](Bytes piece) {
    return std::min(pieceSize, host.bytes() - piece * pieceSize);
  };
  std::array<ItemId, 2>& buffers = staging_[call.stream.value()];
  const auto send = [&](Bytes piece) {
    const Bytes rows = host.is2D() ? std::max<Bytes>(sizeOf(piece) / host.width, 1) : 1;
    buffers = {buffers[1], submit(call.stream, &queue, 0,
                                  gpu.copy(unit, sizeOf(piece), rows, op, queue.number), op)};
  };
  if (!upload) {
    send(0);
  }
  for (Bytes piece = 0; piece < pieces; ++piece) {
    const bool sendsNext = !upload && piece + 1 < pieces;
    if (sendsNext) {
      send(piece + 1);
    }
    co_await streams.done(buffers[upload || sendsNext ? 0 : 1]);
    co_await agenda_.after(stagingTime(host, sizeOf(piece), upload));
    if (upload) {
      send(piece);
    }
  }
  co_await agenda_.after(upload ? 0 : profile_.stageCall);
}

Task Driver::copyOnHost(Site site, OpId op) {
  const program::Call& call = world_.program[site.position];
  co_await streams.done(streams.submit({.stream = call.stream, .op = op}));
  world_.startOp(op);
  co_await agenda_.after(profile_.copyCall +
                         timeFor(call.as<Copy>()->from.bytes(), profile_.hostCopyRate));
  world_.recorder.endOp(op);
}

}  // namespace streamscope::sim
