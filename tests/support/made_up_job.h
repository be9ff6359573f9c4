#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <random>
#include <string>
#include <vector>

namespace streamscope::test {

/// Plays a job, and writes what PyTorch's profiler would for each rank. Times are in microseconds.
/// Each rank's host waits for its GPU before it does work of its own.
class MadeUpJob {
 public:
  using Ranks = std::vector<int>;

  explicit MadeUpJob(int ranks);

  void work(int rank, int duration, std::string_view range = "");
  void kernel(int rank, std::string_view name, int duration);
  /// On all ranks.
  void kernels(std::string_view name, int duration);
  /// `name` is like "AllReduce". A kernel runs beside the first `overlap` of it. It ends on each
  /// rank within 20 µs of the others.
  void collective(std::string_view name, const Ranks& group, int duration, int overlap = 0);
  void message(int from, int to, int duration);
  /// The ranks of `group` enter an all-reduce of all ranks, and stay in it.
  void hang(const Ranks& group, int duration);

  /// Twenty steps of data-parallel training, with 8 ms of kernels and 3 ms of all-reduces in each,
  /// of which 1 ms is hidden. `before` is called with the number of each step.
  void train(const std::function<void(int)>& before = {});

  /// What the rank has done so far is not in its file.
  void forget(int rank) { ranks_[rank].events.clear(); }

  [[nodiscard]] Ranks all() const;
  [[nodiscard]] std::string text(int rank) const;
  /// Writes rank0.json and so on.
  void save(const std::filesystem::path& folder) const;

  struct Rank {
    std::string events;
    std::string hostName;
    std::int64_t clockAhead = 0;  ///< In nanoseconds.
    int device = 0;
    int host = 10;
    int gpu = 0;
  };
  Rank& operator[](int rank) { return ranks_[rank]; }

  /// Without it, only the names of the kernels tell what they do.
  bool hasMetadata = true;

 private:
  [[nodiscard]] int nextStart(int rank) const;
  void issue(int rank, std::string_view name, int stream, int start, int end,
             std::string_view more);
  [[nodiscard]] std::string metadata(std::string_view name, const Ranks& group) const;

  std::vector<Rank> ranks_;
  std::minstd_rand jitter_{1};
};

}  // namespace streamscope::test
