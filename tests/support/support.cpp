#include "tests/support/support.h"

#include <algorithm>
#include <cstdlib>

#include <fmt/core.h>

#include "core/1_base/files.h"
#include "core/1_base/overloaded.h"
#include "core/1_base/process/child_process.h"
#include "core/4_ingest/open_trace.h"
#include "core/7_session/run/worker_client.h"

namespace streamscope::test {

namespace fs = std::filesystem;

Folder::Folder() {
  std::string pattern = fs::temp_directory_path() / "streamscope-test-XXXXXX";
  path_ = ::mkdtemp(pattern.data());
}

Folder::~Folder() {
  fs::remove_all(path_);
}

std::string Folder::with(std::string_view name, std::string_view contents) const {
  writeAtomically(path_ / name, contents);
  return path_ / name;
}

std::string Folder::onFullDisk(std::string_view name) const {
  fs::create_symlink("/dev/full", path_ / name);
  return path_ / name;
}

std::vector<std::string> Folder::list() const {
  std::vector<std::string> names;
  for (const auto& entry : fs::directory_iterator(path_)) {
    names.push_back(entry.path().filename());
  }
  std::ranges::sort(names);
  return names;
}

ScopedVariable::ScopedVariable(const char* name, const std::string& value) : name_(name) {
  if (const char* old = std::getenv(name)) {
    old_ = old;
  }
  ::setenv(name, value.c_str(), 1);
}

ScopedVariable::~ScopedVariable() {
  old_ ? ::setenv(name_, old_->c_str(), 1) : ::unsetenv(name_);
}

FakeWorker::FakeWorker(const std::string& behaviour)
    : program_("STREAMSCOPE_WORKER", FAKE_WORKER), behaviour_("FAKE_WORKER", behaviour) {}

const char* FakeWorker::program() {
  return FAKE_WORKER;
}

Outcome runProgram(const std::filesystem::path& program,
                   const std::vector<std::string>& arguments) {
  ChildProcess child(program, arguments, {});
  Outcome result;
  while (
      child.exchange(std::chrono::seconds(1), [&](std::string_view text) { result.out += text; })) {
  }
  result.errors = child.errors();
  const ChildProcess::Ending ending = child.wait();
  result.code = ending.signal != 0 ? -ending.signal : ending.exitCode;
  return result;
}

std::string contentsOf(const fs::path& path) {
  return readFile(path, fs::file_size(path));
}

std::string dataFile(std::string_view name) {
  const fs::path inBundle = fs::read_symlink("/proc/self/exe").replace_filename("data");
  return (fs::exists(inBundle) ? inBundle : fs::path(TEST_DATA)) / name;
}

Trace everyStep() {
  return openTrace(dataFile("every-step.sstrace"));
}

std::string errorOf(const std::function<void()>& action) {
  try {
    action();
  } catch (const std::exception& error) {
    return error.what();
  }
  return "nothing was thrown";
}

std::string dump(const Trace& trace) {
  const Overloaded spell{[&](StringId id) { return std::string(trace.strings[id]); },
                         []<class T>(Index<T> id) { return std::to_string(id.value()); },
                         [](NamedEnum auto value) { return std::string(nameOf(value)); },
                         [](std::integral auto number) { return std::to_string(number); }};
  std::string text;
  forEachTable(trace, [&](std::string_view name, const auto& table) {
    for (const auto id : table.ids()) {
      const auto row = table[id];
      text += name;
      forEachField(row, [&](std::string_view column, auto value) {
        text += fmt::format(" {}={}", column, spell(value));
      });
      text += "\n";
    }
  });
  return text;
}

std::vector<Op> opsLabelled(const Trace& trace, std::string_view label) {
  std::vector<Op> ops;
  for (const OpId id : trace.ops.ids()) {
    if (trace.strings[trace.ops[id].label] == label) {
      ops.push_back(trace.ops[id]);
    }
  }
  return ops;
}

Op op(const Trace& trace, std::string_view label) {
  const std::vector<Op> ops = opsLabelled(trace, label);
  if (ops.size() != 1) {
    throw std::runtime_error(fmt::format("{} operations are labelled {}", ops.size(), label));
  }
  return ops.front();
}

std::string whyNoGpu() {
  static const std::optional<Error> kFailure = runOnGpu({}).failure;
  return kFailure && lacksGpu(kFailure->fault()) ? kFailure->what() : "";
}

}  // namespace streamscope::test
