#include "core/4_ingest/stacks/raw_stack_reader.h"

#include <ranges>

#include "core/1_base/text.h"

namespace streamscope {

FrameId RawStackReader::frameFor(FrameId raw) const {
  return raw.value() < frames_.size() ? frames_[raw.value()] : FrameId();
}

FrameId RawStackReader::addNative(std::uint64_t address, FrameId caller) {
  for (const ProcessImage::Symbol& symbol : std::views::reverse(image_.symbolsAt(address))) {
    const bool isOfTracer = symbol.line == 0 && (contains(symbol.file, "/libcupti.") ||
                                                 contains(symbol.file, "/libsanitizer-") ||
                                                 contains(symbol.file, "/libstreamscope"));
    // A stripped library has many frames, which all look the same.
    const bool addsNothing = symbol.function.empty() && caller &&
                             process_.names[process_.frames[caller.value()].file] == symbol.file;
    if (!isOfTracer && !addsNothing) {
      caller =
          tree_.add({process_.names.intern(symbol.function), process_.names.intern(symbol.file),
                     symbol.line, caller, FrameLanguage::Native, symbol.author},
                    process_);
    }
  }
  return caller;
}

void RawStackReader::resolve(spool::Batch& batch) {
  activity::Records& records = batch.records;
  const auto textOf = [&](StringId id) {
    return id.value() < records.names.size() ? records.names[id] : "";
  };
  if (batch.facts.startedAt != 0) {
    startedAt_ = std::chrono::file_clock::from_sys(std::chrono::sys_time<std::chrono::nanoseconds>(
        std::chrono::nanoseconds(batch.facts.startedAt)));
  }
  for (const spool::RawStacks::Module& module : batch.stacks.modules) {
    image_.addModule(std::string(textOf(module.path)), module, startedAt_);
  }
  for (auto [frame, address] : batch.stacks.frames) {
    frame.caller = frameFor(frame.caller);
    frame.function = process_.names.intern(textOf(frame.function));
    frame.file = process_.names.intern(textOf(frame.file));
    frames_.push_back(address == 0 ? tree_.add(frame, process_) : addNative(address, frame.caller));
  }
  for (activity::CallStack& call : records.callStacks) {
    call.stack = frameFor(call.stack);
  }
  for (activity::Race& race : records.races) {
    for (activity::Racer& racer : race.racers) {
      racer.stack = frameFor(racer.stack);
      racer.nodeStack = frameFor(racer.nodeStack);
    }
  }
  for (activity::Sample& sample : records.samples) {
    sample.stack = frameFor(sample.stack);
  }

  std::span<const std::uint64_t> words = batch.stacks.words;
  for (const spool::RawStacks::Copy& copy : batch.stacks.copies) {
    const std::size_t count = std::min<std::size_t>(copy.wordCount, words.size());
    const std::vector<std::uint64_t> addresses = image_.unwind(copy.registers, words.first(count));
    words = words.subspan(count);
    FrameId stack;
    for (const std::uint64_t address : std::views::reverse(addresses)) {
      stack = addNative(address, stack);
    }
    records.samples.push_back({copy.time, copy.thread, stack});
  }
}

}  // namespace streamscope
