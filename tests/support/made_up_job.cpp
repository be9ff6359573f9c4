#include "tests/support/made_up_job.h"

#include <algorithm>
#include <numeric>

#include <fmt/format.h>

#include "core/1_base/files.h"
#include "core/1_base/text.h"
#include "tests/support/kineto_text.h"

namespace streamscope::test {
namespace {

constexpr int kComputeStream = 7;
constexpr int kNcclStream = 16;

std::string ncclKernel(std::string_view name) {
  return fmt::format("ncclDevKernel_{}(ncclDevKernelArgsStorage<4096ul>)", name);
}

}  // namespace

MadeUpJob::MadeUpJob(int ranks) : ranks_(ranks) {
  for (const int rank : all()) {
    ranks_[rank].device = rank % 8;
  }
}

MadeUpJob::Ranks MadeUpJob::all() const {
  Ranks numbers(ranks_.size());
  std::iota(numbers.begin(), numbers.end(), 0);
  return numbers;
}

int MadeUpJob::nextStart(int rank) const {
  return std::max(ranks_[rank].host + 7, ranks_[rank].gpu + 1);
}

void MadeUpJob::issue(int rank, std::string_view name, int stream, int start, int end,
                      std::string_view more) {
  Rank& own = ranks_[rank];
  own.events += kineto_text::api("cudaLaunchKernel", own.host);
  own.events += kineto_text::event("kernel", name, start, end - start,
                                   fmt::format(R"("device": {}, "stream": {}, "correlation": {}{})",
                                               own.device, stream, own.host, more));
  own.host += 10;
  own.gpu = std::max(own.gpu, end);
}

void MadeUpJob::work(int rank, int duration, std::string_view range) {
  Rank& own = ranks_[rank];
  const int wait = std::max(own.gpu - own.host, 0) + 3;
  own.events += kineto_text::api("cudaDeviceSynchronize", own.host, wait);
  own.host += wait + 5;
  own.events +=
      range.empty() ? "" : kineto_text::event("user_annotation", range, own.host, duration, "");
  own.host += duration;
}

void MadeUpJob::kernel(int rank, std::string_view name, int duration) {
  issue(rank, name, kComputeStream, nextStart(rank), nextStart(rank) + duration, "");
}

void MadeUpJob::kernels(std::string_view name, int duration) {
  for (const int rank : all()) {
    kernel(rank, name, duration);
  }
}

std::string MadeUpJob::metadata(std::string_view name, const Ranks& group) const {
  return hasMetadata
             ? fmt::format(
                   R"(, "Collective name": "{}", "In msg nelems": 1000000, "Out msg nelems": 1000000, )"
                   R"("dtype": "Float", "Group size": {}, "Process Group Name": "{}", "Process Group Ranks": "[{}]")",
                   lowerCase(name), group.size(), group.size() + group.back(),
                   fmt::join(group, ", "))
             : "";
}

void MadeUpJob::collective(std::string_view name, const Ranks& group, int duration, int overlap) {
  const int last =
      nextStart(std::ranges::max(group, {}, [this](int rank) { return nextStart(rank); }));
  for (const int rank : group) {
    const int start = nextStart(rank);
    issue(rank, ncclKernel(name), kNcclStream, start,
          last + duration + static_cast<int>(jitter_() % 20), metadata(name, group));
    if (overlap > 0) {
      issue(rank, "beside", kComputeStream, start + 10, start + 10 + overlap, "");
    }
  }
}

void MadeUpJob::message(int from, int to, int duration) {
  const int end = std::max(nextStart(from), nextStart(to)) + duration;
  issue(from, ncclKernel("SendRecv"), kNcclStream, nextStart(from), end,
        hasMetadata ? fmt::format(R"({}, "Dst Rank": {})", metadata("send", all()), to) : "");
  issue(to, ncclKernel("SendRecv"), kNcclStream, nextStart(to), end + 5,
        hasMetadata ? fmt::format(R"({}, "Src Rank": {})", metadata("recv", all()), from) : "");
}

void MadeUpJob::hang(const Ranks& group, int duration) {
  for (const int rank : group) {
    issue(rank, ncclKernel("AllReduce"), kNcclStream, nextStart(rank), nextStart(rank) + duration,
          metadata("AllReduce", all()));
  }
}

void MadeUpJob::train(const std::function<void(int)>& before) {
  for (int step = 0; step < 20; ++step) {
    for (const int rank : all()) {
      work(rank, 50);
    }
    if (before) {
      before(step);
    }
    kernels("forward", 2500);
    kernels("backward", 4000);
    collective("AllReduce", all(), 2000, 1000);
    collective("AllReduce", all(), 1000);
    kernels("update", 500);
  }
}

std::string MadeUpJob::text(int rank) const {
  constexpr std::int64_t kBase = 1'790'000'000'000'000'000;
  const Rank& own = ranks_[rank];
  return kineto_text::kinetoFile(
      own.events,
      fmt::format(
          R"(, "distributedInfo": {{"rank": {}, "world_size": {}}}, "host_name": "{}", "baseTimeNanoseconds": {})",
          rank, ranks_.size(), own.hostName, kBase + own.clockAhead));
}

void MadeUpJob::save(const std::filesystem::path& folder) const {
  std::filesystem::create_directories(folder);
  for (const int rank : all()) {
    writeDirectly(folder / fmt::format("rank{}.json", rank),
                  [&](const ByteSink& sink) { sink(text(rank)); });
  }
}

}  // namespace streamscope::test
