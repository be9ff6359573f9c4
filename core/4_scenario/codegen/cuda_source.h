#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "core/3_trace/source.h"
#include "core/4_scenario/check/problem.h"
#include "core/4_scenario/codegen/listing.h"

namespace streamscope {

/// What the function that makes the steps' calls starts with.
inline constexpr std::string_view kRunFunction = "\nvoid run() {";

struct CudaSource {
  std::string text;
  std::vector<Problem> problems;  ///< The program has them too, and its first comment lists them.
  std::vector<codegen::Origin> origins;  ///< Of the lines that make the steps' calls.
};

/// A standalone CUDA program that makes a scenario's calls: once to warm up, and once timed.
/// Throws `ScenarioError`.
CudaSource cudaSourceOf(const ScenarioSource& source);

/// Whether it ends in .cu, in any letter case.
bool isCudaSourceName(const std::filesystem::path& path);

}  // namespace streamscope
