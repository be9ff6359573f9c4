#include "tools/pictures/gallery.h"

#include <fmt/format.h>

#include "core/1_base/files.h"
#include "core/4_ingest/open_trace.h"
#include "core/4_scenario/document/parse.h"
#include "core/6_experiment/lessons/lessons.h"
#include "core/7_session/run/backend.h"
#include "tools/pictures/small_png.h"
#include "ui/timeline/picture.h"

namespace streamscope::pictures {
namespace {

constexpr std::string_view kOpening =
    R"(<!-- Written by ./dev pictures, from the files in scenarios/. -->

# The lessons

`streamscope NAME` opens a lesson, and `streamscope run NAME --variant VARIANT` runs it in a terminal.
Each picture is of the first variant, so it gives that answer away.
)";

/// The recording, or a simulation if there is none.
Trace firstVariantOf(const Lesson& lesson) {
  const std::filesystem::path recording = lesson.recording(lesson.variants.at(0));
  return isPresent(recording)
             ? openTrace(recording)
             : wholeTrace(
                   runScenario({{lesson.name, readScenarioText(lesson.file)}}, {Backend::Sim})
                       .outcome);
}

}  // namespace

void writeGallery(const std::filesystem::path& docs) {
  std::filesystem::remove_all(docs / "images/lessons");
  std::string page(kOpening);
  std::string chapter;
  for (const Lesson& lesson : listLessons()) {
    const auto model = std::make_shared<const TimelineModel>(firstVariantOf(lesson));
    const std::string picture = fmt::format("images/lessons/{}.png", lesson.name);
    writeSmallPng(renderPicture(model, {.width = 900, .view = {.waits = true}}), docs / picture);

    if (std::exchange(chapter, lesson.chapter) != lesson.chapter) {
      page += fmt::format("\n## {}\n", chapter);
    }
    page +=
        fmt::format("\n### {}\n\n{}\n\n[`{}`](../scenarios/{}): {}\n\n![Its timeline, {}]({})\n",
                    lesson.title, lesson.summary, lesson.name, lesson.file.filename().native(),
                    fmt::join(lesson.variants, ", "), provenance(model->trace()), picture);
  }
  writeAtomically(docs / "lessons.md", page);
}

}  // namespace streamscope::pictures
