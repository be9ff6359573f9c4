#include "cupti/tracer/collector.h"

#include <algorithm>
#include <chrono>
#include <thread>
#include <utility>

#include "cupti/tracer/cupti_library.h"
#include "cupti/tracer/record_decoder.h"

namespace streamscope {
namespace {

/// How fast a thread fills its buffers.
class Pace {
 public:
  [[nodiscard]] bool wouldSoonFill(std::size_t bytes) const {
    constexpr std::chrono::milliseconds kSoon(400);
    return lastBytes_ > 0 && (Clock::now() - lentAt_) * (bytes / lastBytes_) < kSoon;
  }

  void lent(std::size_t bytes) {
    lastBytes_ = bytes;
    lentAt_ = Clock::now();
  }

 private:
  using Clock = std::chrono::steady_clock;

  std::size_t lastBytes_ = 0;
  Clock::time_point lentAt_;
};

}  // namespace

Collector& Collector::instance() {
  static auto* const kInstance = new Collector();
  return *kInstance;
}

CUptiResult Collector::start(Limits limits) {
  limits_ = limits;
  std::uint8_t zeroed = 1;
  std::size_t size = sizeof zeroed;
  cupti().cuptiActivitySetAttribute(CUPTI_ACTIVITY_ATTR_ZEROED_OUT_ACTIVITY_BUFFER, &size, &zeroed);
  return cupti().cuptiActivityRegisterCallbacks(lend, takeBack);
}

void Collector::reserve(std::size_t buffers) {
  const std::scoped_lock lock(poolMutex_);
  while (buffers_.size() < std::min(buffers, limits_.buffers)) {
    addBuffer(limits_.bufferBytes);
  }
}

void Collector::reserveLarge(std::size_t buffers, std::size_t bytes) {
  const std::scoped_lock lock(poolMutex_);
  for (std::size_t i = 0; i < buffers; ++i) {
    addBuffer(bytes);
  }
}

void Collector::addBuffer(std::size_t bytes) {
  Buffer buffer{std::vector<std::uint8_t>(bytes)};
  const std::uint8_t* const key = buffer.bytes.data();
  idleOf(bytes).push_back(&(buffers_[key] = std::move(buffer)));
}

std::vector<Collector::Buffer*>& Collector::idleOf(std::size_t bytes) {
  return bytes > limits_.bufferBytes ? idleLarge_ : idle_;
}

void CUPTIAPI Collector::lend(std::uint8_t** bytes, std::size_t* size, std::size_t* mostRecords) {
  thread_local Pace pace;
  Collector& self = instance();
  const std::scoped_lock lock(self.poolMutex_);
  const bool large =
      !self.idleLarge_.empty() && pace.wouldSoonFill(self.idleLarge_.back()->bytes.size());
  std::vector<Buffer*>& idle = large ? self.idleLarge_ : self.idle_;
  if (idle.empty() && self.buffers_.size() < self.limits_.buffers) {
    self.addBuffer(self.limits_.bufferBytes);
  }
  *bytes = nullptr;  // CUPTI then drops records, and counts them.
  *size = *mostRecords = 0;
  if (!idle.empty()) {
    Buffer& buffer = *idle.back();
    idle.pop_back();
    pace.lent(buffer.bytes.size());
    buffer.isOut = true;
    *bytes = buffer.bytes.data();
    *size = buffer.bytes.size();
  }
}

void CUPTIAPI Collector::takeBack(CUcontext context, std::uint32_t stream, std::uint8_t* bytes,
                                  std::size_t /*size*/, std::size_t used) {
  Collector& self = instance();
  std::size_t dropped = 0;  // Reading the count resets it.
  cupti().cuptiActivityGetNumDroppedRecords(context, stream, &dropped);
  const std::scoped_lock lock(self.recordsMutex_);
  self.records_.dropped += dropped;
  std::unique_lock poolLock(self.poolMutex_);
  const auto found = self.buffers_.find(bytes);
  if (found == self.buffers_.end()) {  // Another profiler lent it.
    return;
  }
  Buffer& buffer = found->second;
  poolLock.unlock();
  self.decode(buffer, recordsIn({bytes, used}));
  std::ranges::fill(buffer.bytes, 0);
  buffer.decoded = 0;
  poolLock.lock();
  buffer.isOut = false;
  self.idleOf(buffer.bytes.size()).push_back(&buffer);
}

void Collector::decode(Buffer& buffer, std::span<CUpti_Activity* const> records) {
  for (; buffer.decoded < records.size(); ++buffer.decoded) {
    if (records_.calls.size() + records_.work.size() < limits_.waitingRecords) {
      decodeRecord(*records[buffer.decoded], records_);
    } else {
      ++records_.dropped;
    }
  }
}

bool Collector::readAhead() {
  const std::scoped_lock lock(recordsMutex_);
  std::vector<std::pair<Buffer*, std::vector<CUpti_Activity*>>> out;
  {
    const std::scoped_lock poolLock(poolMutex_);
    for (auto& [key, buffer] : buffers_) {
      if (buffer.isOut) {
        out.push_back({&buffer, {}});
      }
    }
  }
  for (auto& [buffer, complete] : out) {
    complete = recordsIn(buffer->bytes);
  }
  // Nothing promises that a record is marked complete only after the last of it has been written.
  std::this_thread::sleep_for(std::chrono::milliseconds(out.empty() ? 0 : 1));
  for (auto& [buffer, complete] : out) {
    decode(*buffer, complete);
  }
  return !out.empty();
}

activity::Records Collector::take() {
  const std::scoped_lock lock(recordsMutex_);
  return std::exchange(records_, {});
}

}  // namespace streamscope
