#pragma once

#include <cstdint>
#include <string>

#include "core/scenario/source.h"

// The commands of `streamscope`. Each returns its exit code or throws `Error`.
namespace streamscope::cli {

struct RunOptions {
  std::string scenario;
  Choices choices;
  std::string output;
  std::string backend = "auto";
  std::uint32_t runs = 1;
  std::string timeout;
  bool json = false;
  bool ops = false;
};
int run(const RunOptions& options);

struct ExportOptions {
  std::string trace;
  std::string output;
  std::string from;
  std::string to;
  std::string theme = "light";
  int width = 1400;
};
int exportTrace(const ExportOptions& options);

int lessons(bool json);

int doctor();

/// Becomes the desktop program, with `file` open unless it is empty.
int openWindow(const std::string& file);

}  // namespace streamscope::cli
