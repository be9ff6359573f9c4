#pragma once

#include <atomic>
#include <optional>
#include <string>
#include <vector>

#include "cupti/guest/stacks/guarded_read.h"

namespace streamscope::recorder {

/// A point in a program's code, as far as that can be told at once.
struct CodePoint {
  Address code = 0;  ///< A Python code object, or 0 for native code.
  /// The offset in that code object, or the native address.
  std::uint64_t position = 0;
  /// Tells a code object from an earlier one at the same address.
  std::uint64_t stamp = 0;

  bool operator==(const CodePoint&) const = default;
};

/// Reads the stacks of CPython 3.10 to 3.14 from its memory. It neither takes the interpreter's
/// lock nor runs any of its code, except to ask for the state of a thread.
class Python {
 public:
  struct Source {
    std::string function;
    std::string file;
    std::uint32_t line = 0;
  };

  /// Null if the process has no interpreter that is running when this is first asked, or has one
  /// that cannot be read.
  static const Python* ofThisProcess();

  /// Any address within the interpreter's machine code.
  [[nodiscard]] Address interpreter() const { return reinterpret_cast<Address>(stateOfThread_); }

  /// 0 for a thread that Python does not know.
  [[nodiscard]] Address stateOfThisThread() const;

  /// These set `points` to a thread's frames, with the innermost first. Another thread's can change
  /// while they are read, so of those it gives only the outer ones on which two readings agree.
  void walkOwn(Address state, std::vector<CodePoint>& points) const;
  void walkOther(Address state, std::vector<CodePoint>& points) const;

  /// Nothing if the point has no line, as in the interpreter's own glue.
  [[nodiscard]] std::optional<Source> sourceOf(const CodePoint& point) const;

 private:
  struct Layout;

  explicit Python(const Layout& layout);
  static const Layout* layoutOf(std::string_view version);

  /// Returns whether it found only code objects where they should be.
  template <class Memory>
  bool walk(Address state, std::vector<CodePoint>& points) const;

  [[nodiscard]] std::string textAt(Address string) const;

  const Layout& layout_;
  int (*isRunning_)();
  void* (*stateOfThread_)();
  Address codeType_;
  /// Memory is read directly only once a guarded walk has borne out the layout.
  mutable std::atomic<bool> isLayoutProven_ = false;
};

}  // namespace streamscope::recorder
