#pragma once

#include <cstdint>
#include <vector>

#include "core/1_base/enum_names.h"
#include "core/3_trace/rows.h"

namespace streamscope {

/// Which call stacks a recording takes.
enum class StackChoice : std::uint8_t { Auto, All, None };
constexpr auto enumNames(StackChoice /*tag*/) {
  return makeNames("auto", "all", "none");
}

namespace spool {

/// Call stacks as the recorder takes them. All that is slow, or that could crash on a wrong
/// address, is left to the reader of the spool.
struct RawStacks {
  /// A program or a library that the process has loaded.
  struct Module {
    StringId path;
    std::uint64_t bias = 0;  ///< What was added to the addresses in the file.
    std::uint64_t start = 0;
    std::uint64_t end = 0;
  };

  /// Frames are numbered across all batches. A native one has only its caller and its address.
  struct Frame {
    StackFrame known;
    std::uint64_t address = 0;  ///< Within the instruction that made the call.
  };

  /// The registers that unwinding needs. Zero means that one is not known.
  struct Registers {
    std::uint64_t instruction = 0;
    std::uint64_t stack = 0;
    std::uint64_t frame = 0;
    std::uint64_t link = 0;  ///< Only on ARM.

    bool operator==(const Registers&) const = default;
  };

  /// A sample of a thread's native stack, which is still to be unwound.
  struct Copy {
    TimeRange time;
    Registers registers;
    std::uint32_t thread = 0;
    std::uint32_t wordCount = 0;
  };

  std::vector<Module> modules;
  std::vector<Frame> frames;
  std::vector<Copy> copies;
  std::vector<std::uint64_t> words;  ///< Of each copy in turn, from its stack pointer up.
};

template <class Visit, class AnyStacks>
void forEachRawList(const Visit& visit, AnyStacks& stacks) {
  visit(stacks.modules);
  visit(stacks.frames);
  visit(stacks.copies);
  visit(stacks.words);
}

}  // namespace spool
}  // namespace streamscope
