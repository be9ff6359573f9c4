#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <string>

#include "core/1_base/units.h"
#include "core/2_rules/gpu_limits.h"

namespace streamscope {

/// A machine, as the simulator knows it. profile_fields.cpp says what each figure is. Those here
/// are of no real machine: they stand in for what a file leaves out. Rates are per nanosecond, so
/// those of bytes are in GB/s.
struct Profile {
  std::string name;
  bool measured = false;
  std::string about;
  std::int64_t devices = 1;

  std::int64_t computeCapability = 90;
  std::int64_t multiprocessors = 100;
  double smsInGroups = 1;
  std::int64_t threadsPerSm = 2048;
  std::int64_t blocksPerSm = 32;
  std::int64_t sharedMemoryPerSm = 164 << 10;
  std::int64_t sharedMemoryPerBlock = 163 << 10;
  std::int64_t l2Cache = 40 << 20;
  std::int64_t copyEngines = 2;
  std::int64_t hardwareQueues = 32;
  std::int64_t residentKernels = 128;
  std::int64_t launchQueue = 1021;
  std::int64_t priorities = 6;
  std::int64_t inlinePinned = 24 << 10;
  std::int64_t inlinePageable = 64 << 10;
  std::int64_t stagingBuffer = 1 << 20;

  Nanos callGap = 1000;
  Nanos launchCall = 6000;
  Nanos firstCall = 1;
  Nanos switchCall = 1;
  Nanos copyCall = 4000;
  Nanos stageCall = 15'000;
  Nanos eventCall = 2000;
  Nanos timedEventCall = 4000;
  Nanos callbackCall = 5000;
  Nanos graphCall = 10'000;
  Nanos graphCallPerNode = 500;
  Nanos instantiatePerNode = 4000;
  Nanos updatePerNode = 1500;
  Nanos batchCallPerCopy = 1000;
  Nanos allocCall = 100'000;
  Nanos freeCall = 60'000;
  Nanos moduleLoad = 20'000;
  Nanos syncLatency = 3000;
  Nanos threadStart = 80'000;
  Nanos callbackWake = 100'000;
  Nanos flagLatency = 3000;
  Nanos faultStart = 50'000;

  Nanos launchLatency = 1500;
  Nanos streamGap = 1200;
  Nanos crossGap = 4000;
  Nanos graphGap = 100;
  Nanos blockOverhead = 600;
  Nanos copyOverhead = 2000;
  Nanos batchedCopy = 95;
  Nanos memoryLatency = 400;
  Nanos l2Latency = 250;
  Nanos linkLatency = 1300;
  double blockRate = 1.6;
  double rowRate = 0.7;

  double memoryRate = 2000;
  double smRate = 60;
  double uploadRate = 25;
  double downloadRate = 25;
  double uploadInDuplex = 0.9;
  double downloadInDuplex = 0.9;
  double peerRate = 0;
  double stageUpRate = 8;
  double stageDownRate = 12;
  double stageUpRowRate = 0.05;
  double stageDownRowRate = 0.1;
  double hostCopyRate = 9;
  double faultReadRate = 6;
  double faultWriteRate = 10;
  double hostFaultRate = 7;
  double prefetchUpRate = 20;
  double prefetchDownRate = 12;
  double pinRate = 2.5;
  double unpinRate = 10;
  double registerRate = 30;
  double unregisterRate = 60;

  /// What its simulations are said to be on.
  [[nodiscard]] std::string displayName() const {
    return measured ? name : name + " (not measured)";
  }
  /// The SMs that green contexts and large clusters can have.
  [[nodiscard]] std::int64_t groupedSms() const {
    return std::llround(static_cast<double>(multiprocessors) * smsInGroups) / kSmsInGroup *
           kSmsInGroup;
  }
  [[nodiscard]] int clampPriority(int priority) const {
    return std::clamp(priority, static_cast<int>(1 - priorities), 0);
  }

  bool operator==(const Profile&) const = default;
};

}  // namespace streamscope
