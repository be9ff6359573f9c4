#include "core/lessons/lessons.h"

#include <algorithm>

#include <fmt/core.h>

#include "core/base/error.h"
#include "core/base/files.h"
#include "core/base/installation.h"
#include "core/base/text.h"
#include "core/formats/open_trace.h"
#include "core/scenario/expand.h"
#include "core/scenario/parse.h"

namespace streamscope {
namespace {

namespace fs = std::filesystem;

Lesson readLesson(const fs::path& file) {
  const Scenario scenario = parseScenario(readScenarioText(file), file.native());
  std::string name = file.stem();
  name.erase(0, name.find_first_not_of("0123456789-"));
  Lesson lesson{.name = name, .title = scenario.fields["title"].text, .file = file};
  for (const Node& variant : scenario.fields["variants"].children) {
    lesson.variants.push_back(variant.key);
  }
  return lesson;
}

}  // namespace

fs::path Lesson::recording(std::string_view variant) const {
  return file.parent_path() / "recordings" / name / fmt::format("{}.sstrace", variant);
}

std::vector<Lesson> listLessons() {
  std::vector<Lesson> lessons;
  std::error_code missingFolder;
  for (const auto& entry :
       fs::directory_iterator(installation::data() / "lessons", missingFolder)) {
    if (entry.path().extension() == ".yaml") {
      lessons.push_back(readLesson(entry.path()));
    }
  }
  std::ranges::sort(lessons, {}, &Lesson::file);
  return lessons;
}

fs::path findScenarioFile(const std::string& name) {
  if (std::error_code error; isPresent(name) && !fs::is_directory(name, error)) {
    return name;
  }
  const std::vector<Lesson> lessons = listLessons();
  if (const auto lesson = std::ranges::find(lessons, name, &Lesson::name);
      lesson != lessons.end()) {
    return lesson->file;
  }
  if (name.find_first_of("./") != std::string::npos) {
    return name;  // It was meant as a path, and reading it will say what is wrong.
  }
  throw Error(Fault::BadInput, fmt::format("no file or lesson is called '{}'{}", name,
                                           suggestion(name, namesOf(lessons, &Lesson::name))));
}

std::optional<Trace> findRecording(const Program& program) {
  for (const Lesson& lesson : listLessons()) {
    for (const std::string& variant : lesson.variants) {
      if (const fs::path path = lesson.recording(variant); isPresent(path)) {
        if (Trace recording = openTrace(path); expand(recording.info.scenario) == program) {
          return recording;
        }
      }
    }
  }
  return std::nullopt;
}

std::string describeRecording(const Trace& recording) {
  const std::string& time = recording.info.recordedAt;
  return fmt::format("a recording, {} on {}", provenance(recording),
                     time.substr(0, time.find('T')));
}

}  // namespace streamscope
