#pragma once

#include <chrono>
#include <string>
#include <string_view>

#include "core/1_base/byte_sink.h"

namespace streamscope {

/// A running program whose input and output are ours, on this machine or on another. Destroying it
/// ends the program.
class RunningProgram {
 public:
  struct Ending {
    int exitCode = 0;
    int signal = 0;  ///< The signal that killed it, if one did.

    /// From what `waitpid` gives.
    static Ending of(int status);

    [[nodiscard]] bool succeeded() const { return exitCode == 0 && signal == 0; }
    /// "was killed by signal 9 (Killed)" or "ended with exit code 1".
    [[nodiscard]] std::string describe() const;
  };

  RunningProgram() = default;
  RunningProgram(const RunningProgram&) = delete;
  RunningProgram& operator=(const RunningProgram&) = delete;
  virtual ~RunningProgram() = default;

  /// More for it to read.
  virtual void send(std::string_view input) = 0;

  /// Waits up to `patience` for a chance to pass on input or collect output, and takes it.
  /// Returns false once no more output can come.
  virtual bool exchange(std::chrono::milliseconds patience, const ByteSink& onOutput) = 0;

  /// Whether it may have ended, or has written something, since the last exchange.
  [[nodiscard]] virtual bool hasUnreadOutput() const = 0;

  virtual Ending wait() = 0;

  /// The end of what it has written to its error stream, and the last line of that.
  [[nodiscard]] const std::string& errors() const { return errors_; }
  [[nodiscard]] std::string_view lastError() const;

  /// Is given all of its error stream, as it comes.
  ByteSink onErrors;

 protected:
  void addErrors(std::string_view text);

 private:
  std::string errors_;
};

}  // namespace streamscope
