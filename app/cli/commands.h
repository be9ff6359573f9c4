#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "core/3_trace/source.h"

// The commands of `streamscope`. Each returns its exit code or throws `Error`.
namespace streamscope::cli {

struct OutputOptions {
  std::string output;
  bool overwrite = false;
  std::string_view option = "-o";  ///< For messages.
};

/// For pictures. What is zero or empty was not given.
struct DrawingOptions {
  std::string theme = "light";
  int width = 0;
  std::string size;
  int textSize = 0;
  bool slide = false;
  bool waits = false;
  bool criticalPath = false;
};

struct ScenarioOptions {
  std::string scenario;  ///< A file, or a lesson's name.
  Choices choices;
  std::string profile;
  bool json = false;
};
int check(const ScenarioOptions& options);

struct CheckOptions : ScenarioOptions, OutputOptions {
  std::vector<std::string> command;  ///< A program, in place of the scenario.
  std::string report;
  bool everyLaunch = false;
};
int checkProgram(CheckOptions options);

struct RunOptions : ScenarioOptions, OutputOptions {
  std::string backend = "auto";
  std::uint32_t runs = 1;
  std::string timeout;
  bool force = false;
  bool ops = false;
  std::string remote;
};
int run(const RunOptions& options);

struct SweepOptions : RunOptions {
  std::vector<std::string> axes;
  std::string figure;
  DrawingOptions drawing;
};
int sweep(const SweepOptions& options);

struct RecordOptions : OutputOptions {
  std::vector<std::string> command;
  std::string delay;
  std::string duration;
  bool gpuOnly = false;
  bool onDemand = false;
  std::string stacks = "auto";
  std::string folder;  ///< The folder in which the program runs.
  std::string remote;
  bool served = false;  ///< Started by `serve`, whose near side does the reporting.
};
/// Ends as the program did, by its signal too.
int record(const RecordOptions& options);
int recordRemotely(const RecordOptions& options);

struct CaptureOptions : OutputOptions {
  std::string target;  ///< A process's id, or a folder.
  std::string duration;
};

int capture(const CaptureOptions& options);

struct RangeOptions {
  std::string from;
  std::string to;
  std::string range;  ///< A range's name, in place of `from` and `to`.
};

struct ExplainOptions : RangeOptions {
  std::vector<std::string> traces;
  std::vector<std::string> failOn;  ///< Findings' ids.
  std::string profile;
  bool json = false;
  bool ops = false;
  bool kernels = false;
};
int explain(const ExplainOptions& options);

struct CompareOptions : OutputOptions {
  std::string before;
  std::string after;
  std::string failIfSlower;  ///< A percentage.
  bool json = false;
  DrawingOptions drawing;
};
int compare(const CompareOptions& options);

struct ExportOptions : OutputOptions, RangeOptions {
  std::vector<std::string> traces;  ///< A trace or, for CUDA source or a handout, a scenario.
  Choices choices;
  DrawingOptions drawing;
  bool handout = false;
  bool answers = false;
};
int exportTrace(const ExportOptions& options);

struct LessonsOptions : OutputOptions {
  std::string folder;  ///< Empty for Streamscope's own course.
  bool json = false;
};

struct GradeOptions : OutputOptions {
  std::string exercise;  ///< A file, or the name of one of Streamscope's own.
  std::vector<std::string> submissions;
  bool json = false;
};
int grade(const GradeOptions& options);

int calibrate(const OutputOptions& options, const std::string& remote = {});

int profiles(bool json);

/// Lists a course or writes it as a site. One that is not Streamscope's own is checked too.
int lessons(const LessonsOptions& options);

int doctor(const std::string& remote = {});

/// With no `bundle`, it takes the one that `findBundle` gives.
int deploy(const std::string& host, const std::string& bundle);

/// Runs `command`. If `host` turns out to lack Streamscope, it offers to copy the bundle there, and
/// then runs it again.
int offeringBundle(const std::string& host, const std::function<int()>& command);

/// Becomes the desktop program, with `file` open unless it is empty.
int openWindow(std::vector<std::string> files);

}  // namespace streamscope::cli
