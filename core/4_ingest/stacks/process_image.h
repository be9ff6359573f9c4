#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "core/3_trace/records/raw_stacks.h"

struct Dwfl;
struct Dwfl_Module;

namespace streamscope {

/// The program and the libraries that a process had loaded, read from their files with libdw. It
/// never asks a server for debug information.
class ProcessImage {
 public:
  struct Symbol {
    std::string function;
    std::string file;  ///< The source file, or else the module's.
    std::uint32_t line = 0;
    Author author = Author::Library;
  };

  ProcessImage();

  /// A file that has changed since `loadedBy` is not read, as its addresses may have moved.
  void addModule(const std::string& path, const spool::RawStacks::Module& module,
                 std::filesystem::file_time_type loadedBy);

  /// The function at an address, and then each function that it was inlined into.
  const std::vector<Symbol>& symbolsAt(std::uint64_t address);

  /// An address in each frame of a copied stack, with the innermost first, as far as they can be
  /// found.
  std::vector<std::uint64_t> unwind(const spool::RawStacks::Registers& registers,
                                    std::span<const std::uint64_t> words);

  /// What libdw's callbacks read and write while a stack is unwound.
  struct Unwinding {
    spool::RawStacks::Registers registers;
    std::span<const std::uint64_t> words;
    std::vector<std::uint64_t> addresses;
  };

 private:
  struct Module {
    std::string path;
    std::uint64_t start = 0;
    Dwfl_Module* opened = nullptr;
  };

  struct Close {
    void operator()(Dwfl* session) const;
  };

  [[nodiscard]] const Module* moduleAt(std::uint64_t address) const;

  /// Returns whether it reached the start of the thread.
  bool unwindOnce(const spool::RawStacks::Registers& registers);

  std::unique_ptr<Dwfl, Close> session_;
  std::map<std::uint64_t, Module> modules_;  ///< By the ends of their addresses.
  std::map<std::uint64_t, std::vector<Symbol>> symbols_;
  bool isAttached_ = false;
  Unwinding unwinding_;
};

}  // namespace streamscope
