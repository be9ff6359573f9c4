// streamscope-worker: the only process that runs a scenario's CUDA. protocol.h says how to use it.

#include <array>
#include <condition_variable>
#include <cstdio>
#include <cstdlib>
#include <mutex>
#include <thread>
#include <utility>

#include <fmt/core.h>
#include <unistd.h>

#include "core/1_base/files.h"
#include "core/7_session/run/protocol.h"
#include "cupti/runner/measure.h"

namespace streamscope {
namespace {

/// Empty once the input has closed.
std::string readInput() {
  std::array<char, 65'536> buffer{};
  const ssize_t count = TEMP_FAILURE_RETRY(::read(STDIN_FILENO, buffer.data(), buffer.size()));
  return {buffer.data(), count > 0 ? static_cast<std::size_t>(count) : 0};
}

/// Reads on a thread of its own, since ending the process when the input closes is the one way to
/// stop kernels and copies wherever they are.
class Requests {
 public:
  /// Throws `FormatError`.
  RunRequest next() {
    FrameReader frames;
    for (;;) {
      if (const std::optional<RunRequest> request = decodeRequest(frames)) {
        if (!std::exchange(isListening_, true)) {
          std::thread([this] { listen(); }).detach();
        }
        return *request;
      }
      const std::string bytes = isListening_ ? takeUnread() : readInput();
      if (bytes.empty()) {
        throw FormatError("it is cut short");
      }
      frames.feed(bytes);
    }
  }

 private:
  [[noreturn]] void listen() {
    for (std::string bytes = readInput(); !bytes.empty(); bytes = readInput()) {
      const std::scoped_lock lock(mutex_);
      unread_ += bytes;
      arrived_.notify_one();
    }
    std::_Exit(exitCode(Fault::Cancelled));
  }

  std::string takeUnread() {
    std::unique_lock lock(mutex_);
    arrived_.wait(lock, [this] { return !unread_.empty(); });
    return std::exchange(unread_, {});
  }

  bool isListening_ = false;
  std::mutex mutex_;
  std::condition_variable arrived_;
  std::string unread_;
};

[[noreturn]] void finish(ReplyWriter& reply, const RunOutcome& outcome) {
  reply.outcome(outcome);
  // The system frees the GPU sooner than CUDA's exit handlers would.
  std::_Exit(outcome.failure ? exitCode(outcome.failure->fault()) : 0);
}

/// Returns the outcome of the last request, which is still to be sent.
RunOutcome serve(Requests& requests, Measurer& measurer, ReplyWriter& reply,
                 const ByteSink& output) {
  try {
    for (RunRequest request = requests.next();;) {
      RunOutcome outcome = measurer.measure(request);
      if (!request.stay || outcome.failure) {
        return outcome;
      }
      reply.outcome(outcome);
      reply.ready();
      measurer.getReady();
      request = requests.next();
      reply = ReplyWriter(output);  // Each reply is a trace file of its own.
    }
  } catch (const Error& error) {
    return {.failure = error};
  } catch (const FormatError& error) {
    return {.failure =
                Error(Fault::BadInput,
                      fmt::format("the GPU worker cannot read its request: {}", error.what()))};
  } catch (const std::bad_alloc&) {
    return {.failure = Error(Fault::Machine, "the GPU worker ran out of host memory")};
  }
}

}  // namespace
}  // namespace streamscope

int main() {
  using namespace streamscope;
  if (::isatty(STDIN_FILENO) != 0) {
    std::fputs("streamscope-worker is started by Streamscope; try 'streamscope run'.\n", stderr);
    return exitCode(Fault::BadInput);
  }
  try {
    // Whatever a library prints must not land among the frames.
    const int descriptor = ::dup(STDOUT_FILENO);
    ::dup2(STDERR_FILENO, STDOUT_FILENO);
    const ByteSink output = [descriptor](std::string_view bytes) {
      writeAll(descriptor, bytes, "the reply");
    };
    ReplyWriter reply(output);
    Requests requests;
    Measurer measurer([&](const Progress& progress) { reply.progress(progress); },
                      [&](const Error& error) { finish(reply, {.failure = error}); });
    finish(reply, serve(requests, measurer, reply, output));
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return exitCode(Fault::Machine);
  }
}
