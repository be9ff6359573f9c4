#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/scenario/program.h"
#include "core/trace/trace.h"

// A lesson is a scenario file, NN-name.yaml, where NN sets its place in the course. The recording
// of each of its variants is recordings/name/variant.sstrace, in the same folder.
namespace streamscope {

struct Lesson {
  std::string name;
  std::string title;
  std::vector<std::string> variants;
  std::filesystem::path file;

  [[nodiscard]] std::filesystem::path recording(std::string_view variant) const;
};

/// The lessons that come with Streamscope, in order.
std::vector<Lesson> listLessons();

/// The file that `name` stands for: itself if it exists, or else a lesson's. Throws `Error`.
std::filesystem::path findScenarioFile(const std::string& name);

/// A lesson's recording of exactly the calls of `program`, if there is one.
std::optional<Trace> findRecording(const Program& program);

/// "a recording, measured on NVIDIA H200 on 2026-01-31".
std::string describeRecording(const Trace& recording);

}  // namespace streamscope
