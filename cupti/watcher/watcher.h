#pragma once

#include <map>
#include <mutex>
#include <unordered_map>

#include "core/3_trace/races/program_order.h"
#include "cupti/watcher/delays.h"
#include "cupti/watcher/graphs.h"
#include "cupti/watcher/kernel_watch.h"

namespace streamscope::watcher {

struct Context {
  CUcontext handle = nullptr;
  std::uint32_t id = 0;
  CUdevice device = 0;
  KernelWatch kernels;
};

struct Stream {
  CUstream handle = nullptr;  ///< By which the watcher can name it on the thread of the call.
  races::ProgramOrder::StreamNumber number = 0;
  activity::StreamKey key;
  std::shared_ptr<Context> context;
};

/// The latest record of an event.
struct Event {
  std::uint32_t number = 0;
  std::uint32_t correlation = 0;
  std::vector<races::WorkPtr> covered;
};

/// The check of the process that this library has been loaded into. It is never destroyed, since
/// the program's threads run until the very end.
///
/// Its lock is taken only at the start and the end of a call, when the driver holds none of its
/// own. It is never held in a call that waits for the GPU without limit, as the GPU may be waiting
/// for `harvest`.
class Watcher {
 public:
  /// Null if this process is not to be checked.
  static Watcher* start();
  /// Null before that, in a forked child, and after the end.
  static Watcher* existing();

  // These need no lock.
  CodeBook code;
  MemoryMap memory;
  Delays delays;
  std::atomic<bool> hasBeenCalled = false;
  std::atomic<bool> hasThreads = false;  ///< A thread other than the main one has issued work.
  std::atomic<int> captures = 0;
  std::atomic<std::uint32_t> calls = 0;
  /// The host's code has been called from a stream, and so can know that `work` has ended.
  void hostWasTold(races::WorkPtr work);
  /// Gives the kernels that have been launched a while to end.
  void awaitKernels();

  /// It guards all the rest.
  [[nodiscard]] std::unique_lock<std::mutex> lock();

  Journal journal;
  races::RaceFinder finder;
  races::ProgramOrder order{finder};
  std::unordered_map<CUevent, Event> events;
  std::uint32_t eventsSeen = 0;
  std::unordered_map<CUgraphExec, std::shared_ptr<Graph>> graphs;
  std::unordered_map<CUgraph, std::weak_ptr<GraphSource>> graphSources;
  std::unordered_map<CUgraphNode, FrameId> nodeStacks;
  /// Of stream-ordered memory. CUDA hands an address out again only after its free.
  races::RangeMap<races::WorkPtr> frees;

  /// That of a green context is its GPU's.
  const std::shared_ptr<Context>& contextFor(CUcontext handle);
  void addContext(CUcontext handle, CUdevice device);
  void removeContext(CUcontext handle);
  const Stream& streamFor(CUstream handle, CUcontext ofThread);
  void removeStream(CUstream handle);

  /// After a sync. The program may be about to see a wrong result, and abort.
  void saveNewRaces();
  /// Settles all the work that has ended.
  void catchUp();

 private:
  /// A stream of the program's own has only its handle.
  using StreamName = std::tuple<CUstream, CUcontext, pid_t>;

  explicit Watcher(std::string folder) : journal(std::move(folder)) {}

  void describeGpu(CUdevice device);
  void removeStreamsOfThisThread();
  bool harvest();
  void work();
  void finish();

  std::mutex mutex_;
  std::map<CUcontext, std::shared_ptr<Context>> contexts_;
  std::map<StreamName, Stream> streams_;
  std::uint32_t contextsSeen_ = 0;
  std::uint32_t streamsSeen_ = 0;
  std::atomic<bool> isBusy_ = false;

  std::mutex toldMutex_;
  std::vector<races::WorkPtr> told_;
};

}  // namespace streamscope::watcher
