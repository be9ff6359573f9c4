#pragma once

#include <algorithm>
#include <functional>

#include "core/4_analysis/analysis.h"
#include "core/4_ingest/open_trace.h"
#include "tests/support/kineto_text.h"
#include "tests/support/support.h"

namespace streamscope::test {

/// Plays a program with one stream, and writes what PyTorch's profiler would. Times are in
/// microseconds. A call takes 5, and the next one comes 5 later.
class MadeUpProgram {
 public:
  using Body = std::function<void()>;

  void kernel(std::string_view name, int duration) {
    issue("cudaLaunchKernel", "kernel", name, duration, "");
  }

  /// Kernels with names of their own.
  void kernels(std::string_view stem, int count, int duration) {
    for (int i = 0; i < count; ++i) {
      kernel(fmt::format("{}{}", stem, static_cast<char>('a' + i)), duration);
    }
  }

  void upload(int bytes, int duration) {
    issue("cudaMemcpyAsync", "gpu_memcpy", "Memcpy HtoD (Pinned -> Device)", duration,
          fmt::format(R"(, "bytes": {})", bytes));
  }

  /// A small download, and a wait for it.
  void item() {
    issue("cudaMemcpyAsync", "gpu_memcpy", "Memcpy DtoH (Device -> Pinned)", 2, R"(, "bytes": 4)");
    wait("cudaStreamSynchronize");
  }

  void wait(std::string_view function, int own = 3) {
    const int duration = std::max(gpu_ - host_, 0) + own;
    add(kineto_text::api(function, host_, duration));
    host_ += duration + 5;
  }

  void work(int duration) { host_ += duration; }

  void range(std::string_view name, const Body& body) { around("user_annotation", name, body); }

  /// `name` is like "train.py(8): step".
  void python(std::string_view name, const Body& body) { around("python_function", name, body); }

  void onOtherThread(const Body& body) {
    thread_ = R"("tid": 8)";
    body();
    thread_ = kMainThread;
  }

  [[nodiscard]] int now() const { return std::max(host_, gpu_); }

  [[nodiscard]] std::string text() const { return kineto_text::kinetoFile(events_); }

  [[nodiscard]] AnalysedTrace analysed() const {
    const Folder folder;
    return AnalysedTrace(openTrace(folder.with("trace.json", text())));
  }

 private:
  static constexpr std::string_view kMainThread = R"("tid": 9)";

  void add(std::string event) {
    events_ += event.replace(event.find(kMainThread), kMainThread.size(), thread_);
  }

  void issue(std::string_view function, std::string_view category, std::string_view name,
             int duration, const std::string& more) {
    const int start = std::max(host_ + 7, gpu_ + 1);
    add(kineto_text::api(function, host_));
    add(kineto_text::event(category, name, start, duration,
                           kineto_text::inStream(7, host_) + more));
    gpu_ = start + duration;
    host_ += 10;
  }

  void around(std::string_view category, std::string_view name, const Body& body) {
    const int start = host_++;
    body();
    add(kineto_text::event(category, name, start, host_ - start, ""));
    ++host_;
  }

  std::string events_;
  std::string_view thread_ = kMainThread;
  int host_ = 10;
  int gpu_ = 0;
};

}  // namespace streamscope::test
