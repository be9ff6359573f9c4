#include "cupti/tracer/collector.h"

#include <algorithm>
#include <chrono>
#include <thread>
#include <utility>

#include "cupti/tracer/record_decoder.h"

namespace streamscope {

Collector& Collector::instance() {
  static auto* const kInstance = new Collector();
  return *kInstance;
}

CUptiResult Collector::start(Limits limits) {
  limits_ = limits;
  std::uint8_t zeroed = 1;
  std::size_t size = sizeof zeroed;
  cuptiActivitySetAttribute(CUPTI_ACTIVITY_ATTR_ZEROED_OUT_ACTIVITY_BUFFER, &size, &zeroed);
  return cuptiActivityRegisterCallbacks(lend, takeBack);
}

void Collector::reserve(std::size_t buffers) {
  const std::scoped_lock lock(poolMutex_);
  while (buffers_.size() < std::min(buffers, limits_.buffers)) {
    addBuffer();
  }
}

void Collector::addBuffer() {
  Buffer buffer{std::vector<std::uint8_t>(limits_.bufferBytes)};
  const std::uint8_t* const key = buffer.bytes.data();
  idle_.push_back(&(buffers_[key] = std::move(buffer)));
}

void CUPTIAPI Collector::lend(std::uint8_t** bytes, std::size_t* size, std::size_t* mostRecords) {
  Collector& self = instance();
  const std::scoped_lock lock(self.poolMutex_);
  if (self.idle_.empty() && self.buffers_.size() < self.limits_.buffers) {
    self.addBuffer();
  }
  *bytes = nullptr;  // CUPTI then drops records, and counts them.
  *size = *mostRecords = 0;
  if (!self.idle_.empty()) {
    Buffer& buffer = *self.idle_.back();
    self.idle_.pop_back();
    buffer.isOut = true;
    *bytes = buffer.bytes.data();
    *size = buffer.bytes.size();
  }
}

void CUPTIAPI Collector::takeBack(CUcontext context, std::uint32_t stream, std::uint8_t* bytes,
                                  std::size_t /*size*/, std::size_t used) {
  Collector& self = instance();
  std::size_t dropped = 0;  // Reading the count resets it.
  cuptiActivityGetNumDroppedRecords(context, stream, &dropped);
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
  self.idle_.push_back(&buffer);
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
