// Finding the frames in a copy of a thread's stack.

#include <array>

#include <elfutils/libdwfl.h>

#include "core/4_ingest/stacks/process_image.h"

namespace streamscope {
namespace {

using Unwinding = ProcessImage::Unwinding;

/// There is only ever one thread: that of the stack that is being unwound.
constexpr pid_t kOnlyThread = 1;

pid_t nextThread(Dwfl* /*session*/, void* unwinding, void** ofThread) {
  return std::exchange(*ofThread, unwinding) == nullptr ? kOnlyThread : 0;
}

bool readWord(Dwfl* /*session*/, Dwarf_Addr address, Dwarf_Word* word, void* argument) {
  const Unwinding& unwinding = *static_cast<Unwinding*>(argument);
  const std::uint64_t position = (address - unwinding.registers.stack) / sizeof *word;
  *word = position < unwinding.words.size() ? unwinding.words[position] : 0;
  // A function that is about to return has its saved registers below the stack pointer.
  return position < unwinding.words.size() || address < unwinding.registers.stack;
}

bool setRegisters(Dwfl_Thread* thread, void* argument) {
  const auto& [instruction, stack, frame, link] = static_cast<Unwinding*>(argument)->registers;
#ifdef __x86_64__
  constexpr int kFramePointer = 6;  // DWARF's number for it.
  const std::array values{frame, stack};
#else
  constexpr int kFramePointer = 29;
  const std::array values{frame, link, stack};
#endif
  dwfl_thread_state_register_pc(thread, instruction);
  return dwfl_thread_state_registers(thread, kFramePointer, values.size(), values.data());
}

int addFrame(Dwfl_Frame* frame, void* argument) {
  constexpr std::size_t kMostFrames = 256;
  std::vector<std::uint64_t>& addresses = static_cast<Unwinding*>(argument)->addresses;
  Dwarf_Addr address = 0;
  bool isExact = false;
  if (!dwfl_frame_pc(frame, &address, &isExact) || addresses.size() == kMostFrames) {
    return DWARF_CB_ABORT;
  }
  addresses.push_back(isExact ? address : address - 1);
  return DWARF_CB_OK;
}

constexpr Dwfl_Thread_Callbacks kCopiedThread{
    .next_thread = nextThread, .memory_read = readWord, .set_initial_registers = setRegisters};

}  // namespace

bool ProcessImage::unwindOnce(const spool::RawStacks::Registers& registers) {
  unwinding_.registers = registers;
  unwinding_.addresses.clear();
  dwfl_getthread_frames(session_.get(), kOnlyThread, addFrame, &unwinding_);
  std::vector<std::uint64_t>& addresses = unwinding_.addresses;
  addresses.erase(std::ranges::find(addresses, nullptr, [&](auto each) { return moduleAt(each); }),
                  addresses.end());
  if (addresses.empty()) {
    return false;
  }
  // A thread starts in `_start` or within the C library.
  const Symbol& outermost = symbolsAt(addresses.back()).back();
  return outermost.function == "_start" ||
         (addresses.size() > 2 && outermost.file.ends_with("/libc.so.6") &&
          symbolsAt(addresses.end()[-3]).back().file != outermost.file);
}

std::vector<std::uint64_t> ProcessImage::unwind(const spool::RawStacks::Registers& registers,
                                                std::span<const std::uint64_t> words) {
  isAttached_ = isAttached_ || dwfl_attach_state(session_.get(), nullptr, kOnlyThread,
                                                 &kCopiedThread, &unwinding_);
  unwinding_.words = words;
  bool isWhole = unwindOnce(registers);
  std::vector<std::uint64_t> best = unwinding_.addresses;

  // The kernel does not tell the frame pointer of a blocked thread. If one is needed, it points
  // just below a return address, so those places are tried in turn.
  int guessesLeft = registers.frame == 0 ? 16 : 0;
  for (std::size_t at = 0; !isWhole && guessesLeft > 0 && at + 1 < words.size(); ++at) {
    if (moduleAt(words[at + 1]) != nullptr) {
      --guessesLeft;
      spool::RawStacks::Registers guess = registers;
      guess.frame = registers.stack + at * sizeof(words[0]);
      isWhole = unwindOnce(guess);
      best = isWhole ? unwinding_.addresses : best;
    }
  }
  return best;
}

}  // namespace streamscope
