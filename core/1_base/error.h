#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>

#include <fmt/core.h>

namespace streamscope {

/// Why something could not be done. The numbers travel between processes: only add to them.
enum class Fault : std::uint8_t {
  Machine = 0,         ///< Out of memory, a full disk, a dead worker.
  BadInput = 1,        ///< The user's file or arguments are wrong.
  NoGpu = 2,           ///< No driver, no device, or a build without CUDA.
  TimedOut = 3,        ///< A run reached its time-out.
  Cancelled = 4,       ///< The user stopped it.
  UnsuitedGpu = 5,     ///< The scenario uses more GPUs than there are, or what they lack.
  Deadlock = 6,        ///< The scenario would hang, so it was kept from the GPU.
  NotInstalled = 7,    ///< A remote machine lacks this version of Streamscope, with CUDA.
  MissingLibrary = 8,  ///< The GPU worker cannot load CUPTI or another library.
  SimulatedOnly = 9,   ///< The scenario has a step that no GPU can run.
};

/// Whether nothing can run on a GPU here, so that the simulator is the only choice.
constexpr bool lacksGpu(Fault fault) {
  return fault == Fault::NoGpu || fault == Fault::MissingLibrary;
}

/// An exception whose message can be given as for `fmt::format`.
class Exception : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;

  template <class First, class... Rest>
  Exception(fmt::format_string<const First&, const Rest&...> format, const First& first,
            const Rest&... rest)
      : std::runtime_error(fmt::format(format, first, rest...)) {}
};

/// Every failure that a user can meet. `what()` is one message, fit to show as it is.
class Error : public Exception {
 public:
  Error(Fault fault, const std::string& message) : Exception(message), fault_(fault) {}
  template <class First, class... Rest>
  Error(Fault fault, fmt::format_string<const First&, const Rest&...> format, const First& first,
        const Rest&... rest)
      : Exception(format, first, rest...), fault_(fault) {}

  [[nodiscard]] Fault fault() const { return fault_; }

 private:
  Fault fault_;
};

/// Bytes that are not what their format promises. Whoever knows their origin names it.
class FormatError : public Exception {
 public:
  using Exception::Exception;
};

/// Bytes that go past a limit. Unlike damaged ones, they are refused whole.
class LimitError : public FormatError {
 public:
  using FormatError::FormatError;
};

/// The exit code of a program that ends on `fault`.
constexpr int exitCode(Fault fault) {
  if (fault == Fault::Deadlock) {
    return 1;
  }
  return fault == Fault::BadInput || fault == Fault::SimulatedOnly ? 2 : 3;
}

}  // namespace streamscope
