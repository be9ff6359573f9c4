// streamscope-worker: the only process that touches CUDA. See core/run/protocol.h.

#include <array>
#include <cstdio>
#include <cstdlib>
#include <thread>

#include <fmt/core.h>
#include <unistd.h>

#include "core/base/files.h"
#include "core/run/protocol.h"
#include "cupti/runner/measure.h"

namespace streamscope {
namespace {

/// Empty once the input has closed.
std::string readInput() {
  std::array<char, 65'536> buffer{};
  const ssize_t count = TEMP_FAILURE_RETRY(::read(STDIN_FILENO, buffer.data(), buffer.size()));
  return {buffer.data(), count > 0 ? static_cast<std::size_t>(count) : 0};
}

RunRequest readRequest() {
  FrameReader frames;
  for (std::string bytes = readInput(); !bytes.empty(); bytes = readInput()) {
    frames.feed(bytes);
    if (const std::optional<RunRequest> request = decodeRequest(frames)) {
      return *request;
    }
  }
  throw FormatError("it is cut short");
}

/// Ending the process is the one way to stop kernels and copies wherever they are.
void exitWhenInputCloses() {
  std::thread([] {
    while (!readInput().empty()) {
    }
    std::_Exit(exitCode(Fault::Cancelled));
  }).detach();
}

[[noreturn]] void finish(ReplyWriter& reply, const RunOutcome& outcome) {
  reply.outcome(outcome);
  // The system frees the GPU sooner than CUDA's exit handlers would.
  std::_Exit(outcome.failure ? exitCode(outcome.failure->fault()) : 0);
}

RunOutcome serve(ReplyWriter& reply) {
  try {
    const RunRequest request = readRequest();
    exitWhenInputCloses();
    return measure(
        request, [&](const Progress& progress) { reply.progress(progress); },
        [&](const Error& error) { finish(reply, {.failure = error}); });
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
    const int output = ::dup(STDOUT_FILENO);
    ::dup2(STDERR_FILENO, STDOUT_FILENO);
    ReplyWriter reply([output](std::string_view bytes) { writeAll(output, bytes, "the reply"); });
    finish(reply, serve(reply));
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return exitCode(Fault::Machine);
  }
}
