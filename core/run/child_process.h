#pragma once

#include <chrono>
#include <filesystem>
#include <string>
#include <vector>

#include <sys/types.h>

#include "core/base/byte_sink.h"
#include "core/base/descriptor.h"

namespace streamscope {

/// A program started with its three standard streams connected to us. No shell is involved.
/// Destroying it kills the program, if that is still running.
class ChildProcess {
 public:
  struct Ending {
    int exitCode = 0;
    int signal = 0;  ///< That killed it, if one did.

    /// From what `waitpid` gives.
    static Ending of(int status);

    [[nodiscard]] bool succeeded() const { return exitCode == 0 && signal == 0; }
    /// "was killed by signal 9 (Killed)" or "ended with exit code 1".
    [[nodiscard]] std::string describe() const;
  };

  /// `input` is what the program will read. Its input stays open after that. Throws `Error`.
  ChildProcess(const std::filesystem::path& program, std::vector<std::string> arguments,
               std::string input);
  ChildProcess(const ChildProcess&) = delete;
  ChildProcess& operator=(const ChildProcess&) = delete;
  ~ChildProcess();

  /// More for it to read.
  void send(std::string_view input) { unsent_ += input; }

  /// Waits up to `patience` for a chance to pass on input or collect output, and takes it.
  /// Returns false once the program has closed its output and its error stream.
  bool exchange(std::chrono::milliseconds patience, const ByteSink& onOutput);

  /// The end of what it has written to its error stream, and the last line of that.
  [[nodiscard]] const std::string& errors() const { return errors_; }
  [[nodiscard]] std::string_view lastError() const;

  /// Whether it has ended, or has written something, since the last exchange.
  [[nodiscard]] bool hasStirred() const;

  void closeInput() { input_.close(); }
  Ending wait();

 private:
  pid_t pid_ = 0;
  Descriptor input_;
  Descriptor output_;
  Descriptor errorOutput_;
  std::string unsent_;
  std::string errors_;
};

}  // namespace streamscope
