#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/3_trace/trace.h"

namespace streamscope::test {

/// A fresh folder that goes when this does.
class Folder {
 public:
  Folder();
  Folder(const Folder&) = delete;
  Folder& operator=(const Folder&) = delete;
  ~Folder();

  std::string operator/(std::string_view name) const { return path_ / name; }
  /// Writes a file in it, and returns its path.
  [[nodiscard]] std::string with(std::string_view name, std::string_view contents) const;
  /// A name in it to which every write fails for lack of space.
  [[nodiscard]] std::string onFullDisk(std::string_view name) const;
  [[nodiscard]] std::vector<std::string> list() const;

 private:
  std::filesystem::path path_;
};

/// Sets an environment variable while it lives.
class ScopedVariable {
 public:
  ScopedVariable(const char* name, const std::string& value);
  ScopedVariable(const ScopedVariable&) = delete;
  ScopedVariable& operator=(const ScopedVariable&) = delete;
  ~ScopedVariable();

 private:
  const char* name_;
  std::optional<std::string> old_;
};

/// While it lives, runs go to fake_worker.cpp, which behaves as `behaviour` says.
class FakeWorker {
 public:
  explicit FakeWorker(const std::string& behaviour);
  static const char* program();

 private:
  ScopedVariable program_;
  ScopedVariable behaviour_;
};

struct Outcome {
  int code = 0;  ///< Negative for a signal.
  std::string out;
  std::string errors;
};
Outcome runProgram(const std::filesystem::path& program, const std::vector<std::string>& arguments);

std::string contentsOf(const std::filesystem::path& path);
std::string dataFile(std::string_view name);

/// A real run of data/every-step.yaml.
Trace everyStep();

/// The message of the `std::exception` that `action` throws, or "nothing was thrown".
std::string errorOf(const std::function<void()>& action);

/// Every row of a trace as text, with names spelt out, for comparing two traces.
std::string dump(const Trace& trace);

/// The operations with a label, in the order of issue.
std::vector<Op> opsLabelled(const Trace& trace, std::string_view label);
/// The only one. Throws if there is none, or more.
Op op(const Trace& trace, std::string_view label);

/// Why the GPU tests cannot run here; empty if they can.
std::string whyNoGpu();

inline std::vector<std::string> lossesOf(const Trace& trace) {
  return StoredWarnings::of(trace.info.warnings).losses;
}

}  // namespace streamscope::test
