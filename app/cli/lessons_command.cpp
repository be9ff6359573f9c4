#include <fmt/format.h>

#include "app/cli/commands.h"
#include "app/cli/json_report.h"
#include "app/cli/terminal.h"

namespace streamscope::cli {

int lessons(bool json) {
  const std::vector<Lesson> all = listLessons();
  if (json) {
    print(jsonLessons(all));
    return 0;
  }
  for (const Lesson& lesson : all) {
    print(fmt::format("{:<20} {}\n{:<20} variants: {}\n", lesson.name, lesson.title, "",
                      fmt::join(lesson.variants, ", ")));
  }
  tell("");
  tell("Run one with: streamscope run NAME [--variant VARIANT]");
  return 0;
}

}  // namespace streamscope::cli
