#pragma once

#include <deque>
#include <optional>
#include <string>

#include "core/1_base/descriptor.h"
#include "core/3_trace/records/spool.h"

namespace streamscope::recorder {

/// A process's side of the folder that spool.h describes.
class SpoolWriter {
 public:
  /// A capture that has been asked for.
  struct Request {
    std::string folder;  ///< Within the recording's.
    Nanos until = 0;     ///< 0 for until it is stopped.
  };

  explicit SpoolWriter(std::string folder);

  [[nodiscard]] bool isOnDemand() const { return isOnDemand_; }
  [[nodiscard]] StackChoice stackChoice() const;

  /// Whether the recording's folder has that file.
  [[nodiscard]] bool isAsked(std::string_view file) const;

  /// Whether the open spool's own folder has the file that says to stop.
  [[nodiscard]] bool isCaptureStopped() const;

  /// What `capture` asks for, if it has not been given before and its time is not over.
  std::optional<Request> takeRequest();

  /// Makes the folder for the process's next `cudaProfilerStart`.
  Request requestOfProfiler();

  /// Starts a spool in the recording's folder, or in one within it. Returns false if it cannot.
  bool open(const std::string& within = {});
  [[nodiscard]] bool isOpen() const { return static_cast<bool>(file_); }
  void close() { file_.close(); }

  /// On demand, it also keeps what later spools will need, even while none is open.
  void write(const spool::Batch& batch);

 private:
  [[nodiscard]] std::string pathOf(std::string_view name) const;
  [[nodiscard]] std::string startOf(std::string_view file) const;
  void append(std::string_view bytes);

  std::string folder_;
  bool isOnDemand_;
  std::string within_;
  Descriptor file_;
  std::string lasting_;  ///< The batches with which each spool starts.
  std::deque<GraphEdge> latestEdges_;
  Nanos madeAt_ = spool::now();
  std::string lastRequest_;
  unsigned profilerStarts_ = 0;
};

}  // namespace streamscope::recorder
