// Speaks the worker's protocol without a GPU, and fails on demand. $FAKE_WORKER is one of the
// behaviours below, or the path of a recording to reply with.

#include <array>
#include <csignal>
#include <cstdio>

#include <unistd.h>

#include "core/1_base/environment.h"
#include "core/1_base/files.h"
#include "core/4_ingest/open_trace.h"
#include "core/7_session/run/protocol.h"

namespace {

using namespace streamscope;

/// None once the input has closed.
std::optional<RunRequest> readRequest() {
  FrameReader frames;
  std::optional<RunRequest> request;
  for (std::array<char, 4096> buffer{}; !request; request = decodeRequest(frames)) {
    const ssize_t count = ::read(STDIN_FILENO, buffer.data(), buffer.size());
    if (count <= 0) {
      return std::nullopt;
    }
    frames.feed({buffer.data(), static_cast<std::size_t>(count)});
  }
  return request;
}

/// Returns whether it stays.
bool answer(const RunRequest& request, std::string_view behaviour) {
  const ByteSink send = [](std::string_view bytes) { writeAll(STDOUT_FILENO, bytes, "the reply"); };
  ReplyWriter reply(send);
  reply.progress({1, 3, "pid " + std::to_string(::getpid())});
  if (behaviour == "be-killed") {
    std::raise(SIGKILL);
  } else if (behaviour == "hang") {
    ::pause();
  } else if (behaviour == "talk-nonsense") {
    send(std::string(64, '\xFF'));
  } else if (behaviour == "run-out-of-memory") {
    reply.outcome({.failure = Error(Fault::Machine, "out of memory: 'd' is too large")});
  } else if (behaviour == "have-one-gpu") {
    reply.outcome({.failure = Error(Fault::UnsuitedGpu, "the scenario needs 2 GPUs")});
  } else {
    Trace trace = openTrace(behaviour);
    trace.info.scenario = request.scenario;
    reply.outcome({std::move(trace)});
    if (request.stay) {
      reply.ready();
      return true;
    }
  }
  return false;
}

}  // namespace

int main() {
  const std::string_view behaviour = environmentVariable("FAKE_WORKER");
  if (behaviour == "lack-a-library") {
    std::fputs("error while loading shared libraries: libcupti.so.13\n", stderr);
    return 127;
  }

  for (auto request = readRequest(); request && answer(*request, behaviour);) {
    request = readRequest();
  }
  return 0;
}
