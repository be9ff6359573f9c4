#include "core/7_session/run/protocol.h"

#include "core/3_trace/files/wire.h"

namespace streamscope {

std::string encodeRequest(const RunRequest& request) {
  std::string bytes;
  FrameWriter frames([&](std::string_view piece) { bytes += piece; });
  flatbuffers::FlatBufferBuilder builder;
  wire::send(frames, builder,
             wire::CreateRequest(builder, wire::encode(builder, request.scenario), request.runs,
                                 request.timeout, request.traced, request.stay));
  return bytes;
}

std::optional<RunRequest> decodeRequest(FrameReader& frames) {
  const auto frame = frames.next();
  if (!frame) {
    return std::nullopt;
  }
  const wire::Request* request = wire::verified(*frame).body_as_Request();
  if (request == nullptr || request->runs() < 1 || request->runs() > kMostRuns ||
      request->timeout_ns() <= 0) {
    throw FormatError("it is not a valid request");
  }
  return RunRequest{wire::decode(request->scenario()), request->runs(), request->timeout_ns(),
                    request->traced(), request->stay()};
}

void ReplyWriter::progress(const Progress& progress) {
  flatbuffers::FlatBufferBuilder builder;
  wire::send(frames_, builder,
             wire::CreateProgress(builder, progress.done, progress.total,
                                  builder.CreateString(progress.activity)));
}

void ReplyWriter::outcome(const RunOutcome& outcome) {
  if (outcome.trace) {
    encodeTrace(*outcome.trace, frames_);
  }
  if (outcome.failure) {
    flatbuffers::FlatBufferBuilder builder;
    wire::send(
        frames_, builder,
        wire::CreateFailureDirect(builder, static_cast<std::uint8_t>(outcome.failure->fault()),
                                  outcome.failure->what()));
  }
}

void ReplyWriter::ready() {
  flatbuffers::FlatBufferBuilder builder;
  wire::send(frames_, builder, wire::CreateReady(builder));
}

void ReplyReader::feed(std::string_view bytes) {
  frames_.feed(bytes);
  while (const auto frame = frames_.next()) {
    const wire::Message& message = wire::verified(*frame);
    if (const wire::Progress* progress = message.body_as_Progress()) {
      if (onProgress_) {
        onProgress_({progress->done(), progress->total(), wire::textOf(progress->activity())});
      }
    } else if (const wire::Failure* failure = message.body_as_Failure()) {
      failure_.emplace(static_cast<Fault>(failure->fault()), wire::textOf(failure->message()));
    } else if (message.body_as_Ready() != nullptr) {
      ready_ = true;
    } else {
      trace_.add(message);
    }
  }
}

RunOutcome ReplyReader::finish() {
  return {trace_.complete() ? std::optional(trace_.take()) : std::nullopt, failure_};
}

}  // namespace streamscope
