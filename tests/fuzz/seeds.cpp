// Writes the inputs that the fuzzers start from, into a folder for each under the one that is
// named.

#include <filesystem>

#include <fmt/core.h>

#include "core/1_base/files.h"
#include "core/1_base/frames.h"
#include "core/4_ingest/open_trace.h"
#include "core/6_experiment/export/export.h"
#include "core/6_experiment/lessons/lessons.h"
#include "tests/fuzz/exercise.h"
#include "tests/support/packing.h"
#include "tests/support/support.h"

namespace {

using namespace streamscope;
using namespace streamscope::test;
namespace fs = std::filesystem;

std::string bareMessages(const std::string& file) {
  FrameReader frames;
  frames.feed(file);
  std::string messages;
  while (const auto message = frames.next()) {
    messages.append(*message).append(fuzz::kSeparator);
  }
  return messages;
}

void writeSeeds(const fs::path& folder) {
  int count = 0;
  const auto add = [&](const char* fuzzer, std::string_view contents) {
    fs::create_directories(folder / fuzzer);
    writeAtomically(folder / fuzzer / fmt::format("seed-{}", ++count), contents);
  };
  const Folder scratch;
  const auto addTrace = [&](const fs::path& file, bool asJsonToo) {
    add("sstrace", bareMessages(contentsOf(file)));
    if (asJsonToo) {
      exportData(openTrace(file), {}, scratch / "trace.json");
      add("json", contentsOf(scratch / "trace.json"));
    }
  };

  add("scenario", contentsOf(dataFile("whole-language.yaml")));
  add("scenario", contentsOf(dataFile("newer-features.yaml")));
  for (const Lesson& lesson : listLessons()) {
    add("scenario", contentsOf(lesson.file));
    if (const fs::path file = lesson.recording(lesson.variants.front()); isPresent(file)) {
      addTrace(file, lesson.name == "two-kernels");
    }
  }
  add("sstrace", contentsOf(dataFile("every-step.sstrace")));
  addTrace(dataFile("every-step.sstrace"), true);
  addTrace(dataFile("loops/slow_input.sstrace"), true);

  for (const char* text :
       {"2000 µs", "s$(i % 3)", "$(min(t * 2, 1s) / f)", "$(b / 4 + 1KB)", "$$word$i",
        "$(not on or i >= 2 and word == 'pinned')", "$(max(big, -i) - zero)"}) {
    add("expression", text);
  }

  const std::string pytorch = contentsOf(dataFile("pytorch.json"));
  const std::string nsight = database(contentsOf(dataFile("nsight.sql")));
  add("json", pytorch);
  add("json", gzipped(pytorch));
  add("sqlite", nsight);
  for (const std::string& imported : {pytorch, nsight}) {
    exportData(openTrace(scratch.with("imported", imported)), {}, scratch / "trace.sstrace");
    addTrace(scratch / "trace.sstrace", true);
  }
}

}  // namespace

int main(int argc, char** argv) {
  writeSeeds(argc > 1 ? argv[1] : ".");
}
